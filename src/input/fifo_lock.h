/*
 * Who reads a named FIFO. Two readers would each get half of the bytes, so a lock file names the
 * one viewer and the one relay. The kernel drops a lock with its owner, so a killed viewer leaves
 * nothing stale.
 */
#ifndef HEAPTOP_INPUT_FIFO_LOCK_H
#define HEAPTOP_INPUT_FIFO_LOCK_H

#include <limits.h>
#include <sys/stat.h>

#include "base/buffer.h"

struct fifo_lock {
    int fd;              /* -1 where no lock file can be had; reading then goes on unguarded */
    const char *why_not; /* then */
    char path[PATH_MAX];
    bool removes_fifo; /* heaptop created it, in this process or in the one taken over from */
};

/* Fails while another viewer reads the FIFO. Ends a relay that an earlier viewer left. */
bool fifo_lock_as_viewer(struct fifo_lock *lock, const struct stat *fifo, bool created,
                         struct buffer *error);
/* Waits until the earlier relay is gone. */
void fifo_lock_as_relay(const struct fifo_lock *lock);
/* For the relay, on leaving. False if a new viewer has come, which keeps the FIFO in use. */
bool fifo_lock_release(const struct fifo_lock *lock);

#endif

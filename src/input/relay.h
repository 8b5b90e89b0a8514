/*
 * The process that stands between a writer and the viewer, so that the writer never waits for a
 * viewer that is slow, stopped or dead. It reads the pipe, writes the recording, spools what the
 * viewer has not taken, and after the viewer has gone it drains the pipe until the writer leaves.
 */
#ifndef HEAPTOP_INPUT_RELAY_H
#define HEAPTOP_INPUT_RELAY_H

#include <stdint.h>

#include "input/fifo_lock.h"

/* What the relay sends: a header, and after RELAY_DATA that many bytes. */
enum relay_message { RELAY_DATA, RELAY_WRITER_LEFT, RELAY_GAP, RELAY_RECORD_FAILED, RELAY_CORE };

struct relay_header {
    uint32_t message;
    uint32_t value; /* the length, or the errno behind a gap or a failed recording */
};

struct relay_setup {
    int input;
    int record;            /* or -1 */
    const char *fifo_path; /* absolute; set to outlive the writers of a named FIFO */
    struct fifo_lock lock;
    bool refuses_core;
    bool drains; /* false: the input is closed when the viewer leaves */
};

/* Returns the viewer's non-blocking socket. The caller's copies of the descriptors stay open. */
int relay_start(const struct relay_setup *setup);
/* Returns once the relay has cleaned up or begun to drain. `cut_off` closes the input instead. */
void relay_leave(int socket, bool cut_off);

#endif

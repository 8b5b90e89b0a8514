/* How a process ended, as far as that can be known. */
#ifndef HEAPTOP_WATCH_FATE_H
#define HEAPTOP_WATCH_FATE_H
#include <stdint.h>
#include <sys/types.h>

#include "base/number.h"

/* The kernel's count of kills for lack of memory, as it was a little while ago. */
struct kill_count {
    int64_t earlier;
    int64_t latest;
    double next_look;
};

/* Call it at least once a second, from a zeroed one on. */
void kill_count_update(struct kill_count *count);

enum { UNKNOWN_STATUS = -1 };

/* A handle on a process that is no child, or -1. The caller closes it. */
int fate_open(pid_t pid);
/* As wait gives it. Linux tells it from 6.15 on; before that it is UNKNOWN_STATUS. */
int fate_wait_status(int handle);
/* What follows the process's name, such as "was killed for lack of memory". */
struct label fate_describe(int wait_status, const struct kill_count *kills);

#endif

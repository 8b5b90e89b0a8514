/*
 * Stops every thread of a process by tracing it. Unlike SIGSTOP, that is hidden from its parent,
 * and the kernel lets it go on if heaptop dies. One thread of heaptop must make both calls.
 */
#ifndef HEAPTOP_TARGET_PAUSE_H
#define HEAPTOP_TARGET_PAUSE_H
#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

enum { JOB_STOP_SIGNALS = 3 };

/* A zeroed one holds nothing. */
struct pause {
    struct paused_task *tasks;
    size_t count;
    size_t capacity;
    struct sigaction saved[JOB_STOP_SIGNALS];
};

/* False, with the process running, if any of its threads cannot be traced. */
bool pause_begin(struct pause *pause, pid_t pid);
void pause_end(struct pause *pause);

#endif

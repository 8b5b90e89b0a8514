/* Ends a program and all that it started, and gives them the time to shut down. */
#ifndef HEAPTOP_WATCH_ENDING_H
#define HEAPTOP_WATCH_ENDING_H
#include "watch/child.h"

/* A process that has outlasted this many signals is stuck in the kernel. */
enum { MOST_STEPS = 4 };

/* A zeroed one has not begun. */
struct ending {
    double patience; /* seconds between one signal and the next */
    double last_step;
    unsigned steps;
    bool has_killed;
};

/*
 * Asks with that signal; or with 0, by SIGINT unless a process heeds only SIGTERM. Then come
 * SIGTERM and SIGKILL. A tree that the signal has already reached does not get it again.
 */
void ending_begin(struct ending *ending, const struct child *child, int signal, double patience);
/* Takes the next step if it is due, or if the user `hurries` it. */
void ending_attend(struct ending *ending, const struct child *child, bool hurries);

static inline bool ending_is_under_way(const struct ending *ending, const struct child *child)
{
    return ending->steps > 0 && ending->steps <= MOST_STEPS && child->keeper > 0;
}

static inline double ending_next_step(const struct ending *ending)
{
    return ending->last_step + ending->patience;
}

/* Passes on a signal that was sent to heaptop, unless the whole process group got it. */
void child_pass_on(const struct child *child, int signal);

#endif

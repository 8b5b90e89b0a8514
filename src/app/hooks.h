/* --on-finding: runs the user's command beside the watch, which never waits for it. */
#ifndef HEAPTOP_APP_HOOKS_H
#define HEAPTOP_APP_HOOKS_H
#include "base/waits.h"
#include "watch/child.h"

struct hook {
    int input; /* an unlinked file; -1 once the command has started */
    struct child child;
    double deadline;
};

/* Set the command and zero the rest. */
struct hooks {
    const char *command;
    struct hook *items; /* the oldest first */
    size_t count;
    size_t capacity;
};

/* Takes over a file to be the command's standard input. */
void hooks_add(struct hooks *hooks, int input);
/* Starts what is waiting, and complains of what has failed or run out of time. */
void hooks_attend(struct hooks *hooks);
/* Gives those that are left a little longer, and frees them. */
void hooks_finish(struct hooks *hooks);

#endif

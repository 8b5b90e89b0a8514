/*
 * Starting and ending a program, with everything that it starts. Its parent is a small process,
 * heap-keeper, which adopts whatever the program orphans. So a daemon stays in the keeper's tree,
 * where heaptop can find it, end it and, as an ancestor, read it.
 */
#ifndef HEAPTOP_WATCH_CHILD_H
#define HEAPTOP_WATCH_CHILD_H

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

struct child_setup {
    const char *path;
    char *const *arguments;
    int input; /* -1 leaves heaptop's own */
    int output;
    int errors;
    bool detached;          /* from the terminal, which the screen has */
    void (*prepare)(void);  /* runs in the child before exec; may be NULL */
    char *const *variables; /* NAME=VALUE for its environment, ending in NULL; may be NULL */
};

/* A zeroed one has not been started. */
struct child {
    pid_t pid;                /* zero once the program itself has ended */
    pid_t keeper;             /* zero once all that it started has ended too */
    int news;                 /* from the keeper; open while that is there */
    int status;               /* as a shell reports it, once it has ended */
    int signal;               /* that ended it, or zero */
    int64_t largest_resident; /* the highest peak among the processes that have ended, in bytes */
    int64_t resident_bound;   /* the same, counting peaks that may be from before an exec */
};

/* Searches PATH as a shell would. The caller frees the result; NULL if there is no such program. */
char *child_find(const char *program, struct buffer *error);
bool child_start(struct child *child, const struct child_setup *setup, struct buffer *error);
/* The same for a command of the user's, in /bin/sh. The setup needs no path or arguments. */
bool child_start_shell(struct child *child, const char *command, struct child_setup setup,
                       struct buffer *error);
/* Readable when child_update has something to learn; -1 when nothing is left. */
int child_descriptor(const struct child *child);
/* Notices what has ended, and waits up to that long for everything to. */
void child_update(struct child *child, double seconds);
/* To every process of the tree, once. */
void child_signal(const struct child *child, int signal);
/* Ends the whole tree within seconds. It is for helpers, which have nothing to save. */
void child_stop(struct child *child);
/* Whatever still runs is left running. */
void child_free(struct child *child);

#endif

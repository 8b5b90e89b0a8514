/* Starting, measuring and ending a program. */
#ifndef HEAPTOP_PROCESS_CHILD_H
#define HEAPTOP_PROCESS_CHILD_H

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

struct child_setup {
    const char *path;
    char *const *arguments;
    int output; /* -1 leaves heaptop's own */
    int errors;
    bool detached;         /* from the terminal, which the screen has */
    void (*prepare)(void); /* runs in the child before exec; may be NULL */
};

struct child {
    pid_t pid; /* zero when nothing runs */
    bool detached;
    int status; /* as a shell reports it, once it has ended */
    int signal; /* that ended it, or zero */
};

/* Searches PATH as a shell would. The caller frees the result; NULL if there is no such program. */
char *child_find(const char *program, struct buffer *error);
bool child_start(struct child *child, const struct child_setup *setup, struct buffer *error);
/* True when the child is found to have ended by this call. */
bool child_reap(struct child *child, bool wait);
void child_signal(const struct child *child, int signal);
/* Resident bytes of the child and its descendants; -1 where the system has no /proc to tell. */
int64_t child_resident_bytes(const struct child *child);

#endif

/*
 * For a process that stands in for a compiler: it runs the real one, hands signals on to it, and
 * ends as that did. Whoever started it cannot tell the difference.
 */
#ifndef HEAPTOP_WATCH_STAND_IN_H
#define HEAPTOP_WATCH_STAND_IN_H
#include <stdint.h>

struct stand_in_end {
    int wait_status;
    int64_t peak_resident; /* in bytes */
};

/* `variables` are NAME=VALUE and may be NULL. A descriptor of -1 leaves the stand-in's own. */
void stand_in_start(const char *path, char *const *arguments, char *const *variables, int output,
                    int errors);
struct stand_in_end stand_in_wait(void);
_Noreturn void stand_in_leave(struct stand_in_end end);
/* Gives way to the compiler altogether. */
_Noreturn void stand_in_become(const char *path, char *const *arguments);

#endif

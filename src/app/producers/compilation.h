/* The profile of a launched compiler, from its standard output or from the files that it writes. */
#ifndef HEAPTOP_APP_PRODUCERS_COMPILATION_H
#define HEAPTOP_APP_PRODUCERS_COMPILATION_H

#include <sys/stat.h>

#include "app/merger.h"
#include "app/producer.h"
#include "watch/child.h"
#include "watch/compiler.h"

/* A zeroed one is for a program that is no compiler. It must not move once it is planned. */
struct compilation {
    struct compiler_plan plan;
    struct stat *before; /* by file of the plan; zeroed where there was none */
    struct merger *merger;
    int sweeper;
    bool has_sweeper;
    bool has_collected;
};

static inline bool compilation_is_profiled(const struct compilation *compilation)
{
    return compilation->plan.format != NULL;
}

/* If the program is a compiler, gives `setup` its flags and its output. That is connected already.
 */
void compilation_plan(struct compilation *compilation, struct input *input,
                      struct child_setup *setup);
/* `compiler` is zero if it could not be started. */
void compilation_started(struct compilation *compilation, pid_t compiler);
/* Once the compiler has ended: reads what it has left, for a turn. True once only feeds remain. */
bool compilation_collect(struct compilation *compilation, struct input *input);
/* Once all is read, or reading is given up. */
void compilation_end(struct compilation *compilation, struct input *input, bool has_succeeded);
/* The files of a compiler that is left running are removed when it ends. */
void compilation_release(struct compilation *compilation, bool is_running);

#endif

/* A compiler's command line, and what the planners of the several compilers do with it. */
#ifndef HEAPTOP_WATCH_COMPILER_CALL_H
#define HEAPTOP_WATCH_COMPILER_CALL_H

#include "base/bounds.h"
#include "watch/compiler.h"

struct compiler_call {
    const char *path;
    char *const *command;
    char *const *options; /* the words after the compiler's name, where a flag is put */
    const char *build;    /* see compiler_plan */
    struct compiler_plan plan;
};

enum { LARGEST_LEAN_SOURCE = 64 * MIB };

#define VERSION_OF(major, minor) (1000 * (major) + (minor))

/* `names` and `endings` are separated by spaces. */
bool word_is_among(const char *word, const char *names);
bool word_ends_among(const char *word, const char *endings);
bool call_has(const struct compiler_call *call, const char *names);
/* The word after the last option of that name, or NULL. */
const char *call_value(const struct compiler_call *call, const char *name);
/* The first word with such an ending, or NULL. */
const char *call_source(const struct compiler_call *call, const char *endings);
/* The value that the last -D gives the option, or NULL. */
const char *call_lean_option(const struct compiler_call *call, const char *name);
/* The call compiles nothing, but links its output. */
void call_note_link(struct compiler_call *call);

/* Runs the compiler with that one flag. Zero, with a warning in the plan, if it is below `least`.
 */
int call_version(struct compiler_call *call, const char *flag, int least);
/* The path of a file in the private directory, which is made. NULL with a warning if it cannot be.
 */
char *call_private_path(struct compiler_call *call, const char *name);
void call_add_flag(struct compiler_call *call, const char *flag);
/* Gives up on a profile. */
void call_decline(struct compiler_call *call, const char *format, ...) PRINTF_LIKE(2, 3);

/* In compiler_clang.c. */
void plan_clang(struct compiler_call *call);
/* GCC has no profile by header or template, so this only finds the source. */
void plan_gcc(struct compiler_call *call);
/* For cc and c++, which may be either. */
void plan_any_cc(struct compiler_call *call);

#endif

/* Which flag makes a compiler write a profile without changing its work, and where that will be. */
#ifndef HEAPTOP_WATCH_COMPILER_H
#define HEAPTOP_WATCH_COMPILER_H

#include "watch/output_filter.h"

/* A zeroed one is for a command that is no compilation. */
struct compiler_plan {
    const char *path;       /* of the program to run; borrowed */
    struct words arguments; /* the whole command */
    struct words variables; /* NAME=VALUE for its environment */
    const char *format;     /* of the profile; NULL if there will be none */
    char *warning;          /* why there will be none, or NULL */

    const char *source; /* the first, or what is linked; in the command. NULL if it only answers */
    bool links;

    enum profile_lines lines; /* of standard output */
    struct words files;       /* that it may write */
    bool streams_file;        /* the one file is written as it goes */
    bool owns_files;          /* only heaptop's flag causes them, so they are removed afterwards */
    char *directory;          /* private; what is written there is a profile too. Or NULL */
};

/*
 * `command` ends in NULL, and `path` is its program. May ask that for its version. `build` is the
 * private directory of the build that it is a step of, or NULL.
 */
struct compiler_plan compiler_plan(const char *path, char *const *command, const char *build);
/* Leaves what is on disk alone. */
void compiler_plan_free(struct compiler_plan *plan);

#endif

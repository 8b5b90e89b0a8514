/* Finds out whether a program is GHC's, and which runtime flags give the best profile it allows. */
#ifndef HEAPTOP_PROCESS_RTS_H
#define HEAPTOP_PROCESS_RTS_H

#include "base/buffer.h"

struct rts_abilities {
    bool is_ghc;
    bool takes_flags;     /* at least the safe ones, as by default */
    bool takes_all_flags; /* -rtsopts */
    bool is_profiled;
    struct buffer linked_flags; /* -with-rtsopts */
};

/* How to run a program and where its profile will be. */
struct run_plan {
    struct words arguments;
    struct words files; /* the first of them to be written is the profile */
    const char *format; /* of the profile */
    /* Set if the profile is the GC statistics on standard error: where to keep them. */
    char *statistics_copy;
    bool shows_summary; /* the user asked for the runtime's summary */
    const char *hint;   /* or NULL */
};

/* Never lets the program's main run, and never starts a program that is not GHC's. */
struct rts_abilities rts_probe(const char *path);
/* `command` ends in NULL; `environment_flags` is GHCRTS, or NULL. */
struct run_plan rts_plan(const struct rts_abilities *abilities, char *const *command,
                         const char *environment_flags);
void run_plan_free(struct run_plan *plan);

#endif

/* Which runtime flags give the best profile that a GHC program allows, without harming it. */
#ifndef HEAPTOP_WATCH_RTS_PLAN_H
#define HEAPTOP_WATCH_RTS_PLAN_H

#include "watch/rts_probe.h"

struct rts_wishes {
    bool adds_flags;               /* false plans only for what the user's own flags will write */
    char breakdown;                /* the letter after -h, or zero for the best one */
    double interval;               /* between censuses; zero for the default */
    const char *environment_flags; /* GHCRTS, or NULL */
};

/* How to run a program and where its profile will be. */
struct run_plan {
    struct words arguments;
    struct words files; /* the first of them to be written is the profile */
    const char *format; /* of the profile; NULL if there will be none */
    bool has_census;    /* the profile is the runtime's own */
    bool adds_census;   /* by a flag of heaptop's */

    /* Set if the profile is the GC statistics on standard error: where to keep them. */
    char *statistics_copy;
    bool shows_rows; /* the user asked for these parts of them too */
    bool shows_summary;
    const char *hint; /* or NULL */
};

/* `command` ends in NULL. */
struct run_plan rts_plan(const struct rts_abilities *abilities, char *const *command,
                         struct rts_wishes wishes);
/* Why the wish for a breakdown cannot be met, or NULL. */
const char *rts_refusal(const struct rts_abilities *abilities, char *const *command,
                        struct rts_wishes wishes);
void run_plan_free(struct run_plan *plan);

#endif

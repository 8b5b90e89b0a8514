/* Which runtime flags give the best profile that a GHC program allows, without harming it. */
#ifndef HEAPTOP_WATCH_RTS_PLAN_H
#define HEAPTOP_WATCH_RTS_PLAN_H

#include "watch/rts_probe.h"

struct rts_wishes {
    bool adds_flags; /* false plans only for what the user's own flags will write */
    char breakdown;  /* the letter after -h, or zero for the best one */
    double interval; /* between censuses; zero for the default */
};

/* How to run a program and where its profile will be. */
struct run_plan {
    struct words arguments;
    struct words files; /* the first of them to be written is the profile */
    const char *format; /* of the profile; NULL if there will be none */
    bool has_census;    /* the profile is the runtime's own census */
    const char *hint;   /* or NULL */
};

/* `command` ends in NULL. The flags in GHCRTS are heeded too. */
struct run_plan rts_plan(const struct rts_abilities *abilities, char *const *command,
                         struct rts_wishes wishes);
/* Why heaptop cannot ask for a census with that letter after -h, or NULL. */
const char *rts_refusal(const struct rts_abilities *abilities, char *const *command,
                        char breakdown);
void run_plan_free(struct run_plan *plan);

#endif

/* Keeps the findings of a live run from flickering, as a band near a threshold would make them. */
#ifndef HEAPTOP_LEAKS_STEADY_H
#define HEAPTOP_LEAKS_STEADY_H

#include "leaks/finding.h"

/* A zeroed one has seen nothing. */
struct steady_findings {
    struct findings shown;
    double time;                       /* of the last update */
    double found_at[MAX_FINDINGS];     /* by shown finding */
    double confident_at[MAX_FINDINGS]; /* when it last had no doubt of its own */
};

/*
 * What is new or surer shows at once. A finding goes, or loses its confidence, only after a further
 * STEADYING_PART of the range from `start` to `now` has not confirmed it.
 */
void steady_update(struct steady_findings *steady, const struct findings *latest, double start,
                   double now);

#endif

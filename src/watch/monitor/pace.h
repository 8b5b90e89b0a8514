/* When to attempt the next census. All times are in seconds, on the clock of clock_now. */
#ifndef HEAPTOP_WATCH_MONITOR_PACE_H
#define HEAPTOP_WATCH_MONITOR_PACE_H

#include <stdbool.h>

#include "ghc/census/census.h"

/* Set the first member and zero the rest. */
struct pace {
    double interval; /* that the user asked for, or 0 */

    double paid_until; /* when the processor time used so far will be within its share */
    double total_cost;
    unsigned failures; /* since the last census */

    bool has_census;
    bool has_bands;    /* a census before the first collection has none */
    double first_time; /* of a census */
    double census_time;
    uint32_t major_collections;
    double major_period; /* the mean between the last two censuses; 0 if there was none */
};

struct appointment {
    double earliest;
    double latest; /* until then it is worth waiting for a major collection to end */
};

/*
 * Notes the work since the last call, which began at `start` and used `cost` of processor time.
 * `census` is what it gave, or NULL.
 */
struct appointment pace_next(struct pace *pace, double start, double cost, double now,
                             const struct census *census);

#endif

/*
 * When to attempt the next look at a heap, which is a census or a snapshot. All times are in
 * seconds, on the clock of clock_now.
 */
#ifndef HEAPTOP_WATCH_MONITOR_PACE_H
#define HEAPTOP_WATCH_MONITOR_PACE_H
#include <stdbool.h>
#include <stdint.h>

/* What came of one attempt. */
struct attempt {
    double start;
    double end;
    double cost; /* in processor time */
    bool has_succeeded;
    bool has_seen_objects;
    uint32_t major_collections; /* since the program started */
};

/* Set the first three members and zero the rest. */
struct pace {
    double share;    /* of a core */
    double credit;   /* processor time that may be used ahead of that share */
    double interval; /* that the user asked for, or 0 */

    double paid_until; /* when the processor time used so far will be within its share */
    double total_cost;
    unsigned failures; /* since the last look */
    struct attempt first_failure;

    bool has_looked;
    bool has_seen_objects; /* a census before the first collection sees none */
    double first_time;     /* of a look */
    double last_time;
    uint32_t major_collections;
    double major_period; /* the mean between the last two looks; 0 if there was none */
};

struct appointment {
    double earliest;
    double latest; /* until then it is worth waiting for a major collection to end */
};

struct appointment pace_next(struct pace *pace, struct attempt attempt);

#endif

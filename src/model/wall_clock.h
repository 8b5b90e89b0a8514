/* When a run's samples really came, so that a rate in mutator time can be told in elapsed time. */
#ifndef HEAPTOP_MODEL_WALL_CLOCK_H
#define HEAPTOP_MODEL_WALL_CLOCK_H

#include <stddef.h>

enum { WALL_CLOCK_READINGS = 128 };

struct clock_reading {
    double own;  /* the time of the latest sample */
    double wall; /* by clock_now */
};

/* Spread evenly over the run, and ending with the latest. A zeroed one has none. */
struct wall_clock {
    struct clock_reading readings[WALL_CLOCK_READINGS];
    size_t count;
    double spacing; /* the least elapsed time between two that are kept */
};

void wall_clock_add(struct wall_clock *clock, struct clock_reading reading);
/* Own seconds for each elapsed one, between two own times; zero if that was not watched. */
double wall_clock_pace(const struct wall_clock *clock, double from, double to);

#endif

/* Least-squares fits of simple curves to a floor. */
#ifndef HEAPTOP_LEAKS_FIT_H
#define HEAPTOP_LEAKS_FIT_H

#include "leaks/floor.h"

/* Running sums over the points, where `x` is a position and `y` a low minus the stretch's mean. */
struct floor_sums {
    double x;
    double xx;
    double y;
    double xy;
};

/* A line's points from one of them to the end, made ready for many fits. */
struct stretch {
    size_t count;
    const double *times;
    const double *lows;
    double positions[SKETCH_WINDOWS]; /* 0 is the whole line's first point and 1 its last */
    double mean;
    double spread; /* the squared error of a level line */
    struct floor_sums before[SKETCH_WINDOWS + 1];
};

/* A curve that never falls: level up to the point `onset`, then rising. */
struct fit {
    size_t onset;
    double base;
    double scale; /* the lows are about base + scale * the curve */
    double error; /* squared */
};

/* The line must span some time. The stretch borrows from it. */
void stretch_of(struct stretch *stretch, const struct floor_line *line, size_t first);
/* Rises by `scale` for each unit of position, from one point to another, and is level after it. */
struct fit fit_ramp(const struct stretch *stretch, size_t onset, size_t end);
/* Closes in on a level, as a cache does. The gap shrinks by a factor of e in each `length`. */
struct fit fit_approach(const struct stretch *stretch, double length);

#endif

/* The lowest values of a band over time, and least-squares fits of simple curves to them. */
#ifndef HEAPTOP_ANALYSIS_FLOOR_H
#define HEAPTOP_ANALYSIS_FLOOR_H

#include "model/series.h"

enum { ENDING_SAMPLES = 3 };

/* Every band's last few values, the latest first. The caller frees them. */
struct ending {
    double (*values)[ENDING_SAMPLES]; /* by band */
};

struct floor_line {
    size_t count;
    double times[SKETCH_WINDOWS];
    double lows[SKETCH_WINDOWS];
};

/* Over some first points: `x` is a position, `y` a low minus the stretch's mean. */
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

struct ending ending_of(const struct series *series);
/* A point for each window of the sketch. The series needs four samples. */
void floor_of_band(struct floor_line *line, const struct series *series,
                   const struct ending *ending, size_t band);
/* The lowest point of each block of `size`. Blocks are counted from the end. */
void floor_in_blocks(struct floor_line *blocks, const struct floor_line *line, size_t size);
/* The mean of each such block. */
void floor_averaged(struct floor_line *blocks, const struct floor_line *line, size_t size);
double floor_lowest(const struct floor_line *line, size_t from, size_t to);

/* The line must span some time. The stretch borrows from it. */
void stretch_of(struct stretch *stretch, const struct floor_line *line, size_t first);
/* Rises by `scale` for each unit of position, from one point to another, and is level after it. */
struct fit fit_ramp(const struct stretch *stretch, size_t onset, size_t end);
/* Rises with the square of the distance from the onset. */
struct fit fit_parabola(const struct stretch *stretch, size_t onset);
/* Closes in on a level; the gap shrinks by a factor of e in each `length` of position. */
struct fit fit_approach(const struct stretch *stretch, size_t onset, double length);
/* Of the points from `first` on, per unit of time. */
double floor_slope(const struct floor_line *line, size_t first);

#endif

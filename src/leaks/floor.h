/* The lowest values of a band over time: what it holds on to, whatever comes and goes above. */
#ifndef HEAPTOP_LEAKS_FLOOR_H
#define HEAPTOP_LEAKS_FLOOR_H

#include "model/series.h"

enum { FLOOR_MIN_SAMPLES = 4 };

struct floor_line {
    size_t count;
    double times[SKETCH_WINDOWS];
    double lows[SKETCH_WINDOWS];
    double usual_fall; /* from one sample to the next, which is a measure of noise */
};

/* How a floor goes up. */
struct rise {
    double rate; /* per unit of time */
    double since;
};

/*
 * These three give a point for each window of the sketch, but for those in which a program lets go
 * of its memory to exit. The series needs FLOOR_MIN_SAMPLES.
 */
void floor_of_band(struct floor_line *line, const struct series *series, size_t band);
void floor_of_total(struct floor_line *line, const struct series *series);
/* Of bands that are one thing under several names, so that no sample has two of them. */
void floor_of_aliases(struct floor_line *line, const struct series *series, const size_t *bands,
                      size_t count);
/*
 * Of a series whose samples are major collections. They are few and far from evenly spaced, so its
 * windows are of equal time. Those of an exit are left out. The line may be empty.
 */
void floor_of_collections(struct floor_line *line, const struct series *series, bool has_exited);

/* The lowest point of each block of `size`. Blocks are counted from the end. */
void floor_in_blocks(struct floor_line *blocks, const struct floor_line *line, size_t size);
/* The mean of each such block. */
void floor_averaged(struct floor_line *blocks, const struct floor_line *line, size_t size);

double floor_lowest(const struct floor_line *line, size_t from, size_t to);
/* From any point to any later one, among those from `first` on. */
double floor_largest_fall(const struct floor_line *line, size_t first);
/* Of the points from `first` on, per unit of time. */
double floor_slope(const struct floor_line *line, size_t first);

/* The rest need a line that is not empty. */

/* The time at that part of the line, from 0 to 1. */
double floor_time(const struct floor_line *line, double position);
/* The last point at or before the time, or else the first. */
size_t floor_point_at(const struct floor_line *line, double time);
/* What was there at that time and has never been given back since. It never falls. */
double floor_kept_at(const struct floor_line *line, double time);
/* How much that rose between two parts of the line, each from 0 to 1. */
double floor_gain(const struct floor_line *line, double from, double to);

#endif

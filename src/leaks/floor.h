/* A floor is the lowest value of a band in each window of time: what the band holds on to. */
#ifndef HEAPTOP_LEAKS_FLOOR_H
#define HEAPTOP_LEAKS_FLOOR_H

#include "leaks/thresholds.h"
#include "model/series.h"

struct floor_line {
    size_t count;
    double times[SKETCH_WINDOWS];
    double lows[SKETCH_WINDOWS];
    double usual_fall; /* the mean fall from one sample to the next, which measures noise */
};

/* How a floor goes up. */
struct rise {
    double rate; /* per unit of time */
    double since;
};

/*
 * These three give a point for each window of the sketch, except the windows in which the program
 * frees its memory to exit. The series needs FLOOR_MIN_SAMPLES.
 */
void floor_of_band(struct floor_line *line, const struct series *series, size_t band);
void floor_of_total(struct floor_line *line, const struct series *series);
/* The bands are one thing under several names, so no sample has two of them. */
void floor_of_aliases(struct floor_line *line, const struct series *series, const size_t *bands,
                      size_t count);
/*
 * The samples are major collections, which are few and unevenly spaced, so the windows are of equal
 * time. Collections during the exit are left out. The line may be empty.
 */
void floor_of_collections(struct floor_line *line, const struct series *series, bool has_exited);

/* The lowest point of each block of `size`. Blocks are counted from the end. */
void floor_in_blocks(struct floor_line *blocks, const struct floor_line *line, size_t size);
/* The mean of each such block. */
void floor_averaged(struct floor_line *blocks, const struct floor_line *line, size_t size);

double floor_lowest(const struct floor_line *line, size_t from, size_t to);
/* The largest fall from any point to any later one, among the points from `first` on. */
double floor_largest_fall(const struct floor_line *line, size_t first);
/* The least-squares slope of the points from `first` on, per unit of time. */
double floor_slope(const struct floor_line *line, size_t first);
/* The rise with that slope, since that point. */
struct rise floor_rise_from(const struct floor_line *line, size_t first);
/* Whether two neighbours before `end` are both above the level. One alone is only a spike. */
bool floor_was_above(const struct floor_line *line, size_t end, double level);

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

/* A few values over time, for a sparkline or a small graph. */
#ifndef HEAPTOP_PRESENT_CURVE_H
#define HEAPTOP_PRESENT_CURVE_H

#include "model/series.h"

enum { LONGEST_CURVE = 256 };

struct curve {
    double values[LONGEST_CURVE];
    int length;
    double high;
    double base; /* the least that it is after its start and before its end */
};

/* Of a band however small, or of the total for NO_BAND. `length` is cut to what a curve holds. */
struct curve curve_of_band(const struct series *series, size_t band, int length);
/* Of a total that keeps its value from one sample to the next. */
struct curve curve_of_steps(const struct series *series, int length);
/* Of a flow of seconds: the percent of the time that it takes. */
struct curve curve_of_share(const struct series *series, int length);
/* From 0 to 1: how far above its base it is. A band that lies still is flat, however large. */
double curve_rise(const struct curve *curve, int at);

#endif

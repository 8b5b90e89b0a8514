/* Scales with ticks at round numbers. */
#ifndef HEAPTOP_PRESENT_AXIS_H
#define HEAPTOP_PRESENT_AXIS_H

#include "base/calendar.h"
#include "base/units.h"

enum { MAX_TICKS = 32 };

struct tick {
    double value;
    struct label label;
};

struct axis {
    double low;
    double high;
    bool is_log;
    struct tick ticks[MAX_TICKS];
    size_t tick_count;
};

struct axis_request {
    double low; /* of the data; for a logarithmic axis, the least that is positive */
    double high;
    enum unit unit;
    int rows;      /* ticks fall on the edges of these */
    bool is_fixed; /* the axis ends exactly at `high` */
    bool is_log;
    bool leaves_zero;  /* it starts at a tick just under `low` */
    bool is_fixed_low; /* or exactly there */
};

struct axis axis_for_values(struct axis_request request);
struct axis axis_for_time(double from, double to, enum unit unit, int most_ticks);
/* The same for a run whose times are those of a calendar. */
struct axis axis_for_calendar(double from, double to, struct calendar calendar, int most_ticks);
/* From 0 to 1 within the axis, and beyond for values outside it. */
double axis_position(const struct axis *axis, double value);
/* The next of 1, 1.25, 1.5, 2, 2.5, 3, 4, 5, 6, 8 times a power of ten: a scale that rarely moves.
 */
double axis_round_up(double value);

#endif

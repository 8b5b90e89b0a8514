/* Times of a run as a clock on the wall showed them. */
#ifndef HEAPTOP_BASE_CALENDAR_H
#define HEAPTOP_BASE_CALENDAR_H

#include "base/number.h"

/* Zeroed, it says that the times are only lengths. */
struct calendar {
    enum { CALENDAR_NONE, CALENDAR_TIMES, CALENDAR_DAYS, CALENDAR_YEARS } kind; /* what is known */
    double origin; /* the run's time zero, in seconds since 1970 on the writer's own clock */
};

/* For times that are themselves seconds since 1970, if that one can be: the local calendar. */
struct calendar calendar_of_epoch(double time);
/* "14:05", "14:05:30" or "12 Jun", to suit ticks that are `step` seconds apart. */
struct label calendar_tick(struct calendar calendar, double time, double step);
/* "12 Jun 14:05:30" */
struct label calendar_moment(struct calendar calendar, double time);
/* "12 Jun", or empty if the day is not known. */
struct label calendar_day(struct calendar calendar, double time);

#endif

/* A range whose ends are times on a clock, as in 14:05..14:30. */
#ifndef HEAPTOP_QUERY_CLOCK_RANGE_H
#define HEAPTOP_QUERY_CLOCK_RANGE_H
#include "format/table/instant.h"
#include "model/run.h"

/* A zeroed one has no such end. */
struct clock_range {
    struct instant ends[2];
    bool has_end[2];
    bool has_zone[2];
};

static inline bool clock_range_is_set(const struct clock_range *range)
{
    return range->has_end[0] || range->has_end[1];
}

/* False if the text is neither a time of day nor a date. */
bool clock_range_read_end(struct clock_range *range, size_t end, struct str text);
/* The calendar that a run's times can be shown in. Its kind is CALENDAR_NONE if there is none. */
struct calendar run_calendar(const struct run *run);
/*
 * Sets those ends of `range` in the run's own time. A time of day means its first occurrence in the
 * run. False if the run has no clock times.
 */
bool clock_range_resolve(const struct clock_range *clock, const struct run *run,
                         struct time_range *range);

#endif

#include "query/clock_range.h"

#include <math.h>

enum { DAY = 86400 };

bool clock_range_read_end(struct clock_range *range, size_t end, struct str text)
{
    struct date_cache cache = {0};
    struct instant *instant = &range->ends[end];
    range->has_end[end] =
        instant_parse(text, &cache, instant) && (instant->has_year || !instant->has_date);
    range->has_zone[end] = instant->zone != 0 || str_ends(text, "Z") || str_has(text, "+00");
    return range->has_end[end];
}

struct calendar run_calendar(const struct run *run)
{
    struct calendar calendar = calendar_of_epoch(run->spec.started);
    calendar.origin += run->spec.started;
    return run->spec.started > 0 ? calendar : run->spec.calendar;
}

static double time_of(const struct clock_range *clock, size_t end, const struct run *run,
                      struct calendar calendar, double not_before)
{
    const struct instant *instant = &clock->ends[end];
    const double seconds = (double)instant->seconds + instant->fraction;
    const double time = clock->has_zone[end] && run->spec.started > 0
                            ? seconds - run->spec.started
                            : seconds + instant->zone - calendar.origin;
    return instant->has_date ? time : time + DAY * ceil((not_before - time) / DAY);
}

bool clock_range_resolve(const struct clock_range *clock, const struct run *run,
                         struct time_range *range)
{
    const struct calendar calendar = run_calendar(run);
    if (calendar.kind == CALENDAR_NONE)
        return false;
    const struct series *series = run->column_count > 0 ? run->columns[0]->series : NULL;
    const double length = series ? series->end : 0;
    if (clock->has_end[0])
        range->from = time_of(clock, 0, run, calendar, 0);
    /* A start that does not come within the run is the one just before it. */
    if (clock->has_end[0] && !clock->ends[0].has_date && range->from > MAX(length, DAY / 2.0))
        range->from -= DAY;
    if (clock->has_end[1])
        range->to = time_of(clock, 1, run, calendar, isinf(range->from) ? 0 : range->from);
    return true;
}

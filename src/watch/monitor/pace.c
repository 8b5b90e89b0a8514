#include "watch/monitor/pace.h"

#include "base/alloc.h"

/* With drawing and the scans of the process tree, heaptop stays under a tenth of a core. */
#define CORE_SHARE (1.0 / 16)
#define LEAST_INTERVAL 0.1
/* The longer a process has been watched, the less a census adds: from a minute on, they thin out.
 */
#define CENSUSES_IN_VIEW 600
#define LONGEST_LEAST_INTERVAL 2.0
/* The first bands are wanted at once, so this much work for them is paid for afterwards. */
#define FIRST_CREDIT 1.0
/* The pause after a failure grows by this much each time, up to the least interval. */
#define RETRY_STEP 0.001
#define LONGEST_WAIT_FOR_MAJOR 1.0

static void note_census(struct pace *pace, const struct census *census)
{
    const uint32_t majors = census->major_collections - pace->major_collections;
    pace->major_period =
        pace->has_census && majors > 0 ? (census->time - pace->census_time) / majors : 0;
    pace->first_time = pace->has_census ? pace->first_time : census->time;
    pace->has_census = true;
    pace->has_bands = pace->has_bands || census->band_count > 0;
    pace->census_time = census->time;
    pace->major_collections = census->major_collections;
    pace->failures = 0;
}

static double affordable_from(const struct pace *pace)
{
    if (!pace->has_bands && pace->total_cost <= FIRST_CREDIT)
        return 0;
    return pace->paid_until;
}

static struct appointment after_failure(struct pace *pace, double now)
{
    pace->failures++;
    const double retry = now + MIN(pace->failures * RETRY_STEP, LEAST_INTERVAL);
    const double time = MAX(retry, affordable_from(pace));
    return (struct appointment){time, time};
}

struct appointment pace_next(struct pace *pace, double start, double cost, double now,
                             const struct census *census)
{
    pace->total_cost += cost;
    pace->paid_until = MAX(pace->paid_until, start) + cost / CORE_SHARE;
    /* An interval that the user chose may take more than the share, and builds up no debt. */
    if (pace->interval > 0)
        pace->paid_until = MIN(pace->paid_until, start + pace->interval / 2);
    if (!census)
        return after_failure(pace, now);

    note_census(pace, census);
    const double least = CLAMP((census->time - pace->first_time) / CENSUSES_IN_VIEW, LEAST_INTERVAL,
                               LONGEST_LEAST_INTERVAL);
    const double earliest = pace->interval > 0 ? census->time + pace->interval
                                               : MAX(census->time + least, affordable_from(pace));
    /* A census just after a major collection has the least garbage, and the most time to end. */
    const double patience = pace->interval > 0
                                ? pace->interval / 4
                                : MAX(earliest - census->time, LONGEST_WAIT_FOR_MAJOR / 2);
    const bool soon = pace->major_period <= MIN(patience, LONGEST_WAIT_FOR_MAJOR);
    return (struct appointment){earliest, earliest + (soon ? 1.5 * pace->major_period : 0)};
}

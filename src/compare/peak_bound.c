#include "compare/peak_bound.h"

#include <math.h>

#include "format/memory/process.h"
#include "model/sample_walk.h"

/* Each bound is for the time since the one before, so the first after the range counts too. */
static struct peak_bound recorded_bound(const struct life *life, struct time_range range)
{
    struct run *lane = life->lane;
    const struct time_range onwards = {range.from, life->range.to};
    struct sample_walk bounds =
        walk_begin(lane, run_column_named(lane, "live-bound"), onwards, GROUP_NONE);
    struct sample_walk snapshots =
        walk_begin(lane, run_column_named(lane, "live"), life->range, GROUP_NONE);
    struct peak_bound result = {-INFINITY, 0};
    double live = 0;
    struct sample sample;
    for (double time = -INFINITY; time < range.to && walk_next(&bounds, &sample);) {
        const double bound = sample.total < NO_BOUND ? (double)sample.total : INFINITY;
        double seen = live;
        time = sample.time;
        while (walk_peek(&snapshots) <= time && walk_next(&snapshots, &sample)) {
            seen = sample.time < range.from ? 0 : seen;
            live = (double)sample.total;
            seen = MAX(seen, live);
        }
        result = (struct peak_bound){MAX(result.whole, bound), MAX(result.unseen, bound - seen)};
    }
    walk_end(&snapshots);
    walk_end(&bounds);
    return result.whole < 0 ? (struct peak_bound){INFINITY, INFINITY} : result;
}

/* Where there is no better bound, the kernel's peak of resident memory is one. */
struct peak_bound peak_bound_of(struct run *run, const struct life *life, struct time_range range)
{
    const struct series *rss = run->columns[run_column_named(run, "rss")]->series;
    const double resident = rss->samples > 0 ? (double)rss->peak : INFINITY;
    const struct peak_bound recorded = recorded_bound(life, range);
    const bool has_gap = run->has_gaps && run->gaps.to >= range.from;
    if (isinf(recorded.whole))
        return (struct peak_bound){resident, resident};
    return has_gap ? (struct peak_bound){MAX(recorded.whole, resident), resident} : recorded;
}

#include "leaks/growth.h"

#include <math.h>

#include "leaks/climb.h"
#include "leaks/leak.h"

static bool is_brief(const struct evidence *evidence, double since)
{
    const struct series *series = evidence->series;
    const double length = series->end - since;
    if (evidence->stage == STAGE_EXITED ||
        (double)series->samples * length >= BRIEF_SAMPLES * (series->end - series->start))
        return false;
    if (evidence->run->spec.time_unit != UNIT_SECONDS)
        return evidence->stage == STAGE_LIVE;
    return length < (evidence->stage == STAGE_LIVE ? BRIEF_LIVE_SECONDS : BRIEF_STOPPED_SECONDS);
}

/* When the last major collection before that time was seen; minus infinity if there was none. */
static double last_major_before(const struct series *majors, double time)
{
    const struct history *history = &majors->history;
    for (size_t i = history->count; i-- > 1;) {
        if (history->slices[i].time <= time &&
            history->slices[i].total > history->slices[i - 1].total)
            return history->slices[i].time;
    }
    return -INFINITY;
}

/*
 * Only what a major collection leaves is known to be alive. They come each time the heap has
 * doubled, so the last one may have tested no more than half of a leak.
 */
static bool is_uncollected(const struct evidence *evidence, const struct floor_line *line,
                           double since)
{
    if (!evidence->majors)
        return false;
    const double until = floor_time(line, 1);
    const double major = last_major_before(evidence->majors, until);
    const double before = floor_kept_at(line, since);
    return floor_kept_at(line, major) - before <
           COLLECTED_SHARE * (floor_kept_at(line, until) - before);
}

/* Where snapshots come quickly, their number says nothing about how long a start-up takes. */
static enum doubt doubt_about_snapshots(const struct evidence *evidence,
                                        const struct floor_line *line, double since)
{
    const double length = floor_time(line, 1) - since;
    if (evidence->stage != STAGE_EXITED &&
        length < (evidence->stage == STAGE_LIVE ? BRIEF_LIVE_SECONDS : BRIEF_STOPPED_SECONDS))
        return DOUBT_BRIEF;
    if (climb_is_slowing(line) || climb_has_levelled_off(line, since))
        return DOUBT_SLOWING;
    return line->count - floor_point_at(line, since) < SURE_SNAPSHOTS &&
                   !climb_is_straight(line, since)
               ? DOUBT_FEW_SNAPSHOTS
               : DOUBT_NONE;
}

static enum doubt doubt_about(const struct evidence *evidence, const struct floor_line *line,
                              double since)
{
    if (evidence->spec->is_of_snapshots)
        return doubt_about_snapshots(evidence, line, since);
    if (!evidence->spec->samples_major_collections && evidence->series->samples < LEAK_MIN_SAMPLES)
        return DOUBT_FEW_SAMPLES;
    if (is_uncollected(evidence, line, since))
        return DOUBT_UNCOLLECTED;
    if (is_brief(evidence, since))
        return DOUBT_BRIEF;
    if (evidence->spec->samples_major_collections && climb_may_be_chance(line, since))
        return DOUBT_FEW_COLLECTIONS;
    return climb_is_slowing(line) ? DOUBT_SLOWING : DOUBT_NONE;
}

struct growth growth_of_leak(const struct evidence *evidence, const struct floor_line *line,
                             struct rise rise)
{
    const double until = floor_time(line, 1);
    const double kept = floor_kept_at(line, until) - floor_kept_at(line, rise.since);
    /* A floor may end on the way up a tooth, which is no gain. */
    const double gained =
        line->usual_fall > 0 ? MIN(kept, GAIN_OVER_TREND * rise.rate * (until - rise.since)) : kept;
    return (struct growth){
        .gained = gained,
        .rate = rise.rate,
        .since = rise.since,
        .until = until,
        .doubt = doubt_about(evidence, line, rise.since),
        .floor = *line,
    };
}

bool growth_of_buildup(const struct evidence *evidence, const struct floor_line *line,
                       struct growth *growth)
{
    size_t top = 0;
    for (size_t i = 1; i < line->count; i++)
        top = line->lows[i] > line->lows[top] ? i : top;
    struct floor_line climb = *line;
    climb.count = top + 1;
    struct rise rise;
    if (climb.count >= line->count || line->times[top] < floor_time(line, BUILDUP_EARLIEST_TOP) ||
        !leak_rises(evidence, &climb, &rise))
        return false;

    *growth = growth_of_leak(evidence, &climb, rise);
    growth->floor = *line;
    /* What only a major collection released may have been dead all along. */
    if (growth->doubt == DOUBT_UNCOLLECTED)
        return false;
    growth->doubt = evidence->stage == STAGE_EXITED ? DOUBT_NONE : DOUBT_MAY_RECUR;
    const double lost = line->lows[top] - line->lows[line->count - 1];
    return lost > BUILDUP_FALL * floor_largest_fall(&climb, climb.count / 4) &&
           growth->until - growth->since >=
               BUILDUP_MIN_PART * (floor_time(line, 1) - floor_time(line, 0)) &&
           lost >= BUILDUP_RELEASED * growth->gained;
}

bool growth_is_garbage(const struct growth *growth)
{
    return growth->doubt == DOUBT_UNCOLLECTED &&
           floor_largest_fall(&growth->floor, 0) > GARBAGE_FALL * growth->gained;
}

/* Zero unless each third of the points from `first` on is lower than the one before. */
static double steady_loss_rate(const struct floor_line *line, size_t first)
{
    const size_t third = (line->count - first) / 3;
    const double early = floor_lowest(line, first, first + third);
    const double middle = floor_lowest(line, first + third, line->count - third);
    const double late = floor_lowest(line, line->count - third, line->count);
    const bool is_steady =
        third > 0 && MIN(early - middle, middle - late) > MOVED_EVENNESS * (early - late);
    return is_steady ? MAX(-floor_slope(line, first), 0) : 0;
}

bool growth_has_moved(const struct evidence *evidence, const struct band_growth *growths,
                      size_t count)
{
    const struct series *series = evidence->series;
    const struct growth *largest = &growths[0].growth;
    const double from = largest->since + MOVED_WARM_UP * (largest->until - largest->since);
    double gain_rate = 0;
    for (size_t i = 0; i < count; i++) {
        const struct floor_line *line = &growths[i].growth.floor;
        gain_rate += floor_slope(line, floor_point_at(line, from));
    }

    double loss_rate = 0;
    for (size_t band = 0, tried = 0; band < series->band_count && tried < MAX_SHRINKING_BANDS;
         band++) {
        const int64_t peak = series_band_peak(series, band);
        if (series_value(series, peak) - series_value(series, series_band_last(series, band)) <
            MOVED_MIN_LOSS * largest->gained)
            continue;
        struct floor_line line;
        floor_of_band(&line, series, band);
        loss_rate += steady_loss_rate(&line, floor_point_at(&line, from));
        tried++;
    }
    return loss_rate > gain_rate / MOVED_TOLERANCE && loss_rate < gain_rate * MOVED_TOLERANCE;
}

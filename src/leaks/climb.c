#include "leaks/climb.h"

#include <math.h>

/* Of the pairs of points from `first` on, the share that rise less the share that fall. */
static double kendall_tau(const struct floor_line *line, size_t first)
{
    int balance = 0;
    int pairs = 0;
    for (size_t i = first; i < line->count; i++) {
        for (size_t j = i + 1; j < line->count; j++, pairs++)
            balance += ORDER(line->lows[j], line->lows[i]);
    }
    return (double)balance / pairs;
}

/* Every point of the later half is a new high, and the climb has not slowed down much. */
static bool is_unbroken(const struct floor_line *line)
{
    const size_t middle = MIN(floor_point_at(line, floor_time(line, 0.5)), line->count / 2);
    for (size_t i = middle + 1; i < line->count; i++) {
        if (line->lows[i] <= line->lows[i - 1] + line->usual_fall)
            return false;
    }
    /* If it has been as high before, this could be the way up one more tooth. */
    return !floor_was_above(line, middle, floor_kept_at(line, floor_time(line, 0.75))) &&
           floor_gain(line, 0.75, 1) > UNBROKEN_PACE * floor_gain(line, 0.5, 0.75);
}

/* Whether the growth nearly stopped and came back in the later half, judged eighth by eighth. */
static bool has_resumed(const struct floor_line *line)
{
    const double whole = floor_gain(line, 0, 1);
    double slowest = INFINITY;
    for (int sixteenth = 1; sixteenth < 15; sixteenth++) {
        const double from = sixteenth / 16.0;
        const double gain = floor_gain(line, from, from + 1.0 / 8);
        if (from >= 0.5 && gain > BURST_SPEED_UP * slowest && gain > BURST_MIN_GAIN * whole)
            return true;
        if (floor_gain(line, 0, from) > BURST_PAUSE_AFTER * whole)
            slowest = MIN(slowest, gain);
    }
    return false;
}

/* Separate events, such as constants being evaluated, leave most windows level or are one leap. */
static bool comes_in_bursts(const struct floor_line *line)
{
    const double whole = floor_gain(line, 0, 1);
    const double noise = MAX(floor_largest_fall(line, line->count / 4), line->usual_fall);
    size_t rises = 0;
    double leap = 0;
    for (size_t i = 1; i < line->count; i++) {
        const double change = line->lows[i] - line->lows[i - 1];
        rises += change > MAX(noise, BURST_MIN_RISE * whole);
        leap = i > line->count / 4 ? MAX(leap, change) : 0;
    }
    return noise < BURST_MAX_NOISE * whole && 2 * rises >= line->count &&
           leap < BURST_MAX_LEAP * whole && has_resumed(line) &&
           floor_gain(line, 0.75, 1) > BURST_MIN_GAIN * whole;
}

/* A buffer that doubles rests twice as long each time, so a long rest does not clear it. */
static bool doubles(const struct floor_line *line, size_t *onset)
{
    const double least_last_step = DOUBLING_LAST_STEP * line->lows[line->count - 1];
    size_t doublings = 0;
    size_t later = line->count - 1;
    double later_step = INFINITY;
    double later_rest = 0;
    for (size_t i = later; i > 0; i--) {
        const double step = line->lows[i] - line->lows[i - 1];
        const double least = doublings == 0 ? least_last_step : DOUBLING_MIN_RATIO * later_step;
        if (step < -least / 2)
            break;
        if (step < least)
            continue;
        const double rest = line->times[later] - line->times[i];
        if (step > DOUBLING_MAX_RATIO * later_step || later_rest > DOUBLING_REST_RATIO * rest ||
            line->lows[later - (doublings > 0)] - line->lows[i] > step / 2)
            break;
        doublings++;
        *onset = i - 1;
        later = i;
        later_step = step;
        later_rest = rest;
    }
    return doublings >= FEWEST_DOUBLINGS && later_step > DOUBLING_MIN_STEP * line->usual_fall &&
           floor_gain(line, DOUBLING_SINCE, 1) > least_last_step;
}

/* Goes back from a point for as long as the floor rose, and not at a warm-up's much higher rate. */
static struct rise rise_through(const struct floor_line *line, size_t first)
{
    const double rate = floor_slope(line, first);
    for (; first > 0; first--) {
        const double before = line->lows[first] - line->lows[first - 1];
        if (before <= 0 ||
            before > WARM_UP_SPEED * rate * (line->times[first] - line->times[first - 1]))
            break;
    }
    return floor_rise_from(line, first);
}

bool climb_find(const struct floor_line *line, struct rise *found)
{
    size_t onset = 0;
    if (is_unbroken(line))
        *found = rise_through(line, line->count / 2);
    else if (comes_in_bursts(line) || doubles(line, &onset))
        *found = floor_rise_from(line, onset);
    else
        return false;
    return found->rate > 0;
}

bool climb_of_collections(const struct floor_line *line, struct rise *found)
{
    const size_t last = line->count - 1;
    const size_t first = MIN(floor_point_at(line, floor_time(line, COLLECTIONS_WARM_UP)) + 1,
                             line->count - LEAK_MIN_COLLECTIONS);
    const double gain = line->lows[last] - line->lows[first];
    const double middle = (line->times[first] + line->times[last]) / 2;
    const double late_gain = line->lows[last] - floor_kept_at(line, middle);
    if (kendall_tau(line, first) < COLLECTIONS_MIN_TAU ||
        gain < COLLECTIONS_MIN_GAIN * line->lows[last] || late_gain < COLLECTIONS_LATE_GAIN * gain)
        return false;
    *found = rise_through(line, first);
    return found->rate > 0;
}

bool climb_of_snapshots(const struct floor_line *line, struct rise *found)
{
    size_t first = line->count - 1;
    while (first > 0 && line->lows[first - 1] <= line->lows[first])
        first--;
    size_t rises = 0;
    for (size_t i = first + 1; i < line->count; i++)
        rises += line->lows[i] - line->lows[i - 1] > BURST_MIN_GAIN * floor_gain(line, 0.25, 1);
    if (2 * first >= line->count || rises + 1 < LEAK_MIN_SNAPSHOTS || 2 * rises < line->count - 1 ||
        floor_gain(line, 2.0 / 3, 1) <= SNAPSHOTS_LATE_GAIN * floor_gain(line, 0.25, 1))
        return false;
    *found = rise_through(line, MAX(first, MIN(line->count / 3, line->count - LEAK_MIN_SNAPSHOTS)));
    return found->rate > 0;
}

bool climb_is_straight(const struct floor_line *line, double since)
{
    const size_t first = floor_point_at(line, since);
    const double mean = floor_slope(line, first);
    const double tolerance = ldexp(LINE_TOLERANCE, (int)(line->count - first) - LEAK_MIN_SNAPSHOTS);
    const double usual = mean * (floor_time(line, 1) - since) / (double)(line->count - first);
    for (size_t i = first + 1; i < line->count; i++) {
        const double expected = mean * (line->times[i] - line->times[i - 1]);
        if (fabs(line->lows[i] - line->lows[i - 1] - expected) > tolerance * MAX(expected, usual))
            return false;
    }
    return true;
}

bool climb_has_levelled_off(const struct floor_line *line, double since)
{
    const size_t first = floor_point_at(line, since);
    const double least = BURST_MIN_RISE * (line->lows[line->count - 1] - line->lows[first]);
    double highest = line->lows[first];
    double last_rise = line->times[first];
    double longest_rest = 0;
    for (size_t i = first + 1; i < line->count; i++) {
        if (line->lows[i] <= highest + least)
            continue;
        longest_rest = MAX(longest_rest, line->times[i] - last_rise);
        last_rise = line->times[i];
        highest = line->lows[i];
    }
    const double rest = floor_time(line, 1) - last_rise;
    return rest > LEVELLED_REST * longest_rest &&
           rest > LEVELLED_PART * (floor_time(line, 1) - floor_time(line, 0));
}

bool climb_may_be_chance(const struct floor_line *line, double since)
{
    const size_t first = floor_point_at(line, since);
    const size_t count = line->count - first;
    const bool has_doubled = line->lows[line->count - 1] >= SURE_GROWTH * line->lows[first];
    return count < (has_doubled ? LEAK_MIN_COLLECTIONS : SURE_COLLECTIONS) ||
           kendall_tau(line, first) < (has_doubled ? COLLECTIONS_MIN_TAU : SURE_TAU);
}

/*
 * Each time the run's length doubles, steady growth adds twice as much as the time before, a
 * square root 1.4 times as much, a logarithm the same, and whatever has a bound adds less.
 */
bool climb_is_slowing(const struct floor_line *line)
{
    return floor_gain(line, 0.5, 1) < SLOWING_FACTOR * floor_gain(line, 0.25, 0.5) &&
           !has_resumed(line);
}

#include "leaks/climb.h"

#include <math.h>

enum { EIGHTHS = 8, FEWEST_DOUBLINGS = 3, CONVINCING_COLLECTIONS = 6 };

/* The part of a run that may be a warm-up. */
static const double warm_up = 0.3;

static struct rise rise_from(const struct floor_line *line, size_t first)
{
    return (struct rise){floor_slope(line, first), line->times[first]};
}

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

/* Every point of the later half is a new high, and the last quarter adds over half of the third. */
static bool is_unbroken(const struct floor_line *line)
{
    const size_t middle = MIN(floor_point_at(line, floor_time(line, 0.5)), line->count / 2);
    for (size_t i = middle + 1; i < line->count; i++) {
        if (line->lows[i] <= line->lows[i - 1] + line->usual_fall)
            return false;
    }
    /* Otherwise it could be the way up one more tooth. One high point is only a spike. */
    for (size_t i = 1; i < middle; i++) {
        if (MIN(line->lows[i - 1], line->lows[i]) > floor_kept_at(line, floor_time(line, 0.75)))
            return false;
    }
    return floor_gain(line, 0.75, 1) > 0.55 * floor_gain(line, 0.5, 0.75) &&
           floor_gain(line, 0.875, 1) > 0.25 * floor_gain(line, 0.75, 1);
}

/* Growth that all but stopped and then came back in the later half. What fills up never does so. */
static bool has_resumed(const struct floor_line *line)
{
    const double whole = floor_gain(line, 0, 1);
    double slowest = INFINITY;
    for (int i = 1; i < 2 * EIGHTHS - 1; i++) {
        const double from = i / (2.0 * EIGHTHS);
        const double gain = floor_gain(line, from, from + 1.0 / EIGHTHS);
        if (from >= 0.5 && gain > 3 * slowest && gain > whole / 20)
            return true;
        if (floor_gain(line, 0, from) > whole / 4)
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
        rises += change > MAX(noise, whole / 500);
        leap = i > line->count / 4 ? MAX(leap, change) : 0;
    }
    return noise < whole / 100 && 2 * rises >= line->count && leap < whole / 3 &&
           has_resumed(line) && floor_gain(line, 0.75, 1) > whole / 20;
}

/* A buffer that doubles rests twice as long each time, so a long rest does not clear it. */
static bool doubles(const struct floor_line *line, size_t *onset)
{
    size_t doublings = 0;
    size_t later = line->count - 1;
    double later_step = INFINITY;
    double later_rest = 0;
    for (size_t i = later; i > 0; i--) {
        const double step = line->lows[i] - line->lows[i - 1];
        const double least = doublings == 0 ? line->lows[line->count - 1] / 5 : later_step / 4;
        if (step < -least / 2)
            break;
        if (step < least)
            continue;
        const double rest = line->times[later] - line->times[i];
        if (step > 0.75 * later_step || later_rest > 3 * rest ||
            line->lows[later - (doublings > 0)] - line->lows[i] > step / 2)
            break;
        doublings++;
        *onset = i - 1;
        later = i;
        later_step = step;
        later_rest = rest;
    }
    return doublings >= FEWEST_DOUBLINGS && later_step > 10 * line->usual_fall &&
           floor_gain(line, 0.4, 1) > line->lows[line->count - 1] / 5;
}

/* Goes back from a point for as long as the floor rose, and not at a warm-up's much higher rate. */
static struct rise rise_through(const struct floor_line *line, size_t first)
{
    const double rate = floor_slope(line, first);
    for (; first > 0; first--) {
        const double before = line->lows[first] - line->lows[first - 1];
        if (before <= 0 || before > 3 * rate * (line->times[first] - line->times[first - 1]))
            break;
    }
    return rise_from(line, first);
}

bool climb_find(const struct floor_line *line, struct rise *found)
{
    size_t onset = 0;
    if (is_unbroken(line))
        *found = rise_through(line, line->count / 2);
    else if (comes_in_bursts(line) || doubles(line, &onset))
        *found = rise_from(line, onset);
    else
        return false;
    return found->rate > 0;
}

bool climb_of_collections(const struct floor_line *line, struct rise *found)
{
    const size_t last = line->count - 1;
    const size_t first = MIN(floor_point_at(line, floor_time(line, warm_up)) + 1,
                             line->count - CLIMB_MIN_COLLECTIONS);
    const double gain = line->lows[last] - line->lows[first];
    const double length = line->times[last] - line->times[first];
    const double late_gain = line->lows[last] - floor_kept_at(line, line->times[last] - length / 2);
    if (kendall_tau(line, first) < 0.7 || gain < line->lows[last] / 20 || late_gain < gain / 4)
        return false;
    *found = rise_through(line, first);
    return found->rate > 0;
}

bool climb_may_be_chance(const struct floor_line *line, double since)
{
    const size_t first = floor_point_at(line, since);
    const size_t count = line->count - first;
    const bool has_doubled = line->lows[line->count - 1] >= 2 * line->lows[first];
    return count < (has_doubled ? CLIMB_MIN_COLLECTIONS : CONVINCING_COLLECTIONS) ||
           kendall_tau(line, first) < (has_doubled ? 0.7 : 0.85);
}

/*
 * Each time the run's length doubles, steady growth adds twice as much as the time before, a
 * square root 1.4 times as much, a logarithm the same, and whatever has a bound adds less.
 */
bool climb_is_slowing(const struct floor_line *line)
{
    const double second = floor_gain(line, 0.25, 0.5);
    const double third = floor_gain(line, 0.5, 0.75);
    const double fourth = floor_gain(line, 0.75, 1);
    const bool is_steady_after_warm_up = third < second / 3 && fourth > 0.8 * third;
    return third + fourth < 1.25 * second && !is_steady_after_warm_up && !has_resumed(line);
}

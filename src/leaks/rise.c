#include "leaks/rise.h"

#include <math.h>

#include "base/quickselect.h"
#include "leaks/climb.h"
#include "leaks/fit.h"

enum {
    FEWEST_POINTS = 4,
    FEWEST_STAIRS = 3,
    PARABOLA_ONSETS = 6,
    FEWEST_TEETH = 3,
    FEWEST_BLOCKS = 6
};

/* Parts of the run that are left out in turn, so that a warm-up does not hide a slow leak. */
static const double warm_ups[] = {0, 0.12, 0.3, 0.5};
/* A rise that began later than this could be anything. */
static const double latest_onset = 0.8;
/* A rise that takes less of the run than this is a step. */
static const double longest_step = 0.08;
/* The lengths, as parts of the run, in which a filling cache comes e times closer to full. */
static const double cache_lengths[] = {0.3, 0.18, 0.1};

/*
 * How much better than a harmless curve the leak must fit, as twice the log of the likelihood
 * ratio. Against a ramp it depends on the rest that follows: a short one may be a leak's pause.
 */
static const double firm_margin = 9;
static const double cache_margin = 8;
static const double long_rest = 0.3;   /* from here on the margin is firm */
static const double even_rest = 0.16;  /* here the better fit wins */
static const double short_rest = 0.08; /* below this only a step is harmless */
/* Added to the margins: each stretch is one more chance for noise, and teeth leave few points. */
static const double warm_up_handicap = 2;
static const double teeth_handicap = -4;

/* A leak fitted to a stretch, against which harmless curves are measured. */
struct claim {
    struct stretch stretch;
    struct fit fit;
    double rise;
    double freedom;  /* points less parameters */
    double variance; /* of a point near the end */
    double handicap; /* added to every margin */
    double usual_fall;
};

/* The error below which a harmless curve defeats the claim. */
static double error_to_beat(const struct claim *claim, double margin)
{
    return claim->fit.error +
           claim->variance * claim->freedom * expm1((margin + claim->handicap) / claim->freedom);
}

/* Every further parameter has to earn its place. */
static bool is_clearly_better(const struct stretch *stretch, struct fit fit, struct fit simpler)
{
    return fit.error * (1 + 8 / (double)stretch->count) < simpler.error;
}

static void fit_leak(struct claim *claim)
{
    const struct stretch *stretch = &claim->stretch;
    const size_t last = stretch->count - 1;
    const struct fit straight = fit_ramp(stretch, 0, last);
    struct fit best = straight;
    bool is_curved = false;
    double least_error = straight.error;
    for (size_t onset = 0;
         onset + FEWEST_POINTS <= stretch->count && stretch->positions[onset] <= latest_onset;
         onset++) {
        const struct fit fit = fit_ramp(stretch, onset, last);
        least_error = MIN(least_error, fit.error);
        best = fit.error < best.error && is_clearly_better(stretch, fit, straight) ? fit : best;
    }
    for (size_t i = 0, bend = best.onset; i < PARABOLA_ONSETS && bend > 0; i++) {
        const struct fit fit = fit_parabola(stretch, bend * i / PARABOLA_ONSETS);
        if (is_curved ? fit.error < best.error : is_clearly_better(stretch, fit, best)) {
            best = fit;
            is_curved = true;
        }
    }
    const double length = 1 - stretch->positions[best.onset];
    claim->fit = best;
    /* The harmless curves may choose their onset freely, so the leak may too. */
    claim->fit.error = MIN(best.error, least_error);
    claim->rise = best.scale * (is_curved ? length * length : length);
    claim->freedom = (double)stretch->count - (best.onset > 0 || is_curved ? 3 : 2);

    /* Noise grows with a band, so the end, which decides, is noisier than the average. */
    const double top = fabs(best.base) + claim->rise;
    const double mean_square =
        stretch->mean * stretch->mean + stretch->spread / (double)stretch->count;
    claim->variance = best.error / claim->freedom * MAX(0.6 * top * top / mean_square, 1);
    /* Samples that drift across a sawtooth's troughs fake a smooth rise of one sample's fall. */
    claim->variance =
        MAX(claim->variance, pow(MAX(0.15 * claim->usual_fall, claim->rise / 1000), 2));
}

static bool beats_ramps(const struct claim *claim)
{
    const struct stretch *stretch = &claim->stretch;
    const double step_error = error_to_beat(claim, firm_margin);
    const double length = claim->fit.onset > 0 ? 1 - stretch->positions[claim->fit.onset] : 1;
    for (size_t end = stretch->count - 1; end > 0; end--) {
        const double rest = (1 - stretch->positions[end]) / sqrt(length);
        const double ramp_error = error_to_beat(
            claim, firm_margin * MIN((rest - even_rest) / (long_rest - even_rest), 1));
        const bool is_pause = rest < short_rest;
        for (size_t onset = end; onset-- > 0;) {
            const bool is_step = onset + 1 == end ||
                                 stretch->positions[end] - stretch->positions[onset] < longest_step;
            if (is_pause && !is_step)
                break;
            if (fit_ramp(stretch, onset, end).error < (is_step ? step_error : ramp_error))
                return false;
        }
    }
    return true;
}

static bool beats_caches(const struct claim *claim)
{
    const double error = error_to_beat(claim, cache_margin);
    for (size_t i = 0; i < COUNT_OF(cache_lengths); i++) {
        if (fit_approach(&claim->stretch, 0, cache_lengths[i]).error < error)
            return false;
    }
    return true;
}

/* For how many points before this one the floor had already stood as high. */
static size_t stall_at(const struct claim *claim, size_t point)
{
    size_t first = claim->fit.onset;
    while (claim->stretch.lows[first] < claim->stretch.lows[point])
        first++;
    return point - first;
}

/* A floor that had climbed without a pause has stopped, even if a line still fits it best. */
static bool has_stopped(const struct claim *claim)
{
    const size_t last = claim->stretch.count - 1;
    const size_t stall = stall_at(claim, last);
    size_t usual_stall = 0;
    for (size_t i = (claim->fit.onset + last - stall) / 2; i < last - stall; i++)
        usual_stall = MAX(usual_stall, stall_at(claim, i));
    const double missed = claim->rise * (double)stall / (double)(last - claim->fit.onset);
    return usual_stall == 0 && stall >= 2 && missed > 3 * claim->usual_fall;
}

/* A cheap look that spares most bands the fitting. */
static bool ends_higher(const struct floor_line *line, size_t first)
{
    const size_t quarter = MAX((line->count - first) / 4, 1);
    double early = 0;
    for (size_t i = first; i < first + quarter; i++)
        early += line->lows[i] - line->lows[first];
    return floor_lowest(line, line->count - (quarter + 1) / 2, line->count) - line->lows[first] >
           early / (double)quarter;
}

/* Another: a ramp through the first half of the points already fits much better than any leak. */
static bool has_levelled(const struct stretch *stretch)
{
    const size_t last = stretch->count - 1;
    return last / 4 >= FEWEST_POINTS &&
           fit_ramp(stretch, 0, last / 2).error < fit_ramp(stretch, 0, last).error / 2;
}

/* Otherwise a short stretch could be the way up one more tooth. One high point is only a spike. */
static bool passes_earlier_highs(const struct floor_line *line, size_t first, double rise)
{
    for (size_t i = 1; i < first; i++) {
        if (MIN(line->lows[i - 1], line->lows[i]) > line->lows[line->count - 1] - rise / 2)
            return false;
    }
    return true;
}

static struct rise describe(const struct floor_line *line, size_t first, const struct claim *claim)
{
    size_t onset = first + claim->fit.onset;
    const double rate = floor_slope(line, onset);
    /* The leak may have been there during the warm-up, too. */
    while (claim->fit.onset == 0 && onset > 0 &&
           line->lows[onset - 1] <= claim->fit.base + 2 * sqrt(claim->variance) -
                                        rate * (line->times[first] - line->times[onset - 1]))
        onset--;
    return (struct rise){.rate = rate, .since = line->times[onset]};
}

static bool rises_steadily(const struct floor_line *line, double handicap, struct rise *found)
{
    for (size_t i = 0; i < COUNT_OF(warm_ups); i++) {
        const size_t first = (size_t)lround(warm_ups[i] * (double)line->count);
        if (line->count - first < (i == 0 ? FEWEST_POINTS : 2 * FEWEST_POINTS) ||
            line->times[first] >= line->times[line->count - 1])
            return false;
        if (!ends_higher(line, first))
            continue;
        struct claim claim;
        claim.usual_fall = line->usual_fall;
        claim.handicap = handicap + (i > 0 ? warm_up_handicap : 0);
        stretch_of(&claim.stretch, line, first);
        if (has_levelled(&claim.stretch))
            continue;
        fit_leak(&claim);
        if (claim.rise > 2 * line->usual_fall &&
            claim.stretch.spread > error_to_beat(&claim, 2 * firm_margin) &&
            (warm_ups[i] < 0.25 || passes_earlier_highs(line, first, claim.rise)) &&
            !has_stopped(&claim) && beats_caches(&claim) && beats_ramps(&claim)) {
            *found = describe(line, first, &claim);
            return found->rate > 0;
        }
    }
    return false;
}

/* The typical size of a change between neighbours in the later half, where noise is largest. */
static double usual_change(const struct floor_line *line)
{
    double changes[SKETCH_WINDOWS];
    size_t count = 0;
    for (size_t i = line->count / 2; i < line->count; i++)
        changes[count++] = fabs(line->lows[i] - line->lows[i - 1]);
    return quickselect_median(changes, count);
}

/* A leak that comes in steps may rest at the end, but not much longer than it has before. */
static bool rises_in_stairs(const struct floor_line *line, struct rise *found)
{
    const size_t last = line->count - 1;
    const double rise = line->lows[last] - floor_lowest(line, 0, last);
    if (rise < 10 * line->usual_fall)
        return false;
    const double least_jump = MAX(MAX(4.5 * usual_change(line), 2 * line->usual_fall), rise / 50);
    size_t stairs = 0;
    size_t jumps = 0;
    size_t first_jump = 0;
    size_t last_jump = 0;
    double climbed = 0;
    double longest_rest = 0;
    for (size_t i = 1; i <= last; i++) {
        const double change = line->lows[i] - line->lows[i - 1];
        if (change < -least_jump)
            return false;
        if (change <= least_jump)
            continue;
        climbed += change;
        jumps++;
        if (stairs > 0)
            longest_rest = MAX(longest_rest, line->times[i - 1] - line->times[last_jump]);
        stairs += stairs == 0 || i > last_jump + 1;
        first_jump = first_jump ? first_jump : i;
        last_jump = i;
    }
    const double span = line->times[last] - line->times[0];
    const double rest = line->times[last] - line->times[last_jump];
    const double later_rise = line->lows[last] - line->lows[(first_jump + last_jump) / 2];
    /* A few steps at odd times are separate events, such as constants being evaluated. */
    const bool is_habit = stairs >= FEWEST_STAIRS && longest_rest <= 0.35 * span;
    if (!is_habit || jumps > 2 * stairs || climbed < 0.6 * rise || later_rise < rise / 4 ||
        rest > MIN(1.25 * longest_rest + span / (double)last, 0.3 * span) ||
        line->times[last] - line->times[first_jump] < 0.3 * span)
        return false;

    size_t onset = first_jump - 1;
    while (onset > 0 && line->times[first_jump - 1] - line->times[onset - 1] <= longest_rest)
        onset--;
    *found = (struct rise){.rate = floor_slope(line, onset), .since = line->times[onset]};
    return found->rate > 0;
}

/* The squared distance of a point from the middle of its neighbours, on average. */
static double roughness(const struct floor_line *line)
{
    double sum = 0;
    for (size_t i = 1; i + 1 < line->count; i++) {
        const double span = line->times[i + 1] - line->times[i - 1];
        const double along = span > 0 ? (line->times[i] - line->times[i - 1]) / span : 0.5;
        const double bend =
            line->lows[i - 1] + along * (line->lows[i + 1] - line->lows[i - 1]) - line->lows[i];
        sum += bend * bend;
    }
    return sum / (double)(line->count - 2);
}

/* Sudden drops, without the sudden leaps that noise would bring as often. */
static bool has_teeth(const struct floor_line *line)
{
    double changes[SKETCH_WINDOWS];
    const size_t count = line->count - 1;
    for (size_t i = 0; i < count; i++)
        changes[i] = line->lows[i + 1] - line->lows[i];
    const double usual = quickselect_median(changes, count);
    double distances[SKETCH_WINDOWS];
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(changes[i] - usual);
    const double sudden = 2 * quickselect_median(distances, count);

    size_t drops = 0;
    size_t leaps = 0;
    for (size_t i = 0; i < count; i++) {
        drops += changes[i] < MIN(usual - sudden, -fabs(usual));
        leaps += changes[i] > usual + sudden;
    }
    return drops >= 2 * leaps + FEWEST_TEETH;
}

static bool blocks_rise(const struct floor_line *blocks, double start, double handicap,
                        struct rise *found)
{
    if (!rises_steadily(blocks, handicap, found))
        return false;
    if (found->since == blocks->times[0])
        found->since = start;
    return true;
}

/*
 * Blocks as long as a tooth give a much smoother line than the windows do. Where samples miss the
 * troughs, the blocks' means are smoother still; they count only if the troughs rise with them.
 */
static bool rises_under_teeth(const struct floor_line *line, struct rise *found)
{
    const bool is_toothed = has_teeth(line);
    const size_t fewest_blocks = is_toothed ? FEWEST_POINTS : FEWEST_BLOCKS;
    const double smooth = roughness(line) / (is_toothed ? 2 : 4);
    const double handicap = is_toothed ? teeth_handicap : 0;
    const double span = line->times[line->count - 1] - line->times[0];
    for (size_t size = 2; line->count / size >= fewest_blocks; size++) {
        struct floor_line blocks;
        floor_in_blocks(&blocks, line, size);
        if (!ends_higher(&blocks, 0))
            continue;
        const double trough_rate = floor_slope(&blocks, 0);
        if (trough_rate * span <= 2 * line->usual_fall)
            continue;
        if (roughness(&blocks) < smooth && blocks_rise(&blocks, line->times[0], handicap, found))
            return true;

        floor_averaged(&blocks, line, size);
        if (roughness(&blocks) * (double)size < 4 * smooth &&
            trough_rate > floor_slope(&blocks, 0) / 2 &&
            blocks_rise(&blocks, line->times[0], handicap, found))
            return true;
    }
    return false;
}

/* How far the mean of the last quarter is above the lowest mean of an earlier one. */
static double last_quarter_gain(const struct floor_line *line)
{
    struct floor_line quarters;
    floor_averaged(&quarters, line, line->count / 4);
    return quarters.lows[quarters.count - 1] - floor_lowest(&quarters, 0, quarters.count - 1);
}

bool rise_find(const struct floor_line *line, struct rise *found)
{
    const size_t late = line->count - line->count / 8 - 1;
    if (floor_lowest(line, late, line->count) <= floor_lowest(line, 0, late) ||
        last_quarter_gain(line) <= 1.3 * line->usual_fall)
        return false;
    return rises_steadily(line, 0, found) || rises_in_stairs(line, found) ||
           (line->usual_fall > 0 && rises_under_teeth(line, found)) || climb_find(line, found);
}

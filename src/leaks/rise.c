#include "leaks/rise.h"

#include <math.h>

#include "base/quickselect.h"
#include "leaks/climb.h"
#include "leaks/fit.h"

/* A rising line that has been fitted to a stretch. Harmless curves are measured against it. */
struct leak_fit {
    struct stretch stretch;
    struct fit fit;
    double rise;
    double freedom;      /* the points less the parameters */
    double variance;     /* of a point near the end */
    double extra_margin; /* is added to every margin */
};

/* A harmless curve whose error is below this explains the floor well enough. */
static double error_to_beat(const struct leak_fit *leak, double margin)
{
    return leak->fit.error +
           leak->variance * leak->freedom * expm1((margin + leak->extra_margin) / leak->freedom);
}

static void fit_leak(struct leak_fit *leak)
{
    const struct stretch *stretch = &leak->stretch;
    const size_t last = stretch->count - 1;
    const struct fit straight = fit_ramp(stretch, 0, last);
    struct fit best = straight;
    for (size_t onset = 1;
         onset + FIT_MIN_POINTS <= stretch->count && stretch->positions[onset] <= LATEST_ONSET;
         onset++) {
        const struct fit fit = fit_ramp(stretch, onset, last);
        best = fit.error < best.error ? fit : best;
    }
    const double least_error = best.error;
    if (least_error * (1 + ONSET_COST / (double)stretch->count) >= straight.error)
        best = straight;
    leak->fit = best;
    /* The harmless curves may choose their onset freely, so the leak may too. */
    leak->fit.error = least_error;
    leak->rise = best.scale * (1 - stretch->positions[best.onset]);
    leak->freedom = (double)stretch->count - (best.onset > 0 ? 3 : 2);

    /* Noise grows with a band, so the end, which decides, is noisier than the average. */
    const double top = fabs(best.base) + leak->rise;
    const double mean_square =
        stretch->mean * stretch->mean + stretch->spread / (double)stretch->count;
    leak->variance = best.error / leak->freedom * MAX(END_VARIANCE * top * top / mean_square, 1);
}

/* A ramp rises between any two points and then rests. A step is a very short ramp. */
static bool beats_ramps(const struct leak_fit *leak)
{
    const struct stretch *stretch = &leak->stretch;
    const double step_error = error_to_beat(leak, FIRM_MARGIN);
    const double length = leak->fit.onset > 0 ? 1 - stretch->positions[leak->fit.onset] : 1;
    for (size_t end = stretch->count - 1; end > 0; end--) {
        const double rest = (1 - stretch->positions[end]) / sqrt(length);
        const double ramp_error =
            error_to_beat(leak, FIRM_MARGIN * MIN((rest - EVEN_REST) / (LONG_REST - EVEN_REST), 1));
        const bool is_pause = rest < SHORT_REST;
        for (size_t onset = end; onset-- > 0;) {
            const bool is_step = onset + 1 == end ||
                                 stretch->positions[end] - stretch->positions[onset] < LONGEST_STEP;
            if (is_pause && !is_step)
                break;
            if (fit_ramp(stretch, onset, end).error < (is_step ? step_error : ramp_error))
                return false;
        }
    }
    return true;
}

static bool beats_caches(const struct leak_fit *leak)
{
    static const double lengths[] = CACHE_LENGTHS;
    const double error = error_to_beat(leak, CACHE_MARGIN);
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        if (fit_approach(&leak->stretch, lengths[i]).error < error)
            return false;
    }
    return true;
}

/* Whether the last eighth is above the first quarter. This spares most bands the fitting. */
static bool ends_higher(const struct floor_line *line, size_t first)
{
    const size_t quarter = MAX((line->count - first) / 4, 1);
    double early = 0;
    for (size_t i = first; i < first + quarter; i++)
        early += line->lows[i] - line->lows[first];
    return floor_lowest(line, line->count - (quarter + 1) / 2, line->count) - line->lows[first] >
           early / (double)quarter;
}

static bool rises_steadily(const struct floor_line *line, double extra_margin, struct rise *found)
{
    static const double warm_ups[] = WARM_UPS;
    for (size_t i = 0; i < COUNT_OF(warm_ups); i++) {
        const size_t first = (size_t)lround(warm_ups[i] * (double)line->count);
        if (line->count - first < (i == 0 ? FIT_MIN_POINTS : 2 * FIT_MIN_POINTS) ||
            line->times[first] >= line->times[line->count - 1])
            return false;
        if (!ends_higher(line, first))
            continue;
        struct leak_fit leak;
        leak.extra_margin = extra_margin + (i > 0 ? WARM_UP_EXTRA_MARGIN : 0);
        stretch_of(&leak.stretch, line, first);
        fit_leak(&leak);
        const double halfway = line->lows[line->count - 1] - leak.rise / 2;
        if (leak.stretch.spread > error_to_beat(&leak, LEVEL_MARGIN) &&
            (warm_ups[i] < LONG_WARM_UP || !floor_was_above(line, first, halfway)) &&
            beats_caches(&leak) && beats_ramps(&leak)) {
            *found = floor_rise_from(line, first + leak.fit.onset);
            return found->rate > 0;
        }
    }
    return false;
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

/* A sawtooth has sudden drops, without the sudden leaps that noise would bring as often. */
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
    const double sudden = SUDDEN_CHANGE * quickselect_median(distances, count);

    size_t drops = 0;
    size_t leaps = 0;
    for (size_t i = 0; i < count; i++) {
        drops += changes[i] < MIN(usual - sudden, -fabs(usual));
        leaps += changes[i] > usual + sudden;
    }
    return drops >= 2 * leaps + FEWEST_TEETH;
}

static bool blocks_rise(const struct floor_line *blocks, double start, double extra_margin,
                        struct rise *found)
{
    if (!rises_steadily(blocks, extra_margin, found))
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
    const size_t fewest_blocks = is_toothed ? FIT_MIN_POINTS : FEWEST_BLOCKS;
    const double smooth = roughness(line) / (is_toothed ? TOOTH_SMOOTHING : NOISE_SMOOTHING);
    const double extra_margin = is_toothed ? SAWTOOTH_EXTRA_MARGIN : 0;
    const double span = line->times[line->count - 1] - line->times[0];
    for (size_t size = 2; line->count / size >= fewest_blocks; size++) {
        struct floor_line blocks;
        floor_in_blocks(&blocks, line, size);
        if (!ends_higher(&blocks, 0))
            continue;
        const double trough_rate = floor_slope(&blocks, 0);
        if (trough_rate * span <= LEAST_TROUGH_GAIN * line->usual_fall)
            continue;
        if (roughness(&blocks) < smooth &&
            blocks_rise(&blocks, line->times[0], extra_margin, found))
            return true;

        floor_averaged(&blocks, line, size);
        if (roughness(&blocks) * (double)size < MEAN_SMOOTHING * smooth &&
            trough_rate > TROUGH_SHARE * floor_slope(&blocks, 0) &&
            blocks_rise(&blocks, line->times[0], extra_margin, found))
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
    return last_quarter_gain(line) > LEAST_QUARTER_GAIN * line->usual_fall &&
           (rises_steadily(line, 0, found) ||
            (line->usual_fall > 0 && rises_under_teeth(line, found)) || climb_find(line, found));
}

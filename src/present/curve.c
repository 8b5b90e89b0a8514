#include "present/curve.h"

#include <math.h>

#include "base/alloc.h"

/* A run starts with nothing and often ends so, which says nothing about its shape. */
static void find_bounds(struct curve *curve)
{
    const int margin = curve->length >= 5 ? 1 + curve->length / 16 : 0;
    curve->base = curve->values[margin];
    for (int at = 0; at < curve->length; at++) {
        curve->high = MAX(curve->high, curve->values[at]);
        if (at >= margin && at < curve->length - margin)
            curve->base = MIN(curve->base, curve->values[at]);
    }
}

/* Where no sample has a breakdown, a band is unknown, not zero. */
static size_t known_windows(const struct series *series, size_t band, struct window *windows)
{
    const size_t count = series_band_windows(series, band, windows);
    const size_t unattributed = series_unattributed_band(series);
    if (unattributed == NO_BAND || unattributed == band)
        return count;
    struct window unknown[SKETCH_WINDOWS];
    size_t kept = 0;
    series_band_windows(series, unattributed, unknown);
    for (size_t i = 0; i < count; i++) {
        if (unknown[i].low == 0)
            windows[kept++] = windows[i];
    }
    return kept;
}

static struct curve trace(const struct series *series, size_t band, int length, bool holds)
{
    struct window windows[SKETCH_WINDOWS];
    const size_t count = band == NO_BAND ? series_total_windows(series, windows)
                                         : known_windows(series, band, windows);
    struct curve curve = {.length = count > 0 ? CLAMP(length, 0, LONGEST_CURVE) : 0};
    size_t next = 0;
    for (int at = 0; at < curve.length; at++) {
        const double first = windows[0].end;
        const double time = first + (windows[count - 1].end - first) *
                                        (curve.length > 1 ? (double)at / (curve.length - 1) : 1);
        /* Between two windows it slopes, and a spike in one that it passes over still shows. */
        double passed = 0;
        for (; next + 1 < count && windows[next].end < time; next++)
            passed = MAX(passed, windows[next].high);
        const struct window *before = &windows[next > 0 ? next - 1 : 0];
        const double gap = windows[next].end - before->end;
        const double along = gap > 0 ? CLAMP((time - before->end) / gap, 0, 1) : 1;
        const double value = before->high + (holds ? floor(along + 1e-9) : along) *
                                                (windows[next].high - before->high);
        curve.values[at] = passed > 0 ? MAX(passed, value) : value;
    }
    find_bounds(&curve);
    return curve;
}

struct curve curve_of_band(const struct series *series, size_t band, int length)
{
    return trace(series, band, length, false);
}

struct curve curve_of_steps(const struct series *series, int length)
{
    return trace(series, NO_BAND, length, true);
}

struct curve curve_of_share(const struct series *series, int length)
{
    const struct history *history = &series->history;
    const double span = series->end - series->start;
    struct curve curve = {.length = span > 0 ? CLAMP(length, 0, LONGEST_CURVE) : 0};
    for (size_t i = 0; i < history->count && curve.length > 0; i++) {
        const double part = (history->slices[i].time - series->start) / span;
        if (part >= 0 && part <= 1)
            curve.values[MIN((int)(part * curve.length), curve.length - 1)] +=
                100 * series_value(series, history->slices[i].total) * curve.length / span;
    }
    for (int at = 0; at < curve.length; at++)
        curve.values[at] = MIN(curve.values[at], 100);
    find_bounds(&curve);
    return curve;
}

double curve_rise(const struct curve *curve, int at)
{
    /* Whatever doubles has the whole height. */
    const double span = MAX(curve->high - curve->base, curve->high / 2);
    return span > 0 ? CLAMP((curve->values[at] - curve->base) / span, 0, 1) : 0;
}

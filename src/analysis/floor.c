#include "analysis/floor.h"

#include <math.h>

struct ending ending_of(const struct series *series)
{
    const struct history *history = &series->history;
    struct ending ending = {.values = xcalloc(series->band_count, sizeof *ending.values)};
    size_t slice = history->count;
    while (slice > 0 && history->slices[slice - 1].time > series->end)
        slice--;
    for (size_t back = 0; back < ENDING_SAMPLES && slice > 0; back++) {
        const struct sample sample = history_sample(history, --slice);
        for (size_t i = 0; i < sample.count; i++) {
            const size_t band = series_band_of(series, sample.keys[i]);
            if (band != NO_BAND)
                ending.values[band][back] = series_value(series, sample.values[i]);
        }
    }
    return ending;
}

/*
 * Before it exits, a program lets go of what it has leaked, and its last sample or two may show
 * that. Returns how many windows hold such samples.
 */
static size_t windows_let_go(const struct floor_line *line, const struct sketch *sketch,
                             const double *last_values)
{
    const uint64_t in_last_window =
        sketch->open_samples > 0 ? sketch->open_samples : sketch_window_samples(sketch);
    for (size_t fallen = ENDING_SAMPLES - 1; fallen > 0; fallen--) {
        const size_t windows = fallen > in_last_window ? 2 : 1;
        const double fallen_below = 0.75 * line->lows[line->count - 1 - windows];
        if (fallen_below > 0 && last_values[0] < fallen_below &&
            last_values[fallen - 1] < fallen_below && last_values[fallen] >= fallen_below)
            return windows;
    }
    return 0;
}

void floor_of_band(struct floor_line *line, const struct series *series,
                   const struct ending *ending, size_t band)
{
    struct window windows[SKETCH_WINDOWS];
    line->count = series_band_windows(series, band, windows);
    for (size_t i = 0; i < line->count; i++) {
        line->times[i] = windows[i].start;
        line->lows[i] = windows[i].low;
    }
    const size_t let_go = windows_let_go(line, &series->sketch, ending->values[band]);
    line->count -= let_go;
    /* A window that is not full has had fewer chances of a low value, so it can only lower. */
    if (let_go == 0 && series->sketch.open_samples > 0) {
        line->count--;
        line->lows[line->count - 1] = MIN(line->lows[line->count - 1], line->lows[line->count]);
    }
}

void floor_in_blocks(struct floor_line *blocks, const struct floor_line *line, size_t size)
{
    blocks->count = line->count / size;
    for (size_t i = 0, first = line->count % size; i < blocks->count; i++, first += size) {
        size_t lowest = first;
        for (size_t j = first + 1; j < first + size; j++)
            lowest = line->lows[j] < line->lows[lowest] ? j : lowest;
        blocks->times[i] = line->times[lowest];
        blocks->lows[i] = line->lows[lowest];
    }
}

double floor_lowest(const struct floor_line *line, size_t from, size_t to)
{
    double lowest = INFINITY;
    for (size_t i = from; i < to; i++)
        lowest = MIN(lowest, line->lows[i]);
    return lowest;
}

void stretch_of(struct stretch *stretch, const struct floor_line *line, size_t first)
{
    const double span = line->times[line->count - 1] - line->times[0];
    stretch->count = line->count - first;
    stretch->times = line->times + first;
    stretch->lows = line->lows + first;
    stretch->mean = stretch->spread = 0;
    for (size_t i = 0; i < stretch->count; i++)
        stretch->mean += stretch->lows[i];
    stretch->mean /= (double)stretch->count;

    struct floor_sums sums = stretch->before[0] = (struct floor_sums){0};
    for (size_t i = 0; i < stretch->count; i++) {
        const double x = stretch->positions[i] = (stretch->times[i] - line->times[0]) / span;
        const double y = stretch->lows[i] - stretch->mean;
        sums = (struct floor_sums){sums.x + x, sums.xx + x * x, sums.y + y, sums.xy + x * y};
        stretch->before[i + 1] = sums;
        stretch->spread += y * y;
    }
}

/* From the sums of a curve's heights, of their squares, and of their products with the lows. */
static struct fit solve(const struct stretch *stretch, size_t onset, double sum, double squares,
                        double products)
{
    const double mean = sum / (double)stretch->count;
    const double spread = squares - sum * mean;
    const double scale = spread > 1e-12 && products > 0 ? products / spread : 0;
    return (struct fit){onset, stretch->mean - scale * mean, scale,
                        MAX(stretch->spread - scale * products, 0)};
}

struct fit fit_ramp(const struct stretch *stretch, size_t onset, size_t end)
{
    const struct floor_sums *from = &stretch->before[onset];
    const struct floor_sums *to = &stretch->before[end];
    const double start = stretch->positions[onset];
    const double top = stretch->positions[end] - start;
    const double rising = (double)(end - onset);
    const double resting = (double)(stretch->count - end);
    const double x = to->x - from->x;
    return solve(stretch, onset, x - rising * start + resting * top,
                 to->xx - from->xx - 2 * start * x + rising * start * start + resting * top * top,
                 to->xy - from->xy - start * (to->y - from->y) - top * to->y);
}

/* `length` is zero for a parabola. */
static struct fit fit_curve(const struct stretch *stretch, size_t onset, double length)
{
    double sum = 0;
    double squares = 0;
    double products = 0;
    for (size_t i = onset + 1; i < stretch->count; i++) {
        const double distance = stretch->positions[i] - stretch->positions[onset];
        const double height = length > 0 ? 1 - exp(-distance / length) : distance * distance;
        sum += height;
        squares += height * height;
        products += height * (stretch->lows[i] - stretch->mean);
    }
    return solve(stretch, onset, sum, squares, products);
}

struct fit fit_parabola(const struct stretch *stretch, size_t onset)
{
    return fit_curve(stretch, onset, 0);
}

struct fit fit_approach(const struct stretch *stretch, size_t onset, double length)
{
    return fit_curve(stretch, onset, length);
}

double floor_slope(const struct floor_line *line, size_t first)
{
    const double count = (double)(line->count - first);
    struct floor_sums sums = {0};
    for (size_t i = first; i < line->count; i++) {
        const double x = line->times[i] - line->times[first];
        const double y = line->lows[i] - line->lows[first];
        sums = (struct floor_sums){sums.x + x, sums.xx + x * x, sums.y + y, sums.xy + x * y};
    }
    const double spread = sums.xx - sums.x * sums.x / count;
    return spread > 0 ? (sums.xy - sums.x * sums.y / count) / spread : 0;
}

void floor_averaged(struct floor_line *blocks, const struct floor_line *line, size_t size)
{
    blocks->count = line->count / size;
    for (size_t i = 0, first = line->count % size; i < blocks->count; i++, first += size) {
        blocks->times[i] = blocks->lows[i] = 0;
        for (size_t j = first; j < first + size; j++) {
            blocks->times[i] += line->times[j];
            blocks->lows[i] += line->lows[j];
        }
        blocks->times[i] /= (double)size;
        blocks->lows[i] /= (double)size;
    }
}

#include "analysis/floor.h"

#include <math.h>

/*
 * Before it exits, a program lets go of what it has leaked, and its last sample may show that.
 * Whether only that sample is low is known where it is a window of its own or leaves the band out.
 */
static bool ends_by_letting_go(const struct floor_line *line, const struct series *series,
                               size_t band)
{
    const bool only_last_is_low = series->sketch.doublings == 0 || series->band_count == 1 ||
                                  series->bands[band].last_step + 1 == series->last_sample_step;
    return only_last_is_low &&
           series_value(series, series_band_last(series, band)) < line->lows[line->count - 2] / 4;
}

void floor_of_band(struct floor_line *line, const struct series *series, size_t band)
{
    struct window windows[SKETCH_WINDOWS];
    line->count = series_band_windows(series, band, windows);
    for (size_t i = 0; i < line->count; i++) {
        line->times[i] = windows[i].start;
        line->lows[i] = windows[i].low;
    }
    const size_t last = line->count - 1;
    const bool has_let_go = ends_by_letting_go(line, series, band);
    /* A window that is not full has had fewer chances of a low value, so it can only lower. */
    const bool is_open = series->sketch.open_samples > 0;
    if (is_open && !has_let_go)
        line->lows[last - 1] = MIN(line->lows[last - 1], line->lows[last]);
    line->count -= is_open || has_let_go;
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
            blocks->times[i] += line->times[j] / (double)size;
            blocks->lows[i] += line->lows[j] / (double)size;
        }
    }
}

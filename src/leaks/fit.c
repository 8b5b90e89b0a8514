#include "leaks/fit.h"

#include <math.h>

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

struct fit fit_approach(const struct stretch *stretch, double length)
{
    double sum = 0;
    double squares = 0;
    double products = 0;
    for (size_t i = 1; i < stretch->count; i++) {
        const double height = 1 - exp((stretch->positions[0] - stretch->positions[i]) / length);
        sum += height;
        squares += height * height;
        products += height * (stretch->lows[i] - stretch->mean);
    }
    return solve(stretch, 0, sum, squares, products);
}

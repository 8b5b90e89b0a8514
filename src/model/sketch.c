#include "model/sketch.h"

#include <stdlib.h>

#include "base/alloc.h"

static struct sketch_window joined(struct sketch_window early, struct sketch_window late,
                                   const float *zeros)
{
    for (size_t band = 0; band < late.band_count; band++) {
        const struct sketch_cell before = band < early.band_count
                                              ? early.cells[band]
                                              : (struct sketch_cell){zeros[band], zeros[band]};
        late.cells[band].low = MIN(late.cells[band].low, before.low);
        late.cells[band].high = MAX(late.cells[band].high, before.high);
    }
    late.start = early.start;
    late.lowest_total = MIN(late.lowest_total, early.lowest_total);
    late.highest_total = MAX(late.highest_total, early.highest_total);
    free(early.cells);
    return late;
}

void sketch_add_sample(struct sketch *sketch, double time, double total)
{
    if (sketch->open_samples++ == 0) {
        sketch->open_start = time;
        sketch->open_lowest_total = sketch->open_highest_total = total;
    }
    sketch->open_lowest_total = MIN(sketch->open_lowest_total, total);
    sketch->open_highest_total = MAX(sketch->open_highest_total, total);
}

void sketch_add_window(struct sketch *sketch, struct sketch_window window, const float *zeros)
{
    sketch->windows[sketch->count++] = window;
    sketch->open_samples = 0;
    if (sketch->count < SKETCH_WINDOWS)
        return;
    sketch->count /= 2;
    sketch->doublings++;
    for (size_t i = 0; i < sketch->count; i++)
        sketch->windows[i] = joined(sketch->windows[2 * i], sketch->windows[2 * i + 1], zeros);
}

void sketch_scale(struct sketch *sketch, double factor)
{
    sketch->open_lowest_total *= factor;
    sketch->open_highest_total *= factor;
    for (size_t i = 0; i < sketch->count; i++) {
        sketch->windows[i].lowest_total *= factor;
        sketch->windows[i].highest_total *= factor;
        for (size_t band = 0; band < sketch->windows[i].band_count; band++) {
            sketch->windows[i].cells[band].low *= (float)factor;
            sketch->windows[i].cells[band].high *= (float)factor;
        }
    }
}

void sketch_free(struct sketch *sketch)
{
    for (size_t i = 0; i < sketch->count; i++)
        free(sketch->windows[i].cells);
}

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
    free(early.cells);
    return late;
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
    for (size_t i = 0; i < sketch->count; i++) {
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

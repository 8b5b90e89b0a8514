/*
 * The lowest and highest value of every band, however small, in a few dozen windows of equally many
 * samples. When the windows run out, neighbours join. The leak finder and the sparklines read it.
 */
#ifndef HEAPTOP_MODEL_SKETCH_H
#define HEAPTOP_MODEL_SKETCH_H

#include <stddef.h>
#include <stdint.h>

enum { SKETCH_WINDOWS = 48 };

/* Relative to the band's first value, so that a float resolves a small rise on a large base. */
struct sketch_cell {
    float low;
    float high;
};

struct sketch_window {
    double start;
    double end;
    double lowest_total; /* in the series' digits */
    double highest_total;
    struct sketch_cell *cells; /* by band */
    size_t band_count;         /* later bands were zero throughout */
};

struct sketch {
    struct sketch_window windows[SKETCH_WINDOWS];
    size_t count;
    unsigned doublings;
    uint64_t open_samples;
    double open_start;
    double open_lowest_total;
    double open_highest_total;
};

static inline uint64_t sketch_window_samples(const struct sketch *sketch)
{
    return UINT64_C(1) << sketch->doublings;
}

/* Counts a sample into the open window. Its bands are the caller's to follow. */
void sketch_add_sample(struct sketch *sketch, double time, double total);
/* Takes the cells over. `zeros` gives, by band, what stands for a value of zero. */
void sketch_add_window(struct sketch *sketch, struct sketch_window window, const float *zeros);
void sketch_scale(struct sketch *sketch, double factor);
void sketch_free(struct sketch *sketch);

#endif

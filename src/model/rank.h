/* The order of bands. */
#ifndef HEAPTOP_MODEL_RANK_H
#define HEAPTOP_MODEL_RANK_H

#include "model/series.h"

enum band_order {
    SORT_SIZE,
    SORT_PEAK,
    SORT_LAST,
    SORT_GROWTH,
    SORT_STDDEV,
    SORT_NAME,
    SORT_KINDS
};

extern const char *const band_order_names[SORT_KINDS];

/* Higher comes first. By name, it is the size. */
double rank_score(const struct series *series, size_t band, enum band_order order);
/*
 * The first `most` of the bands that `eligible` marks (all, if it is NULL), in an array that the
 * caller frees. By name, they are still the largest ones.
 */
size_t *rank_bands(const struct series *series, enum band_order order, const bool *eligible,
                   size_t most, size_t *count);

#endif

/* Sorts bands that grow into one finding for each cause. */
#ifndef HEAPTOP_LEAKS_CAUSES_H
#define HEAPTOP_LEAKS_CAUSES_H

#include "leaks/growth.h"

/*
 * The growths, at most MAX_GROWING_BANDS, come largest first. Fills in as many of `found` as it
 * returns, at most `count`: their columns, bands and growth.
 */
size_t causes_find(const struct evidence *evidence, const struct band_growth *growths, size_t count,
                   struct finding *found);

#endif

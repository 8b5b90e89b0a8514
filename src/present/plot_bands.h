/* Which bands get a layer of their own: those that are thick enough to be followed. */
#ifndef HEAPTOP_PRESENT_PLOT_BANDS_H
#define HEAPTOP_PRESENT_PLOT_BANDS_H

#include "present/plot.h"

/*
 * The band of the samples that have no breakdown, if the graph is to split those like their
 * neighbours; or NO_BAND. Drawn as it is, it would leave the real bands as upright stripes.
 */
size_t plot_estimated_band(struct query *query);
/* Of the main series, from the top of the stack down. The caller frees them. */
size_t *plot_bands(struct query *query, struct plot_limits limits, size_t *count);

#endif

/* The legend: colour, name, value at the cursor, share and peak, in the order of the stack. */
#ifndef HEAPTOP_CELLS_LEGEND_H
#define HEAPTOP_CELLS_LEGEND_H

#include "cells/targets.h"
#include "query/plot.h"

struct legend {
    struct box box;
    int columns;
    name_id focus;
    struct targets *targets; /* gets one for each band */
};

/* The width that the legend would like with one entry to a line. */
int legend_width(const struct plot *plot);
/* How many entries fit side by side. */
int legend_columns(const struct plot *plot, int width, int rows);
void draw_legend(struct grid *grid, struct query *query, const struct plot *plot,
                 struct legend legend);

#endif

/* The legend: what is drawn, in the order of the stack, with its figures. */
#ifndef HEAPTOP_PRESENT_CELLS_LEGEND_H
#define HEAPTOP_PRESENT_CELLS_LEGEND_H

#include "present/cells/hit_boxes.h"
#include "present/plot.h"

enum { NARROWEST_LEGEND_COLUMN = 36 };

struct legend {
    struct box box; /* with a row for the heading, if it has more rows than entries need */
    int columns;
    name_id focus;
    struct hit_boxes *hit_boxes; /* gets one for each band */
};

void draw_legend(struct grid *grid, struct query *query, const struct plot *plot,
                 struct legend legend);

#endif

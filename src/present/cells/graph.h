/* The graph over time: its panels, with their captions and axes, and the cursor. */
#ifndef HEAPTOP_PRESENT_CELLS_GRAPH_H
#define HEAPTOP_PRESENT_CELLS_GRAPH_H

#include "present/cells/grid.h"
#include "present/cells/strata.h"

enum { SMALLEST_PANEL = 3 };

/* A graph as it was drawn. */
struct graph {
    struct plot plot;
    struct box plot_box; /* all its panels */
    struct box first_panel_box;
    struct strata strata; /* of the first panel */
};

/* For plot_choose, if the graph is to be that tall. */
struct plot_limits graph_limits(const struct style *style, int height, size_t entries);
/* Draws the plot that has been chosen, from the grid's top left. False if there is no room. */
bool draw_graph(struct grid *grid, struct query *query, struct graph *graph);
/* The band that is drawn at a cell of the grid, or NO_NAME. */
name_id graph_band_at(const struct graph *graph, int x, int y);
void graph_free(struct graph *graph);

#endif

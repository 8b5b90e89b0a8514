/* The graph over time: its layout, axes, markers and cursor. */
#ifndef HEAPTOP_CELLS_GRAPH_H
#define HEAPTOP_CELLS_GRAPH_H

#include "cells/targets.h"
#include "query/plot.h"

/* A graph as it was drawn. The owner frees the plot. */
struct graph {
    struct plot plot;
    struct box plot_box; /* all its panels */
    struct box first_panel_box;
};

/* Fills the grid. The legend's entries are added to the targets. */
struct graph draw_graph(struct grid *grid, struct query *query, name_id focus,
                        struct targets *targets);

#endif

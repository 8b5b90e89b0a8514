/*
 * The graph with its legend and a band's detail. As room runs out, the curves of the meters and
 * the list of findings go first, then the sidebar moves under the graph, and then the detail goes.
 */
#ifndef HEAPTOP_PRESENT_CELLS_DASHBOARD_H
#define HEAPTOP_PRESENT_CELLS_DASHBOARD_H

#include "present/cells/graph.h"
#include "present/cells/hit_boxes.h"

struct dashboard {
    /* Set these. */
    name_id focus;
    struct hit_boxes
        *hit_boxes;  /* gets the legend's entries; NULL for no legend, where a table is one */
    bool omits_text; /* since the findings are told in full beside it */

    struct graph graph; /* as it was drawn */
    bool shows_detail;
};

/* Fills the grid. The caller frees the graph. */
void draw_dashboard(struct grid *grid, struct query *query, struct dashboard *dashboard);

#endif

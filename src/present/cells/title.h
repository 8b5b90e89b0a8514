/* The top of a page: what is shown and its state, then its figures and its meters. */
#ifndef HEAPTOP_PRESENT_CELLS_TITLE_H
#define HEAPTOP_PRESENT_CELLS_TITLE_H

#include "present/cells/grid.h"
#include "query/query.h"

/* The width at which the title is recognisable, with its state whole. */
int title_width(const struct style *style, struct query *query);
/* In the grid's first row. The figures join it if they have no row of their own. */
void draw_title(struct grid *grid, struct query *query, bool has_figures);
/* How many rows the figures and the meters get on that page; zero if there are no meters. */
int meter_rows(struct query *query, struct box page);
/* Fills the grid. */
void draw_meters(struct grid *grid, struct query *query);

#endif

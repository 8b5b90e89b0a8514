/* The detail of one band: its whole name, figures, source line, holders, meaning and curve. */
#ifndef HEAPTOP_PRESENT_CELLS_DETAIL_H
#define HEAPTOP_PRESENT_CELLS_DETAIL_H

#include "present/cells/grid.h"
#include "query/query.h"

/* With this many rows more than its text takes, nothing is left out. */
enum { LOWEST_WHOLE_DETAIL = 8 };

/* Fills the grid. What there is no room for is left out whole, the least important first. */
void draw_detail(struct grid *grid, struct query *query, name_id band);
/* Only its curve. */
void draw_band_alone(struct grid *grid, struct query *query, name_id band);
/* Drops steps from the start of an owner's path until it fits the box as a paragraph. */
void fit_path(struct buffer *path, struct box box, const struct style *style);
/* The rows in which all of its text fits. */
int detail_text_rows(const struct style *style, struct query *query, name_id band, int width);

#endif

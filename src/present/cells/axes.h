/* What stands around and behind a graph: its scales, its grid and its markers. */
#ifndef HEAPTOP_PRESENT_CELLS_AXES_H
#define HEAPTOP_PRESENT_CELLS_AXES_H

#include "present/cells/grid.h"
#include "present/plot.h"

enum { TIME_AXIS_ROWS = 2 };

/* `box` is that of the areas. The labels go to its left, and the time axis below it. */
void draw_value_axis(struct grid *grid, struct box box, const struct axis *axis);
/* Only where nothing else has been drawn. */
void draw_grid_lines(struct grid *grid, struct box box, const struct axis *axis);
void draw_time_axis(struct grid *grid, struct box box, const struct query *query,
                    const struct plot *plot);
void draw_markers(struct grid *grid, struct box box, const struct query *query,
                  const struct plot *plot);

#endif

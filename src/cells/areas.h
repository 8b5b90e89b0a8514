/* Stacked areas in eighth blocks, and lines in braille dots. */
#ifndef HEAPTOP_CELLS_AREAS_H
#define HEAPTOP_CELLS_AREAS_H

#include "cells/grid.h"
#include "query/plot.h"

void draw_areas(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view);
void draw_lines(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view);
/* The layer that is drawn at a row of the box, counted from its top; or layer_count. */
size_t areas_layer_at(const struct panel *panel, const struct view *view, struct box box, int x,
                      int row);
void draw_swatch(struct grid *grid, int x, int y, int slot, bool is_line);

#endif

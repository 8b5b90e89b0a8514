/* Lines in braille dots, and the swatch by which a legend shows a line or an area. */
#ifndef HEAPTOP_PRESENT_CELLS_LINES_H
#define HEAPTOP_PRESENT_CELLS_LINES_H

#include "present/cells/grid.h"
#include "present/plot.h"

enum { DOT_ROWS = 4, DOT_COLUMNS = 2, BRAILLE = 0x2800 };

void draw_lines(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view);
void draw_swatch(struct grid *grid, int x, int y, int slot, bool is_line);

#endif

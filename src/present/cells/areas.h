/* Stacked areas in eighth blocks, with the names of the thick ones written on them. */
#ifndef HEAPTOP_PRESENT_CELLS_AREAS_H
#define HEAPTOP_PRESENT_CELLS_AREAS_H

#include "present/cells/grid.h"
#include "present/cells/strata.h"

void draw_areas(struct grid *grid, struct box box, const struct panel *panel,
                const struct strata *strata);
/* Only in the cells that nothing else has taken. */
void draw_hazes(struct grid *grid, struct box box, const struct panel *panel);
void draw_area_names(struct grid *grid, struct box box, const struct panel *panel,
                     const struct strata *strata);

#endif

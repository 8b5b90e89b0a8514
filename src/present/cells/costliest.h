/* The frames that cost most by themselves, and beside them those that do with their callees. */
#ifndef HEAPTOP_PRESENT_CELLS_COSTLIEST_H
#define HEAPTOP_PRESENT_CELLS_COSTLIEST_H

#include "present/cells/grid.h"
#include "present/flame_key.h"

void draw_costliest(struct grid *grid, struct box box, const struct flame *flame,
                    const struct flame_key *key);

#endif

/* The frames that cost most by themselves, and beside them those that do with their callees. */
#ifndef HEAPTOP_CELLS_COSTLIEST_H
#define HEAPTOP_CELLS_COSTLIEST_H

#include "cells/grid.h"
#include "query/flame_key.h"

void draw_costliest(struct grid *grid, struct box box, const struct flame *flame,
                    const struct flame_key *key);

#endif

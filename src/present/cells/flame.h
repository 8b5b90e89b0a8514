/* The flame graph, with its root at the top, and under it its key and the costliest frames. */
#ifndef HEAPTOP_PRESENT_CELLS_FLAME_H
#define HEAPTOP_PRESENT_CELLS_FLAME_H

#include "present/cells/hit_boxes.h"
#include "present/flame.h"

/*
 * Fills the grid, and scrolls to `focus`: a node under the flame's top, or NO_PATH for none. The
 * frames are added to the hit boxes. Returns how many rows of frames fit.
 */
int draw_flame(struct grid *grid, const struct flame *flame, uint32_t focus, size_t *scroll,
               struct hit_boxes *hit_boxes);

#endif

/* The lines of an outline of owners, each with its figures. */
#ifndef HEAPTOP_PRESENT_CELLS_OWNER_LIST_H
#define HEAPTOP_PRESENT_CELLS_OWNER_LIST_H

#include "present/cells/hit_boxes.h"
#include "present/owner_outline.h"

/* Fills the grid, and scrolls to the focus. Each line in sight gets a hit box with its row. */
void draw_owner_list(struct grid *grid, struct query *query, const struct owner_outline *outline,
                     size_t *scroll, struct hit_boxes *hit_boxes);

#endif

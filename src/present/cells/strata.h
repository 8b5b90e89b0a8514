/*
 * A panel's stack fitted to cells. A cell has two colours, or one texture, so boundaries are moved
 * by up to a cell until every layer shows. The top of the stack stays exact.
 */
#ifndef HEAPTOP_PRESENT_CELLS_STRATA_H
#define HEAPTOP_PRESENT_CELLS_STRATA_H

#include "present/plot.h"

enum { EIGHTHS = 8 };
/* Stands for several layers that are each too thin at that x. */
enum { THIN_LAYERS = NOT_DRAWN - 1 };

struct stratum {
    uint16_t layer;
    int top; /* in eighths of a cell above the axis */
};

struct strata {
    int width;
    size_t depth;          /* the room for each x */
    struct stratum *items; /* for each x, from the bottom up */
    size_t *counts;        /* by x */
};

struct strata strata_new(const struct panel *panel, const struct view *view, int width, int rows,
                         bool splits_cells);
void strata_free(struct strata *strata);
/* The layer at that height in eighths, or NOT_DRAWN above the stack. */
size_t strata_layer_at(const struct strata *strata, int x, int height);

static inline struct stratum *strata_at(const struct strata *strata, int x)
{
    return &strata->items[(size_t)x * strata->depth];
}

#endif

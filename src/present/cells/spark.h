/* A curve in one row, or in a small box. */
#ifndef HEAPTOP_PRESENT_CELLS_SPARK_H
#define HEAPTOP_PRESENT_CELLS_SPARK_H

#include "present/cells/grid.h"
#include "present/curve.h"

/* Shows how it rises above its base, so that what lies still is a flat line. */
void draw_sparkline(struct grid *grid, int x, int y, const struct curve *curve, struct pen pen);
/* Fills that part of the box's first row, to an eighth of a cell. */
void draw_bar(struct grid *grid, struct box box, double part, struct pen pen);
/* In dots, two values to a cell, from zero to its highest. */
void draw_curve(struct grid *grid, struct box box, const struct curve *curve, rgb colour);

#endif

/* The top line: what is shown, its state and its main figures. */
#ifndef HEAPTOP_CELLS_TITLE_H
#define HEAPTOP_CELLS_TITLE_H

#include "cells/grid.h"
#include "query/query.h"

void draw_title(struct grid *grid, struct query *query);

#endif

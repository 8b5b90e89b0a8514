/* The keys that do something in the view at hand, in groups. */
#ifndef HEAPTOP_UI_HELP_H
#define HEAPTOP_UI_HELP_H

#include "ui/viewer.h"

/* Fills the grid from its row `*scroll`, which it keeps in range. False if some rows are left. */
bool draw_help(struct viewer *viewer, struct grid *grid, size_t *scroll);

#endif

/* The tabs of the views, at the right of the top row. */
#ifndef HEAPTOP_UI_TABS_H
#define HEAPTOP_UI_TABS_H

#include "ui/viewer.h"

/* As fully as `room` cells allow, and notes where they are. Returns the x at which they start. */
int draw_tabs(struct viewer *viewer, struct grid *grid, int room);

#endif

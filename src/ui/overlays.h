/* What covers the pane for a while: help, details, and the list of columns. */
#ifndef HEAPTOP_UI_OVERLAYS_H
#define HEAPTOP_UI_OVERLAYS_H

#include "ui/viewer.h"

/* Does nothing unless the dialog is one of them. */
void overlay_draw(struct viewer *viewer, struct grid *grid);

#endif

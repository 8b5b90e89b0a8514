/* Puts the screen together: title, pane, status line and key hints. */
#ifndef HEAPTOP_UI_SCREEN_H
#define HEAPTOP_UI_SCREEN_H

#include "ui/viewer.h"

/* Afterwards viewer->query.is_working says whether another frame would show more. */
void viewer_draw(struct viewer *viewer, struct grid *grid);

#endif

/* What the screen says before a profile has come, with advice for the producer if that is known. */
#ifndef HEAPTOP_UI_WAITING_H
#define HEAPTOP_UI_WAITING_H

#include "ui/viewer.h"

void draw_waiting(const struct tab *tab, struct grid *grid);

#endif

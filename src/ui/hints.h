/* The bottom row: the keys that are most use just now. */
#ifndef HEAPTOP_UI_HINTS_H
#define HEAPTOP_UI_HINTS_H

#include "ui/viewer.h"

void draw_hint_line(struct viewer *viewer, struct grid *grid, int x);
/* Appends the action's first key, an arrow as an arrow; after a slash if there is one before it. */
void hint_add_key(const struct viewer *viewer, enum action_id action, struct buffer *text);

#endif

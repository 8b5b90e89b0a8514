/* What the user does, and where it is sent: to a dialog, a command or the pane. */
#ifndef HEAPTOP_UI_INPUT_H
#define HEAPTOP_UI_INPUT_H

#include "ui/viewer.h"

struct input_event {
    key_code key; /* PRESS_NONE for the mouse */
    struct pointer_event pointer;
};

/* Acts on what was last drawn, so draw between two events. */
void viewer_take(struct viewer *viewer, const struct input_event *event);
/* Ctrl-C: asks like `q` where quitting would end a program; the second time it does not. */
void viewer_interrupt(struct viewer *viewer);

#endif

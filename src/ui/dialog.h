/* Questions and text entry on the bottom line, and the keys of the overlays. */
#ifndef HEAPTOP_UI_DIALOG_H
#define HEAPTOP_UI_DIALOG_H

#include "ui/viewer.h"

void dialog_take_key(struct viewer *viewer, key_code key);
/* The bottom line's question, if the dialog is one. */
bool dialog_prompt(const struct viewer *viewer, int width, struct buffer *text);

#endif

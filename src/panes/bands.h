/* What the panes that list bands do to the one that has the focus. */
#ifndef HEAPTOP_PANES_BANDS_H
#define HEAPTOP_PANES_BANDS_H

#include "panes/pane.h"

/* These three return false, having said why, unless a real band has the focus or can be given it.
 */
bool bands_select(struct pane *pane, struct controls controls);
bool bands_hide(struct pane *pane, struct controls controls);
bool bands_show_alone(struct pane *pane, struct controls controls);
void bands_next_order(struct controls controls);

#endif

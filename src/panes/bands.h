/* What the panes that list bands do to the one that has the focus. */
#ifndef HEAPTOP_PANES_BANDS_H
#define HEAPTOP_PANES_BANDS_H

#include "panes/pane.h"

/* These three return false, having said why, unless a real band has the focus or can be given it.
 */
bool bands_select(struct pane *pane, struct controls controls);
bool bands_hide(struct pane *pane, struct controls controls);
bool bands_show_alone(struct pane *pane, struct controls controls);
/* What those actions, sorting and the keys for matches do, unless the pane knows better. */
bool bands_act(struct pane *pane, struct controls controls, enum action_id action, int by);

#endif

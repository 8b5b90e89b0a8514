/* What the commands need to know of the findings that are on the screen. */
#ifndef HEAPTOP_PANES_FINDINGS_H
#define HEAPTOP_PANES_FINDINGS_H

#include "panes/pane.h"

/*
 * The one that a key means in any pane: that with the focus, or with the band that has it, or else
 * the first with a line. NULL if there is none.
 */
const struct finding *findings_focused(const struct pane *pane, struct query *query);

#endif

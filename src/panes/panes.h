/* The kinds of pane, and which of them a view means. */
#ifndef HEAPTOP_PANES_PANES_H
#define HEAPTOP_PANES_PANES_H

#include "panes/pane.h"
#include "present/picture/picture.h"

enum { PANE_KINDS = 9 };

extern const struct pane_ops *const pane_kinds[PANE_KINDS];

/* Lists those that have a tab, in their order, and returns how many there are. */
size_t panes_with_tabs(const struct query *query, const struct pane_ops *tabs[PANE_KINDS]);

/* The one for a view that asks for none. */
const struct pane_ops *panes_default(const struct query *query);
/* The one that the view asks for if it is available, or else the default. */
const struct pane_ops *panes_chosen(const struct query *query);

/* For both of these, `shown` is the pane on the screen, or NULL for a new one of the chosen kind.
 */

/* A pane that has no picture of its own gives the default pane's. */
struct picture panes_picture(struct query *query, const struct theme *theme,
                             const struct pane *shown);
/* The title, the pane and the remarks: a whole page without keys. */
void panes_draw_page(struct grid *grid, struct query *query, struct pane *shown);

#endif

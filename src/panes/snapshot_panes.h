/* What the panes of owners and of threads share. */
#ifndef HEAPTOP_PANES_SNAPSHOT_PANES_H
#define HEAPTOP_PANES_SNAPSHOT_PANES_H

#include "panes/pane.h"

/*
 * Says so if the range has no snapshot, or the snapshot a flaw. Returns the rest of the grid, which
 * is empty if there is nothing to draw.
 */
struct grid snapshot_pane_begin(const struct snapshot *snapshot, struct grid *grid);

#endif

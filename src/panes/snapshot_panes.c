#include "panes/snapshot_panes.h"

#include "present/owner_notes.h"
#include "present/snapshot_text.h"

enum { FLAWS_FROM = 4 /* rows */ };

struct grid snapshot_pane_begin(const struct snapshot *snapshot, struct grid *grid)
{
    struct box box = grid_box(grid);
    struct buffer flaws = {0};
    if (!snapshot) {
        grid_message(grid, NO_SNAPSHOT_HERE, ROLE_FAINT);
        box.height = 0;
    } else if (snapshot_describe_flaws(snapshot, &flaws) && grid->height >= FLAWS_FROM) {
        grid_say(grid, 1, box.y++, buffer_text(&flaws),
                 snapshot->unread > 0 ? ROLE_WARNING : ROLE_FAINT);
    }
    buffer_free(&flaws);
    return grid_window(grid, box);
}

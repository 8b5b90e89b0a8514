#include "panes/snapshot_panes.h"

#include "present/owner_notes.h"
#include "present/snapshot_text.h"

enum { FLAWS_FROM = 4 /* rows */ };

struct grid snapshot_pane_begin(struct query *query, struct grid *grid)
{
    const struct snapshot *snapshot = query_snapshot(query);
    struct box box = grid_box(grid);
    struct buffer flaws = {0};
    if (!snapshot) {
        grid_message(grid, "There is no snapshot in this range of time.", ROLE_FAINT);
        box.height = 0;
    } else if (snapshot_describe_flaws(snapshot, &flaws) && grid->height >= FLAWS_FROM) {
        grid_say(grid, 1, box.y++, buffer_text(&flaws),
                 snapshot->unread > 0 ? ROLE_WARNING : ROLE_FAINT);
    }
    buffer_free(&flaws);
    return grid_window(grid, box);
}

void draw_quote(struct grid *grid, int x, int y, struct query *query, struct source_place place)
{
    struct buffer text = {0};
    place_write(place, grid->width / 2, &text);
    if (text.length > 0)
        grid_text(grid, grid_say(grid, x, y, buffer_text(&text), ROLE_ACCENT) + 2, y, grid->width,
                  str_trim(buffer_str(&query_quote(query, &place)->text)),
                  style_pen(grid->style, ROLE_STRONG));
    buffer_free(&text);
}

name_id band_of_owner(const struct query *query, name_id owner)
{
    return owner == NO_TEXT
               ? NO_NAME
               : names_find(&query->run->names, owner_paths_text(query_paths(query), owner));
}

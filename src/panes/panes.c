#include "panes/panes.h"

#include "present/cells/account.h"
#include "present/cells/title.h"
#include "present/remarks.h"

enum { MOST_REMARK_ROWS = 4 };

const struct pane_ops *const pane_kinds[PANE_KINDS] = {
    &graph_pane,  &band_table_pane, &frame_table_pane, &flame_pane,  &changes_pane,
    &owners_pane, &threads_pane,    &findings_pane,    &output_pane,
};

const struct pane_ops *panes_default(const struct query *query)
{
    return query_is_tree(query) ? &flame_pane : &graph_pane;
}

const struct pane_ops *panes_chosen(const struct query *query)
{
    for (size_t i = 0; i < PANE_KINDS; i++) {
        if (pane_kinds[i]->kind == query->view->kind && pane_kinds[i]->available(query))
            return pane_kinds[i];
    }
    return panes_default(query);
}

/*
 * Beside snapshots the tabs keep their numbers, so a baseline's comes last. The tree of owners
 * tells what the flame graph would, which has a tab there only while it is shown.
 */
size_t panes_with_tabs(const struct query *query, const struct pane_ops *tabs[PANE_KINDS])
{
    const bool has_snapshots = query_has_snapshots(query);
    size_t count = 0;
    for (size_t i = 0; i < PANE_KINDS; i++) {
        const struct pane_ops *ops = pane_kinds[i];
        if (ops->available(query) &&
            !(has_snapshots && (ops == &flame_pane || ops == &changes_pane)))
            tabs[count++] = ops;
    }
    if (has_snapshots && changes_pane.available(query))
        tabs[count++] = &changes_pane;
    if (has_snapshots && panes_chosen(query) == &flame_pane)
        tabs[count++] = &flame_pane;
    return count;
}

struct picture panes_picture(struct query *query, const struct theme *theme,
                             const struct pane *shown)
{
    static const struct frame_path no_zoom;
    const struct pane_ops *ops = shown ? shown->ops : panes_chosen(query);
    return (struct picture){query, theme, (ops->picture ? ops : panes_default(query))->picture,
                            shown ? &shown->zoom : &no_zoom};
}

static int last_used_row(const struct grid *grid, int below)
{
    for (int y = below - 1; y > 0; y--) {
        for (int x = 0; x < grid->width; x++) {
            if (grid_cell(grid, x, y)->character != ' ')
                return y;
        }
    }
    return 0;
}

void panes_draw_page(struct grid *grid, struct query *query, struct pane *shown)
{
    struct remarks remarks;
    remarks_gather(&remarks, query);
    struct box foot = {1, 0, grid->width - 2, 0};
    for (size_t i = 0; i < remarks.count; i++)
        foot.height += grid_paragraph(NULL, foot, str_of(remarks.items[i].text), (struct pen){0});
    foot.height = MIN(foot.height, MIN(grid->height / 7, MOST_REMARK_ROWS));

    struct pane fresh = pane_new(panes_chosen(query));
    const int head = 1 + meter_rows(query, grid_box(grid));
    const int top = head + account_rows(query, grid_box(grid));
    struct grid meter_box = grid_window(grid, (struct box){0, 1, grid->width, head - 1});
    draw_title(grid, query, head == 1);
    if (head > 1)
        draw_meters(&meter_box, query);
    if (top > head)
        draw_account(grid, head, query);
    pane_draw(shown ? shown : &fresh, query, grid,
              (struct box){0, top, grid->width, grid->height - top - foot.height});
    foot.y = last_used_row(grid, grid->height - foot.height) + 1;
    for (size_t i = 0; i < remarks.count && foot.height > 0; i++) {
        const int lines = grid_paragraph(grid, foot, str_of(remarks.items[i].text),
                                         style_pen(grid->style, remarks.items[i].role));
        foot.y += lines;
        foot.height -= lines;
    }
    pane_free(&fresh);
    remarks_free(&remarks);
}

#include "ui/tabs.h"

#include "base/utf8.h"
#include "present/finding_text.h"

enum fullness { WITH_KEYS, PADDED, TIGHT, ONLY_THE_SHOWN, FULLNESSES };

struct tab_text {
    struct label key;
    struct label title;
    struct label badge;
};

static struct tab_text text_of(struct viewer *viewer, const struct pane_ops *ops, size_t position,
                               enum fullness fullness)
{
    const key_code key = position <= ACTION_VIEW_6 - ACTION_VIEW_1
                             ? viewer->keys->keys[ACTION_VIEW_1 + position][0]
                             : PRESS_NONE;
    const size_t findings = ops == &findings_pane ? query_findings(&viewer->query)->count : 0;
    const bool is_padded = fullness != TIGHT;
    struct tab_text text = {label_printf("%s", is_padded ? " " : ""),
                            label_printf("%s%s", ops->title, is_padded ? " " : "")};
    if (fullness == WITH_KEYS && key != PRESS_NONE)
        text.key = label_printf(" %s ", key_label(key).text);
    if (findings > 0)
        text.badge = label_printf("%s%zu%s", style_text(viewer->style, "●", "*"), findings,
                                  is_padded ? " " : "");
    return text;
}

/* `grid` may be NULL to only measure them. Returns the x after the last. */
static int lay_out(struct viewer *viewer, struct grid *grid, int x, enum fullness fullness)
{
    const struct pane_ops *tabs[PANE_KINDS];
    for (size_t i = 0, count = panes_with_tabs(&viewer->query, tabs); i < count; i++) {
        const struct pane_ops *ops = tabs[i];
        const bool is_shown = ops == viewer->pane->ops;
        if (fullness == ONLY_THE_SHOWN && !is_shown)
            continue;
        const struct tab_text text = text_of(viewer, ops, i, fullness);
        const struct label all =
            label_printf("%s%s%s", text.key.text, text.title.text, text.badge.text);
        const struct box box = {x, 0, utf8_width(str_of(all.text), 100), 1};
        x += box.width + (fullness != PADDED);
        if (!grid)
            continue;
        hit_boxes_add(&viewer->view_tabs, box, ops->kind);
        if (is_shown) {
            struct pen pen =
                grid->style->colours >= 256
                    ? style_pen_on(grid->style, theme_role_colour(&grid->style->theme, ROLE_ACCENT))
                    : style_pen(grid->style, ROLE_FOCUS);
            pen.effects |= BOLD;
            grid_text(grid, box.x, 0, box.width, str_of(all.text), pen);
            continue;
        }
        const int end = grid_say(grid, grid_say(grid, box.x, 0, text.key.text, ROLE_FAINT), 0,
                                 text.title.text, ROLE_PLAIN);
        if (*text.badge.text)
            grid_say(grid, end, 0, text.badge.text,
                     finding_role(query_findings(&viewer->query)->items));
    }
    return x;
}

int draw_tabs(struct viewer *viewer, struct grid *grid, int room)
{
    viewer->view_tabs.count = 0;
    for (enum fullness fullness = 0; fullness < FULLNESSES; fullness++) {
        const int width = lay_out(viewer, NULL, 0, fullness);
        if (width <= room) {
            lay_out(viewer, grid, grid->width - width, fullness);
            return grid->width - width;
        }
    }
    return grid->width;
}

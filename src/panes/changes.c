/* The table of changes against the baseline. */
#include <math.h>

#include "panes/pane.h"
#include "present/cells/list.h"
#include "present/change_list.h"

enum { NAME, BEFORE, AFTER, DIFFERENCE, NOTE, CHANGE_COLUMNS };
enum { LISTED = 8 };

static void draw_change(const struct list *list, size_t row, const struct change *change,
                        enum unit unit)
{
    const int64_t difference = change->difference.whole.digits;
    list_name(list, row, change->name,
              row == 0           ? ROLE_STRONG
              : change->is_noise ? ROLE_FAINT
                                 : ROLE_PLAIN,
              0);
    list_cell(list, row, BEFORE,
              change->is_new ? "-" : format_amount(decimal_value(change->before.whole), unit).text,
              ROLE_FAINT);
    list_cell(list, row, AFTER,
              change->is_gone ? "-" : format_amount(decimal_value(change->after.whole), unit).text,
              change->is_noise ? ROLE_FAINT : ROLE_PLAIN);
    const enum role role = !change_is_real(change) ? ROLE_FAINT
                           : difference > 0        ? ROLE_ALARM
                                                   : ROLE_GOOD;
    list_cell(list, row, DIFFERENCE,
              format_change(decimal_value(change->difference.whole), unit).text, role);
    const double before = fabs(decimal_value(change->before.whole));
    const struct label percent = label_printf(
        "%+.0f%%", before > 0 ? 100 * decimal_value(change->difference.whole) / before : 0);
    list_cell(list, row, NOTE,
              change->is_noise                ? "noise"
              : change->is_new                ? "new"
              : change->is_gone               ? "vanished"
              : difference != 0 && before > 0 ? percent.text
                                              : "",
              role);
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    struct buffer error = {0};
    const struct comparison *comparison = query_comparison(query, &error);
    if (!comparison) {
        grid_message(grid, buffer_text(&error), ROLE_WARNING);
        buffer_free(&error);
        return;
    }

    const struct change whole = {STR("all"),
                                 {.whole = comparison->before},
                                 {.whole = comparison->after},
                                 .difference.whole = comparison->difference,
                                 .is_noise = comparison->is_noise};
    const struct view *view = query->view;
    const enum unit unit = query_spec(query)->unit;
    struct change_list changes =
        change_list_of(comparison, (struct change_wishes){unit, view->top > 0 ? view->top : LISTED,
                                                          &view->filter, true});

    struct list list = {
        .grid = grid,
        .box = grid_box(grid),
        .column_count = CHANGE_COLUMNS,
        .columns =
            {
                [NAME] = {query_is_tree(query) ? "totals of frames" : "peaks of bands"},
                [BEFORE] = {"baseline", 11, 1},
                [AFTER] = {"this run", 11, 2},
                [DIFFERENCE] = {"change", 12, 4, true},
                [NOTE] = {"", 10, 3},
            },
    };
    list_begin(&list, changes.count + 1, SIZE_MAX, &pane->scroll);
    for (size_t row = list.first; row < list.end; row++) {
        const struct change *change = row == 0 ? &whole : changes.rows[row - 1].change;
        if (change)
            draw_change(&list, row, change, unit);
        else
            list_name(&list, row, str_of(changes.rows[row - 1].heading.text), ROLE_ACCENT, 0);
    }
    pane->page = list.box.height;
    change_list_free(&changes);
}

static bool available(const struct query *query)
{
    return baseline_is_set(query->subject.baseline);
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    (void)controls;
    if (action != ACTION_UP && action != ACTION_DOWN)
        return false;
    pane->scroll = position_moved(pane->scroll, by, SIZE_MAX / 2);
    return true;
}

static const enum action_id hints[] = {ACTION_FILTER, ACTION_NEXT_COLUMN, ACTION_WRITE,
                                       ACTION_GROUP, ACTION_COUNT};

const struct pane_ops changes_pane = {
    .kind = VIEW_CHANGES,
    .title = "Changes",
    .available = available,
    .draw = draw,
    .act = act,
    .hints = hints,
    .picture = &changes_picture,
};

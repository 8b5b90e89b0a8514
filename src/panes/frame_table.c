/* The frames of a call profile in a table, with the callers and callees of one. */
#include <stdlib.h>

#include "panes/pane.h"
#include "present/caption.h"
#include "present/cells/list.h"

/* After these come two for each other chosen column. */
enum { NAME, SELF, SELF_SHARE, TOTAL, TOTAL_SHARE, CALLS, FRAME_COLUMNS };

static void draw_neighbours(struct grid *grid, struct box box, const char *title,
                            const struct tree *tree, struct frames frames)
{
    size_t scroll = 0;
    struct list list = {
        .grid = grid, .box = box, .column_count = 2, .columns = {{.title = title}, {"", 10, 1}}};
    list_begin(&list, frames.count, SIZE_MAX, &scroll);
    frames_put_first(&frames, FRAMES_BY_TOTAL, list.end);
    for (size_t row = list.first; row < list.end; row++) {
        list_name(&list, row, frames.items[row].text, ROLE_PLAIN, 0);
        list_cell(&list, row, 1, tree_amount(tree, frames.items[row].total).text, ROLE_PLAIN);
    }
    frames_free(&frames);
}

static void draw_frame_row(const struct list *list, size_t row, const struct tree *tree,
                           const struct frame *frame)
{
    const double whole = (double)tree->nodes[TREE_ROOT].total;
    const int name_end = list_name(list, row, frame->text, ROLE_PLAIN, 0);
    if (tree_place(tree, frame->name))
        list_place(list, row, name_end, 0, *tree_place(tree, frame->name));
    list_cell(list, row, SELF, tree_amount(tree, frame->self).text, ROLE_PLAIN);
    list_cell(list, row, SELF_SHARE, format_share((double)frame->self, whole).text, ROLE_FAINT);
    list_cell(list, row, TOTAL, tree_amount(tree, frame->total).text, ROLE_PLAIN);
    list_cell(list, row, TOTAL_SHARE, format_share((double)frame->total, whole).text, ROLE_FAINT);
    list_cell(list, row, CALLS, format_grouped(frame->calls).text, ROLE_PLAIN);
}

/* Once there are several, each heading says which column it is of. */
static void add_other_columns(struct list *list, const struct query *query,
                              const struct frame_costs *others, struct label *titles)
{
    if (others->spec) {
        titles[TOTAL] = label_printf("%s", query_spec(query)->name);
        list->columns[TOTAL].title = titles[TOTAL].text;
        list->columns[TOTAL].importance = 7;
    }
    for (; others->spec && list->column_count + 2 <= MAX_LIST_COLUMNS; others++) {
        const size_t at = list->column_count;
        titles[at] = label_printf("%s", others->spec->name);
        list->columns[list->column_count++] = (struct list_column){"self", 12, 3};
        list->columns[list->column_count++] =
            (struct list_column){titles[at].text, MAX(10, 2 + (int)strlen(titles[at].text)), 6};
    }
}

static void draw_other_costs(const struct list *list, size_t row, const struct frame_costs *others,
                             name_id name)
{
    for (size_t at = FRAME_COLUMNS; at < list->column_count; at += 2, others++) {
        const int64_t *const figures[] = {others->selves, others->totals};
        for (size_t i = 0; i < COUNT_OF(figures) && name < others->name_count; i++) {
            const double value = decimal_value((struct decimal){figures[i][name], others->places});
            list_cell(list, row, at + i,
                      format_estimate(value, others->spec->unit, others->spec->is_rounded).text,
                      ROLE_PLAIN);
        }
    }
}

static void draw_table(struct pane *pane, struct query *query, struct grid *grid,
                       const struct frame_table *table, const char *caveats)
{
    const struct matches *matches = query_matches(query);
    const struct frame_costs *others = query_frame_costs(query);
    const struct box box = grid_box(grid);
    const struct frames *frames = &table->frames;
    const struct tree *tree = table->tree;
    const struct frame **rows = xcalloc(frames->count, sizeof(const struct frame *));
    size_t count = 0;
    size_t focus = SIZE_MAX;
    for (size_t i = 0; i < frames->count; i++) {
        if (matches && !matches_have(matches, frames->items[i].name))
            continue;
        focus = frames->items[i].name == pane->focus ? count : focus;
        rows[count++] = &frames->items[i];
    }

    /* Without a focus, a tall screen has room for those of the first frame. */
    const bool has_neighbours = focus < count ? box.height >= 10 : count > 0 && box.height >= 40;
    const int neighbour_rows = has_neighbours ? MIN(box.height / 3, 10) : 0;
    const struct label title =
        label_printf("%s%s%s", format_plural(count, "frame").text, *caveats ? ", " : "", caveats);
    struct list list = {
        .grid = grid,
        .box = {box.x, box.y, box.width, box.height - neighbour_rows - (neighbour_rows > 0)},
        .column_count = FRAME_COLUMNS,
        .columns =
            {
                [NAME] = {title.text, .is_sorted = table->order == FRAMES_BY_NAME},
                [SELF] = {"self", 10, 4, table->order == FRAMES_BY_SELF},
                [SELF_SHARE] = {"", 5, 2},
                [TOTAL] = {"total", 10, 5, table->order == FRAMES_BY_TOTAL},
                [TOTAL_SHARE] = {"", 5, 3},
                [CALLS] = {"calls", tree->has_calls ? 10 : 0, 1},
            },
    };
    struct label titles[MAX_LIST_COLUMNS];
    add_other_columns(&list, query, others, titles);
    list_begin(&list, count, focus, &pane->scroll);
    for (size_t row = 0; row < count; row++)
        hit_boxes_add(&pane->hit_boxes, list_row(&list, row), rows[row]->name);
    for (size_t row = list.first; row < list.end; row++) {
        draw_frame_row(&list, row, tree, rows[row]);
        draw_other_costs(&list, row, others, rows[row]->name);
    }
    grid_add_effects(grid, list_row(&list, focus), REVERSE);
    pane->page = list.box.height;

    if (neighbour_rows > 0) {
        const struct box left = {box.x, box.y + box.height - neighbour_rows, box.width / 2,
                                 neighbour_rows};
        const struct box right = {box.x + left.width, left.y, box.width - left.width,
                                  neighbour_rows};
        const name_id name = rows[focus < count ? focus : 0]->name;
        draw_neighbours(grid, left, focus < count ? "callers" : "callers of the first", tree,
                        frames_calling(tree, name));
        draw_neighbours(grid, right, "callees", tree, frames_called_by(tree, name));
    }
    free(rows);
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    const struct frame_table *table = query_frames(query, query_frame_order(query));
    const struct matches *matches = query_matches(query);
    struct buffer caveats = {0};
    caption_caveats(query, &caveats);
    if (table && (matches || !query->view->filter.source))
        draw_table(pane, query, grid, table, buffer_text(&caveats));
    else
        grid_message(grid, table ? "Searching..." : "Adding up the frames...", ROLE_FAINT);
    buffer_free(&caveats);
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        pane_move_focus(pane, by);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        pane_cycle_focus(pane, by);
        return true;
    case ACTION_OPEN:
        pane_move_focus(pane, 0);
        pane->opens_focus = true;
        controls.view->kind = VIEW_FLAME;
        return true;
    case ACTION_SORT:
        pane_next_frame_order(controls, "self");
        return true;
    default:
        return false;
    }
}

static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    (void)controls;
    return pane_focus_at(pane, event);
}

static const enum action_id hints[] = {ACTION_FILTER, ACTION_SORT,  ACTION_NEXT_COLUMN,
                                       ACTION_WRITE,  ACTION_GROUP, ACTION_COUNT};

const struct pane_ops frame_table_pane = {
    .kind = VIEW_TABLE,
    .title = "Table",
    .available = query_is_tree,
    .draw = draw,
    .act = act,
    .hints = hints,
    .focuses_names = true,
    .point = point,
};

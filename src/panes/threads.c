/* The threads of one snapshot, in groups, and under them the stack of one group. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "panes/snapshot_panes.h"
#include "present/cells/detail.h"
#include "present/cells/graph.h"
#include "present/cells/list.h"
#include "present/cells/spark.h"
#include "present/owner_notes.h"
#include "present/snapshot_text.h"
#include "present/thread_rows.h"

enum { NAME, COUNT, CHANGE, TREND, RETAINED, STATE, THREAD_COLUMNS };
enum {
    GAP = 2,
    SHORTEST_NAME = 32,
    STACK_FROM = 10 /* rows */,
    CURVE_FROM = 72 /* columns */,
    WIDE_FROM = 100
};
enum { TALLEST_CURVE = 10, ROWS_STEP = 6, GRAPH_FROM = 30 };

struct threads_state {
    uint64_t focus; /* a hash of the group's name; until the user moves it, the first has it */
};

static size_t find_focus(const struct pane *pane, const struct thread_rows *rows)
{
    const uint64_t focus = ((const struct threads_state *)pane->state)->focus;
    for (size_t i = 0; i < rows->count; i++) {
        if (hash_bytes(rows->items[i].name) == focus)
            return i;
    }
    return 0;
}

static void set_focus(struct pane *pane, const struct thread_row *row)
{
    ((struct threads_state *)pane->state)->focus = hash_bytes(row->name);
}

static rgb curve_colour(const struct style *style, const struct thread_row *row)
{
    return row->slot != SLOT_REST
               ? style_paint(style, row->slot).colour
               : style_pen(style, row->is_piling_up ? ROLE_WARNING : ROLE_FAINT).ink;
}

/* Returns the x after it. */
static int draw_name(const struct list *list, size_t line, const struct query *query,
                     const struct thread_row *row, bool has_focus)
{
    const struct owner_paths *paths = query_paths(query);
    const struct list_column *column = &list->columns[NAME];
    const int y = list_row(list, line).y;
    struct buffer text = {0};
    step_write_name(paths, row->group.function, true, &text);
    const bool is_own = paths->steps[row->group.function].flags & STEP_IS_OWN;
    const struct path_step *root = &paths->steps[row->group.root];
    /* The main thread has a name without having a label. */
    const bool is_named = row->group.label == NO_TEXT && !(root->flags & STEP_IN_FUNCTION);
    const struct str label = owner_paths_text(paths, is_named ? root->name : row->group.label);
    const int spare = label.length > 0 ? GAP + utf8_width(label, column->width / 3) : 0;
    int x = list_name(list, line, text.length > 0 ? buffer_str(&text) : STR("(no frames)"),
                      is_own ? ROLE_STRONG : ROLE_PLAIN, spare);
    if (has_focus)
        grid_add_effects(list->grid, (struct box){column->x, y, x - column->x, 1}, REVERSE);
    if (label.length > 0)
        x = grid_text(list->grid, x + GAP, y, column->x + column->width - x - GAP, label,
                      style_pen(list->grid->style, ROLE_ACCENT));
    buffer_free(&text);
    return x;
}

static const char *state_of(const struct grid *grid, const struct thread_row *row)
{
    return row->group.state == THREAD_IN_FOREIGN_CALL && grid->width < WIDE_FROM
               ? "foreign"
               : thread_state_words[row->group.state];
}

static void draw_figures(const struct list *list, size_t line, const struct thread_rows *rows)
{
    const struct thread_row *row = &rows->items[line];
    list_cell(list, line, COUNT, format_grouped((uint64_t)row->group.count).text, ROLE_PLAIN);
    list_cell(list, line, CHANGE, row->change.text, row->is_piling_up ? ROLE_WARNING : ROLE_FAINT);
    list_cell(list, line, RETAINED, format_amount((double)row->group.retained, UNIT_BYTES).text,
              ROLE_PLAIN);
    list_cell(list, line, STATE, state_of(list->grid, row),
              row->group.state == THREAD_RUNNING ? ROLE_GOOD : ROLE_FAINT);
    if (row->band == NO_BAND)
        return;
    const struct curve curve =
        curve_of_band(rows->series, row->band, list->columns[TREND].width - GAP);
    const struct pen pen = {curve_colour(list->grid->style, row), NO_COLOUR, 0};
    draw_sparkline(list->grid, list->columns[TREND].x + GAP, list_row(list, line).y, &curve, pen);
}

static void draw_list(struct pane *pane, struct query *query, struct grid *grid,
                      const struct thread_rows *rows)
{
    const size_t focus = find_focus(pane, rows);
    const bool has_trends = rows->series && rows->series->samples > 1;
    int state_width = 0;
    for (size_t i = 0; i < rows->count; i++)
        state_width = MAX(state_width, (int)strlen(state_of(grid, &rows->items[i])));
    struct buffer title = {0};
    buffer_printf(&title, "%s", format_plural((uint64_t)rows->thread_count, "thread").text);
    if (query->view->filter.source)
        buffer_printf(&title, " in /%s/", query->view->filter.source);
    buffer_add(&title, STR(", "));
    describe_snapshot_times(query, &title);
    struct list list = {
        .grid = grid,
        .box = grid_box(grid),
        .name_comes_last = true,
        .shortest_name = MIN(SHORTEST_NAME, grid->width * 2 / 5),
        .column_count = THREAD_COLUMNS,
        .columns =
            {
                [NAME] = {buffer_text(&title)},
                [COUNT] = {"threads", 9, 5, !rows->is_by_size},
                [CHANGE] = {"change", query_bytes_before(query) ? 9 : 0, 4},
                [TREND] = {"", has_trends ? GAP + CLAMP(grid->width / 6 - 8, 6, 24) : 0, 1},
                [RETAINED] = {"retained", 11, 2, rows->is_by_size},
                [STATE] = {"state", GAP + state_width, 3, .is_left_aligned = true},
            },
    };
    list_begin(&list, rows->count, focus, &pane->scroll);
    int *ends = xcalloc(rows->count, sizeof *ends);
    int longest = 0;
    for (size_t line = list.first; line < list.end; line++) {
        draw_figures(&list, line, rows);
        ends[line] = draw_name(&list, line, query, &rows->items[line],
                               line == focus && !query->subject.waits);
        longest = MAX(longest, ends[line]);
        hit_boxes_add(&pane->hit_boxes, list_row(&list, line), (uint32_t)line);
    }
    for (size_t line = list.first; line < list.end; line++)
        list_place(&list, line, ends[line], longest, rows->items[line].place);
    free(ends);
    pane->page = MAX(list.box.height, 1);
    buffer_free(&title);
}

/* The innermost frame comes first, as in a backtrace. Returns the rows that it takes. */
static int draw_stack(struct grid *grid, struct query *query, const struct thread_row *row)
{
    const struct owner_paths *paths = query_paths(query);
    uint32_t chain[MAX_PATH_STEPS];
    size_t left = owner_paths_chain(paths, row->group.stack, chain);
    struct buffer text = {0};
    int y = 0;
    if (left == 0)
        grid_say(grid, 0, y++, "None of its frames has a name.", ROLE_FAINT);
    for (; left > 0 && y < grid->height; y++) {
        if (y + 1 == grid->height && y > 0 && left > 1) {
            grid_say(grid, 0, y, label_printf("and %zu more", left).text, ROLE_FAINT);
            continue;
        }
        const struct path_step *frame = &paths->steps[chain[--left]];
        const struct source_place place = source_place_of(paths, frame->place);
        buffer_truncate(&text, 0);
        step_describe(paths, chain[left], &text);
        const int x = GAP + grid_say(grid, 0, y, buffer_text(&text),
                                     frame->flags & STEP_IS_OWN ? ROLE_PLAIN : ROLE_FAINT);
        buffer_truncate(&text, 0);
        place_write(place, grid->width - x, &text);
        grid_say(grid, x, y, buffer_text(&text), ROLE_ACCENT);
        const struct str quote =
            place.line > 0 ? str_trim(buffer_str(&query_quote(query, &place)->text)) : STR("");
        if (quote.length > 0 && y + 1 + (int)left < grid->height)
            grid_text(grid, GAP, ++y, grid->width, quote, style_pen(grid->style, ROLE_STRONG));
    }
    buffer_free(&text);
    return y;
}

/* The path to most of what hangs from their root, which other groups may have too. */
static void draw_kept(struct grid *grid, struct box box, struct query *query,
                      const struct thread_row *row)
{
    const struct snapshot *snapshot = query_snapshot(query);
    const struct holding *holdings = snapshot->holdings;
    const uint32_t root = snapshot_find(snapshot, row->group.root);
    uint32_t at = root;
    while (holdings[at].first_child &&
           holdings[holdings[at].first_child].retained >= holdings[root].retained / 4)
        at = holdings[at].first_child;
    if (root == 0 || at == root || box.height < 2)
        return;
    grid_rule(grid, box,
              label_printf("the largest part that is kept, %s",
                           format_amount((double)holdings[at].retained, UNIT_BYTES).text)
                  .text);
    box = (struct box){box.x, box.y + 1, box.width, box.height - 1};
    struct buffer path = {0};
    path_describe(query_paths(query), holdings[at].step, grid->style->is_ascii, &path);
    fit_path(&path, box, grid->style);
    grid_paragraph(grid, box, buffer_str(&path), style_pen(grid->style, ROLE_PLAIN));
    buffer_free(&path);
}

static void draw_group(struct grid *grid, struct query *query, const struct thread_rows *rows,
                       const struct thread_row *row, bool has_graph)
{
    const bool has_curve = !has_graph && grid->width >= CURVE_FROM && row->band != NO_BAND;
    struct box box = {1, 0, has_curve ? grid->width * 5 / 8 : grid->width - 2, grid->height};
    grid_rule(grid, box, row->group.count > 1 ? "the stack of one of them" : "its stack");
    struct grid stack = grid_window(grid, (struct box){box.x, 1, box.width, box.height - 1});
    if (stack.width == 0)
        return;
    int end = 1 + draw_stack(&stack, query, row);
    end += box.height - end > 3;
    draw_kept(grid, (struct box){box.x, end, box.width, box.height - end}, query, row);
    if (!has_curve)
        return;
    box = (struct box){box.x + box.width + GAP, 0, grid->width - box.width - 2 - GAP,
                       MIN(grid->height, TALLEST_CURVE)};
    const struct curve curve = curve_of_band(rows->series, row->band, 2 * box.width);
    grid_rule(
        grid, box,
        label_printf("number, up to %s", format_grouped((uint64_t)llround(curve.high)).text).text);
    draw_curve(grid, (struct box){box.x, 1, box.width, box.height - 1}, &curve,
               curve_colour(grid->style, row));
}

/* The first groups are its bands, and the list is its legend. Returns its height. */
static int draw_graph_above(struct grid *grid, struct query *query, struct thread_rows *rows)
{
    if (grid->height < GRAPH_FROM || !rows->series || rows->series->samples < 2)
        return 0;
    const struct palette palette = style_palette(grid->style);
    struct str names[MAX_TOP];
    size_t count = 0;
    for (size_t i = 0; i < rows->count && count < palette.most_bands; i++) {
        if (rows->items[i].band != NO_BAND)
            names[count++] = rows->items[i].name;
    }
    struct graph graph = {0};
    plot_choose_beside(&graph.plot, query, rows->column, names, count, palette);
    for (size_t i = 0, layer = 0; layer < count; i++) {
        if (rows->items[i].band != NO_BAND)
            rows->items[i].slot = graph.plot.panels[0].layers[layer++].slot;
    }
    struct grid window = grid_window(grid, (struct box){0, 0, grid->width, grid->height * 2 / 5});
    draw_graph(&window, query, &graph);
    graph_free(&graph);
    return window.height;
}

static void draw(struct pane *pane, struct query *query, struct grid *whole)
{
    struct grid grid = snapshot_pane_begin(query_snapshot(query), whole);
    if (grid.height == 0)
        return;
    struct thread_rows rows = thread_rows_new(query);
    const int top = draw_graph_above(&grid, query, &rows);
    grid = grid_window(&grid, (struct box){0, top, grid.width, grid.height});
    const bool has_stack = grid.height >= STACK_FROM && rows.count > 0;
    /* The stack stays where it is while a few groups come and go. */
    const int wanted = query->subject.waits
                           ? (int)rows.count + 2
                           : ((int)rows.count + 1) / ROWS_STEP * ROWS_STEP + ROWS_STEP;
    const int height = has_stack ? MIN(wanted, grid.height * 3 / 5) : grid.height;
    struct grid list = grid_window(&grid, (struct box){0, 0, grid.width, height});
    draw_list(pane, query, &list, &rows);
    for (size_t i = 0; i < pane->hit_boxes.count; i++)
        pane->hit_boxes.items[i].box.y += whole->height - grid.height;
    struct grid rest = grid_window(&grid, (struct box){0, height, grid.width, grid.height});
    if (has_stack)
        draw_group(&rest, query, &rows, &rows.items[find_focus(pane, &rows)], top > 0);
    thread_rows_free(&rows);
}

static void show_owner(struct pane *pane, struct controls controls, const struct thread_row *row)
{
    const struct snapshot *snapshot = query_snapshot(controls.query);
    const struct holding *root = &snapshot->holdings[snapshot_find(snapshot, row->group.root)];
    pane->focus = band_of_owner(controls.query, root->owner);
    pane->opens_focus = true;
    controls.view->kind = VIEW_OWNERS;
    view_set_filter(controls.view, STR(""), NULL);
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    const bool moves = action == ACTION_UP || action == ACTION_DOWN;
    if (action == ACTION_SORT) {
        const bool is_by_size = controls.view->order != SORT_LAST;
        controls.view->order = is_by_size ? SORT_LAST : SORT_SIZE;
        message_say(controls.message, ROLE_FAINT, "Sorted by %s.",
                    is_by_size ? "what they keep" : "number");
        return true;
    }
    if (!moves && action != ACTION_OPEN)
        return false;
    struct thread_rows rows = thread_rows_new(controls.query);
    const size_t focus = find_focus(pane, &rows);
    if (rows.count > 0 && moves)
        set_focus(pane, &rows.items[position_moved(focus, by, rows.count - 1)]);
    else if (rows.count > 0)
        show_owner(pane, controls, &rows.items[focus]);
    thread_rows_free(&rows);
    return true;
}

static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    const size_t hit = hit_boxes_at(&pane->hit_boxes, event.x, event.y);
    if (event.kind != POINTER_PRESS || hit == pane->hit_boxes.count)
        return false;
    struct thread_rows rows = thread_rows_new(controls.query);
    if (pane->hit_boxes.items[hit].id < rows.count)
        set_focus(pane, &rows.items[pane->hit_boxes.items[hit].id]);
    thread_rows_free(&rows);
    return true;
}

static struct source_place place(struct pane *pane, struct query *query)
{
    struct thread_rows rows = thread_rows_new(query);
    const struct source_place found =
        rows.count > 0 ? rows.items[find_focus(pane, &rows)].place : (struct source_place){0};
    thread_rows_free(&rows);
    return found;
}

static void describe(struct pane *pane, struct query *query, struct words *paragraphs)
{
    struct thread_rows rows = thread_rows_new(query);
    if (rows.count > 0) {
        const struct thread_row *row = &rows.items[find_focus(pane, &rows)];
        words_add(paragraphs, row->name);
        words_take(paragraphs,
                   xformat("%s, with %s", format_plural((uint64_t)row->group.count, "thread").text,
                           format_amount((double)row->group.retained, UNIT_BYTES).text));
        list_steps(query_paths(query), row->group.stack, paragraphs);
    }
    thread_rows_free(&rows);
}

static const enum action_id hints[] = {ACTION_EDIT, ACTION_OPEN,  ACTION_FILTER, ACTION_EARLIER,
                                       ACTION_SORT, ACTION_WRITE, ACTION_COUNT};
static const char *const hint_words[ACTION_COUNT] = {[ACTION_OPEN] = "what they keep"};

const struct pane_ops threads_pane = {
    .kind = VIEW_THREADS,
    .title = "Threads",
    .available = query_has_snapshots,
    .draw = draw,
    .act = act,
    .hints = hints,
    .hint_words = hint_words,
    .point = point,
    .place = place,
    .describe = describe,
    .state_size = sizeof(struct threads_state),
};

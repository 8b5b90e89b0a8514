/* Who holds the heap: a tree of one snapshot, and under it what is known of one row. */
#include "panes/snapshot_panes.h"
#include "present/cells/detail.h"
#include "present/cells/graph.h"
#include "present/cells/owner_list.h"
#include "present/owner_notes.h"
#include "present/snapshot_text.h"

/* The heights of a pane from which it has these. */
enum { NOTES_FROM = 12, ROOMY_NOTES_FROM = 26, GRAPH_FROM = 34 };
enum { NOTE_ROWS = 4, ROOMY_NOTE_ROWS = 5 };

struct owners_state {
    struct owner_outline outline;
    name_id band;    /* the pane's focus, as this pane last left it */
    bool knows_band; /* it is not so before the pane has been drawn */
};

static struct owner_outline *outline_of(const struct pane *pane)
{
    return &((struct owners_state *)pane->state)->outline;
}

/* NULL if there is none. */
static const struct owner_row *focused_row(const struct pane *pane, struct query *query)
{
    struct owner_outline *outline = outline_of(pane);
    if (!query_owners(query))
        return NULL;
    outline_update(outline, query);
    return outline->focus == TOP_ROW ? NULL : &outline->tree.rows[outline->focus];
}

static bool is_kind(const struct owner_tree *tree, const struct owner_row *row)
{
    return tree->is_inverted && !tree->is_of_callers && !row->begins_owner;
}

struct row_notes {
    struct buffer path;
    struct buffer figures;
    struct buffer caveats;
};

static struct row_notes notes_of(struct query *query, const struct owner_tree *tree,
                                 const struct owner_row *row, bool is_ascii)
{
    const struct owner_sums *sums = &row->retained;
    struct row_notes notes = {{0}};
    if (row->last_step == TOP_STEP || is_kind(tree, row))
        buffer_add(&notes.path, str_of(row->steps.items[0]));
    else
        path_describe(query_paths(query), row->last_step, is_ascii, &notes.path);
    buffer_add(&notes.figures, str_of(format_amount((double)sums->bytes, UNIT_BYTES).text));
    if (!tree->is_of_callers)
        buffer_printf(&notes.figures, " in %s",
                      format_plural((uint64_t)sums->objects, "object").text);
    if (tree->has_change && sums->before > 0 && sums->before != sums->bytes)
        buffer_printf(&notes.figures, ", %s from %s", sums->before < sums->bytes ? "up" : "down",
                      format_amount((double)sums->before, UNIT_BYTES).text);
    else if (tree->has_change)
        buffer_add(&notes.figures,
                   sums->before == sums->bytes ? STR(", as before") : STR(", all new"));
    if (*row->count.text)
        buffer_printf(&notes.figures, "; %s", row->count.text);
    describe_sharing(query, row->first_step, row->shared, sums->bytes, is_ascii, &notes.caveats);
    describe_slack(sums->slack, sums->bytes, &notes.caveats);
    return notes;
}

static void notes_free(struct row_notes *notes)
{
    buffer_free(&notes->path);
    buffer_free(&notes->figures);
    buffer_free(&notes->caveats);
}

static void draw_quote(struct grid *grid, int y, struct query *query, struct source_place place)
{
    struct buffer text = {0};
    place_write(place, grid->width / 2, &text);
    if (text.length > 0)
        grid_text(grid, grid_say(grid, 0, y, buffer_text(&text), ROLE_ACCENT) + 2, y, grid->width,
                  str_trim(buffer_str(&query_quote(query, &place)->text)),
                  style_pen(grid->style, ROLE_STRONG));
    buffer_free(&text);
}

/* The path takes the rows that the rest leaves, and the figures are the first to go. */
static void draw_notes(struct grid *grid, struct query *query, const struct owner_tree *tree,
                       const struct owner_row *row)
{
    struct row_notes notes = notes_of(query, tree, row, grid->style->is_ascii);
    const struct str caveats = buffer_str(&notes.caveats);
    const bool has_place = row->place.line > 0;
    struct box box = grid_box(grid);
    box.height -= has_place + (caveats.length > 0);
    fit_path(&notes.path, box, grid->style);
    int y =
        MIN(grid_paragraph(grid, box, buffer_str(&notes.path), style_pen(grid->style, ROLE_PLAIN)),
            box.height);
    if (has_place)
        draw_quote(grid, y++, query, source_place_of(query_paths(query), row->place));
    if (y + grid_paragraph(NULL, box, caveats, (struct pen){0}) < grid->height)
        grid_say(grid, 0, y++, buffer_text(&notes.figures), ROLE_FAINT);
    grid_paragraph(grid, (struct box){0, y, grid->width, grid->height - y}, caveats,
                   style_pen(grid->style, ROLE_WARNING));
    notes_free(&notes);
}

/* Returns its height. The tree is its legend. */
static int draw_graph_above(struct grid *grid, struct query *query)
{
    if (grid->height < GRAPH_FROM || query_main_series(query)->samples < 2) {
        choose_owner_colours(query, style_palette(grid->style));
        return 0;
    }
    struct grid window = grid_window(grid, (struct box){0, 0, grid->width, grid->height * 3 / 8});
    struct graph graph = {0};
    plot_choose(&graph.plot, query, graph_limits(grid->style, window.height, MAX_TOP));
    draw_graph(&window, query, &graph);
    graph_free(&graph);
    return window.height;
}

/* A band that had the focus in another pane has it here too, and the other way round. */
static void follow_band(struct pane *pane, struct query *query)
{
    struct owners_state *state = pane->state;
    if (pane->focus < query->run->names.count &&
        (pane->opens_focus || !state->knows_band || pane->focus != state->band))
        outline_focus_owner(&state->outline, names_text(&query->run->names, pane->focus),
                            query_paths(query));
    if (state->outline.is_steered)
        pane->focus = band_of_owner(query, state->outline.tree.rows[state->outline.focus].owner);
    pane->opens_focus = false;
    state->band = pane->focus;
    state->knows_band = true;
}

static void draw(struct pane *pane, struct query *query, struct grid *whole)
{
    struct owner_outline *outline = outline_of(pane);
    struct grid grid = snapshot_pane_begin(query_owners(query), whole);
    if (grid.height == 0)
        return;
    const int top = draw_graph_above(&grid, query);
    const int note_rows = grid.height >= ROOMY_NOTES_FROM ? ROOMY_NOTE_ROWS
                          : grid.height >= NOTES_FROM     ? NOTE_ROWS
                                                          : 0;
    struct box box = {0, top, grid.width, grid.height - top - note_rows};
    outline->room = (size_t)box.height - 1;
    outline_update(outline, query);
    follow_band(pane, query);
    const struct owner_row *row = focused_row(pane, query);
    /* On a page that nobody scrolls, the notes follow at once. */
    if (query->subject.waits)
        box.height = (int)MIN((size_t)box.height, outline->line_count + 1);
    struct grid list = grid_window(&grid, box);
    draw_owner_list(&list, query, outline, &pane->scroll, &pane->hit_boxes);
    for (size_t i = 0; i < pane->hit_boxes.count; i++)
        pane->hit_boxes.items[i].box.y += top + whole->height - grid.height;
    pane->page = MAX(box.height - 1, 1);
    if (!row || note_rows == 0)
        return;
    box = (struct box){1, box.y + box.height, grid.width - 2, note_rows};
    grid_rule(&grid, box, owner_paths_text(query_paths(query), row->owner).at);
    struct grid notes =
        grid_window(&grid, (struct box){box.x, box.y + 1, box.width, note_rows - 1});
    if (notes.width > 0)
        draw_notes(&notes, query, &outline->tree, row);
}

static void move_to_match(struct owner_outline *outline, struct controls controls, int by)
{
    const size_t count = outline->line_count;
    size_t line = outline_line_of(outline, outline->focus);
    for (size_t tries = 0; tries < count; tries++) {
        line = (line + (by > 0 ? 1 : count - 1)) % count;
        if (outline->marks[outline->lines[line].row] & ROW_MATCHES) {
            outline_focus(outline, outline->lines[line].row);
            return;
        }
    }
    message_say(controls.message, ROLE_FAINT, "There is no search yet, so no match.");
}

/* Inwards opens a row and then enters it; outwards closes it and then leaves it. */
static void move_sideways(struct owner_outline *outline, int by)
{
    const struct owner_row *row = &outline->tree.rows[outline->focus];
    const bool is_open = outline->marks[outline->focus] & ROW_IS_OPEN;
    const size_t next = outline_line_of(outline, outline->focus) + 1;
    if (row->first_child && is_open != (by > 0))
        outline_set_open(outline, outline->focus, by > 0);
    else if (by < 0 && row->parent != TOP_ROW)
        outline_focus(outline, row->parent);
    else if (by > 0 && row->first_child && next < outline->line_count)
        outline_focus(outline, outline->lines[next].row);
}

static void toggle(struct owner_outline *outline)
{
    outline_set_open(outline, outline->focus, !(outline->marks[outline->focus] & ROW_IS_OPEN));
}

static void next_order(struct controls controls)
{
    const bool is_by_change = controls.view->order != SORT_GROWTH;
    controls.view->order = is_by_change ? SORT_GROWTH : SORT_SIZE;
    message_say(controls.message, ROLE_FAINT, "Sorted by %s.", is_by_change ? "change" : "size");
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    struct owner_outline *outline = outline_of(pane);
    if (!focused_row(pane, controls.query))
        return action == ACTION_OPEN || action == ACTION_SELECT;
    const size_t line = outline_line_of(outline, outline->focus);
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        outline_focus(outline,
                      outline->lines[position_moved(line, by, outline->line_count - 1)].row);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        move_sideways(outline, by);
        return true;
    case ACTION_OPEN:
    case ACTION_SELECT:
        toggle(outline);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        move_to_match(outline, controls, by);
        return true;
    case ACTION_SORT:
        next_order(controls);
        return true;
    case ACTION_BACK:
        if (controls.view->filter.source || !controls.view->is_inverted)
            return false;
        controls.view->is_inverted = false;
        return true;
    default:
        return false;
    }
}

/* A click opens a row, and a second one closes it. */
static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    struct owner_outline *outline = outline_of(pane);
    const size_t hit = hit_boxes_at(&pane->hit_boxes, event.x, event.y);
    (void)controls;
    if (event.kind != POINTER_PRESS || hit == pane->hit_boxes.count)
        return false;
    const uint32_t row = pane->hit_boxes.items[hit].id;
    if (row == outline->focus)
        toggle(outline);
    else if (row < outline->tree.count)
        outline_set_open(outline, row, true);
    return true;
}

static struct source_place place(struct pane *pane, struct query *query)
{
    const struct owner_row *row = focused_row(pane, query);
    return source_place_of(query_paths(query), row ? row->place : (struct line_place){0});
}

static void describe(struct pane *pane, struct query *query, struct words *paragraphs)
{
    const struct owner_row *row = focused_row(pane, query);
    if (!row)
        return;
    struct row_notes notes = notes_of(query, &outline_of(pane)->tree, row, true);
    words_add(paragraphs, buffer_str(&notes.path));
    words_add(paragraphs, buffer_str(&notes.figures));
    if (notes.caveats.length > 0)
        words_add(paragraphs, buffer_str(&notes.caveats));
    if (!is_kind(&outline_of(pane)->tree, row))
        list_steps(query_paths(query), row->last_step, paragraphs);
    notes_free(&notes);
}

static void release(struct pane *pane)
{
    outline_free(outline_of(pane));
}

static const enum action_id hints[] = {ACTION_LEFT,    ACTION_EDIT, ACTION_INVERT, ACTION_FILTER,
                                       ACTION_EARLIER, ACTION_SORT, ACTION_WRITE,  ACTION_COUNT};
static const char *const hint_words[ACTION_COUNT] = {
    [ACTION_LEFT] = "open",
    [ACTION_INVERT] = "who holds",
};

const struct pane_ops owners_pane = {
    .kind = VIEW_OWNERS,
    .title = "Owners",
    .available = query_has_owners,
    .draw = draw,
    .act = act,
    .hints = hints,
    .hint_words = hint_words,
    .point = point,
    .place = place,
    .describe = describe,
    .picture = &owners_picture,
    .state_size = sizeof(struct owners_state),
    .release = release,
};

#include "present/owner_outline.h"

#include <stdlib.h>

/* A row with this share of the heap opens by itself, if there is room. */
#define NOTABLE_SHARE 0.05

/* A search has choices of its own, so that the tree is as it was once the search is over. */
static uint64_t choice_key(const struct owner_outline *outline, uint32_t row)
{
    return outline->tree.rows[row].id ^ outline->search;
}

static name_id find_choice(const struct owner_outline *outline, uint32_t row)
{
    const uint64_t key = choice_key(outline, row);
    return names_find(&outline->chosen, (struct str){(const char *)&key, sizeof key});
}

static void choose(struct owner_outline *outline, uint32_t row, bool is_open)
{
    const uint64_t key = choice_key(outline, row);
    const name_id id = names_intern(&outline->chosen, (struct str){(const char *)&key, sizeof key});
    RESERVE(outline->is_open, outline->open_capacity, (size_t)id + 1);
    outline->is_open[id] = is_open;
    outline->marks[row] = (uint8_t)((outline->marks[row] & ~ROW_IS_OPEN) | is_open * ROW_IS_OPEN);
}

static void open_above(struct owner_outline *outline, uint32_t row)
{
    while ((row = outline->tree.rows[row].parent) != TOP_ROW)
        choose(outline, row, true);
}

/* A search leaves the matches, the way to them, and what is inside them. */
static bool passes_search(const struct owner_outline *outline, uint32_t row)
{
    if (outline->search == 0 || outline->marks[row] & ROW_LEADS_TO_MATCH)
        return true;
    while (row != TOP_ROW && !(outline->marks[row] & ROW_MATCHES))
        row = outline->tree.rows[row].parent;
    return row != TOP_ROW;
}

static void list_lines(struct owner_outline *outline)
{
    const struct owner_row *rows = outline->tree.rows;
    outline->line_count = 0;
    int depth = 0;
    for (uint32_t row = rows[TOP_ROW].first_child; row != TOP_ROW;) {
        const bool is_shown = passes_search(outline, row);
        if (is_shown)
            outline->lines[outline->line_count++] = (struct outline_line){row, depth};
        if (is_shown && outline->marks[row] & ROW_IS_OPEN && rows[row].first_child) {
            row = rows[row].first_child;
            depth++;
            continue;
        }
        for (; row != TOP_ROW && !rows[row].next_sibling; depth--)
            row = rows[row].parent;
        row = rows[row].next_sibling;
    }
}

static void set_focus(struct owner_outline *outline, uint32_t row)
{
    outline->focus = row;
    outline->focus_id = outline->tree.rows[row].id;
    open_above(outline, row);
}

/* Opens it, and goes on inwards for as long as one row has most of it. */
static void open_inwards(struct owner_outline *outline, uint32_t top)
{
    const struct owner_row *rows = outline->tree.rows;
    for (uint32_t row = top;
         row != TOP_ROW && owner_row_weight(&rows[row]) >= owner_row_weight(&rows[top]) / 2;
         row = rows[row].first_child)
        choose(outline, row, true);
}

/* The heaviest row at which an owner begins: any, or the one with that name. */
static uint32_t largest_owner(const struct owner_tree *tree, name_id name)
{
    uint32_t largest = TOP_ROW;
    for (uint32_t i = 1; i < tree->count; i++) {
        const struct owner_row *row = &tree->rows[i];
        if (row->begins_owner && (name == NO_NAME ? row->owner != NO_TEXT : row->owner == name) &&
            (largest == TOP_ROW || owner_row_weight(row) > owner_row_weight(&tree->rows[largest])))
            largest = i;
    }
    return largest;
}

/* The heaviest closed row whose children there is room for; TOP_ROW if none is notable. */
static uint32_t next_to_open(const struct owner_outline *outline)
{
    const struct owner_row *rows = outline->tree.rows;
    uint32_t best = TOP_ROW;
    double most = NOTABLE_SHARE * owner_row_weight(&rows[TOP_ROW]);
    for (size_t line = 0; line < outline->line_count; line++) {
        const uint32_t row = outline->lines[line].row;
        size_t needed = outline->line_count;
        for (uint32_t child = rows[row].first_child; child; child = rows[child].next_sibling)
            needed++;
        if (rows[row].first_child && !(outline->marks[row] & ROW_IS_OPEN) &&
            rows[row].last_step != TOP_STEP && needed <= outline->room &&
            owner_row_weight(&rows[row]) > most) {
            best = row;
            most = owner_row_weight(&rows[row]);
        }
    }
    return best;
}

static void open_to_largest(struct owner_outline *outline)
{
    const struct owner_tree *tree = &outline->tree;
    set_focus(outline,
              tree->is_inverted ? tree->rows[TOP_ROW].first_child : largest_owner(tree, NO_NAME));
    open_inwards(outline, outline->focus);
    list_lines(outline);
    for (uint32_t row; (row = next_to_open(outline)) != TOP_ROW; list_lines(outline))
        choose(outline, row, true);
}

static bool row_matches(const struct owner_row *row, const struct query *query)
{
    const struct pattern *filter = &query->view->filter;
    const struct owner_paths *paths = query_paths(query);
    if (row->last_step == TOP_STEP)
        return false;
    bool matches =
        pattern_match(filter, buffer_str(&row->lead), NULL, 0) ||
        pattern_match(filter, owner_paths_text(paths, paths->steps[row->last_step].name), NULL,
                      0) ||
        (row->begins_owner && pattern_match(filter, owner_paths_text(paths, row->owner), NULL, 0));
    for (size_t i = 0; i < row->steps.count && !matches; i++)
        matches = pattern_match(filter, str_of(row->steps.items[i]), NULL, 0);
    return matches;
}

static void mark_matches(struct owner_outline *outline, const struct query *query)
{
    const struct owner_row *rows = outline->tree.rows;
    outline->match_count = 0;
    for (uint32_t i = 1; i < outline->tree.count && outline->search != 0; i++) {
        if (!row_matches(&rows[i], query))
            continue;
        outline->match_count++;
        outline->marks[i] |= ROW_MATCHES;
        for (uint32_t row = rows[i].parent; row != TOP_ROW; row = rows[row].parent)
            outline->marks[row] |= ROW_LEADS_TO_MATCH | ROW_IS_OPEN;
    }
}

static void apply_choices(struct owner_outline *outline)
{
    for (uint32_t row = 1; row < outline->tree.count; row++) {
        const name_id choice = find_choice(outline, row);
        if (choice != NO_NAME)
            choose(outline, row, outline->is_open[choice]);
    }
}

static uint32_t find_row(const struct owner_tree *tree, uint64_t id)
{
    uint32_t row = (uint32_t)tree->count - 1;
    while (row != TOP_ROW && tree->rows[row].id != id)
        row--;
    return row;
}

/* While the chosen row is missing, the nearest one above it has the focus. */
static void refind_focus(struct owner_outline *outline, const struct owner_tree *old)
{
    uint32_t found = find_row(&outline->tree, outline->focus_id);
    for (uint32_t row = outline->focus; found == TOP_ROW && row != TOP_ROW;
         row = old->rows[row].parent)
        found = find_row(&outline->tree, old->rows[row].id);
    outline->focus = found;
    open_above(outline, found);
}

/* The same objects keep the focus when the tree is turned round. */
static void turn_focus(struct owner_outline *outline, const struct owner_tree *old,
                       const struct snapshot *snapshot)
{
    const struct owner_tree *tree = &outline->tree;
    const uint32_t row =
        tree->row_of_holding[snapshot_find(snapshot, old->rows[outline->focus].last_step)];
    if (row == TOP_ROW)
        open_to_largest(outline);
    else
        set_focus(outline, row);
}

static void focus_first_match(struct owner_outline *outline)
{
    size_t line = 0;
    while (line < outline->line_count && !(outline->marks[outline->lines[line].row] & ROW_MATCHES))
        line++;
    if (line < outline->line_count)
        set_focus(outline, outline->lines[line].row);
}

void outline_update(struct owner_outline *outline, struct query *query)
{
    const struct view *view = query->view;
    const uint64_t search = view->filter.source ? hash_bytes(str_of(view->filter.source)) : 0;
    const uint64_t version =
        JOB_HASH(query_owners_version(query), view->is_inverted, view->order, search);
    if (outline->tree.count > 0 && version == outline->version)
        return;
    const bool is_new_search = search != 0 && search != outline->search;
    struct owner_tree old = outline->tree;
    outline->tree = owner_tree_new(query);
    outline->version = version;
    outline->search = search;
    outline->is_steered = outline->is_steered || search != 0;
    free(outline->marks);
    outline->marks = xcalloc(outline->tree.count, sizeof *outline->marks);
    outline->lines = xresize(outline->lines, outline->tree.count, sizeof *outline->lines);
    if (!outline->is_steered)
        names_free(&outline->chosen);
    mark_matches(outline, query);
    apply_choices(outline);

    if (old.count > 0 && old.is_inverted != view->is_inverted && outline->is_steered)
        turn_focus(outline, &old, query_owners(query));
    else if (outline->is_steered)
        refind_focus(outline, &old);
    else
        open_to_largest(outline);
    owner_tree_free(&old);
    list_lines(outline);
    const bool is_lost = outline_line_of(outline, outline->focus) == outline->line_count;
    if (is_lost)
        outline->focus = outline->line_count > 0 ? outline->lines[0].row : TOP_ROW;
    if (is_lost || is_new_search)
        focus_first_match(outline);
}

void outline_free(struct owner_outline *outline)
{
    owner_tree_free(&outline->tree);
    names_free(&outline->chosen);
    free(outline->marks);
    free(outline->lines);
    free(outline->is_open);
}

void outline_focus(struct owner_outline *outline, uint32_t row)
{
    outline->is_steered = true;
    set_focus(outline, row);
    list_lines(outline);
}

void outline_focus_owner(struct owner_outline *outline, struct str owner,
                         const struct owner_paths *paths)
{
    const name_id name = names_find(&paths->texts, owner);
    const uint32_t row = name == NO_NAME ? TOP_ROW : largest_owner(&outline->tree, name);
    if (row == TOP_ROW || !passes_search(outline, row))
        return;
    open_inwards(outline, row);
    outline_focus(outline, row);
}

void outline_set_open(struct owner_outline *outline, uint32_t row, bool is_open)
{
    choose(outline, row, is_open);
    outline_focus(outline, row);
}

size_t outline_line_of(const struct owner_outline *outline, uint32_t row)
{
    size_t line = 0;
    while (line < outline->line_count && outline->lines[line].row != row)
        line++;
    return line;
}

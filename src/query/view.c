#include "query/view.h"

#include <math.h>
#include <stdlib.h>

#include "model/match.h"

const char *const view_kind_names[VIEW_KINDS] = {
    "default", "graph", "table", "flame", "changes", "owners", "threads", "findings", "output"};

/* Each pin is searched for in every name whenever history is thinned. */
enum { MOST_PINS = 64 };

struct view view_new(void)
{
    return (struct view){.range = {-INFINITY, INFINITY}};
}

void view_free(struct view *view)
{
    words_free(&view->columns);
    words_free(&view->selected);
    words_free(&view->pins.parts);
    names_free(&view->marked_names);
    pattern_free(&view->filter);
    free(view->marks);
    free(view->alone);
}

void view_reset_scale(struct view *view)
{
    view->max = view->min = (struct quantity){0};
    view->bottom = view->bottom == BOTTOM_GIVEN ? BOTTOM_ZERO : view->bottom;
}

void view_resolve_range(struct view *view, const struct run *run)
{
    if (clock_range_is_set(&view->clock_range) && view->resolved_for != run->id &&
        clock_range_resolve(&view->clock_range, run, &view->range))
        view->resolved_for = run->id;
}

void view_choose_column(struct view *view, const char *name)
{
    words_free(&view->columns);
    words_add(&view->columns, str_of(name));
}

static void pin(struct view *view, struct str part)
{
    if (view->pins.parts.count < MOST_PINS)
        words_add(&view->pins.parts, part);
}

static void note_change(struct view *view)
{
    words_free(&view->pins.parts);
    view->pins.revision++;
    if (view->alone)
        pin(view, str_of(view->alone));
    for (size_t i = 0; i < view->selected.count; i++)
        pin(view, match_core(view->selected.items[i]));
    for (name_id id = 0; id < view->marked_names.count; id++) {
        if (view->marks[id] == MARK_SELECTED)
            pin(view, names_text(&view->marked_names, id));
    }
}

void view_select(struct view *view, struct str word)
{
    words_add(&view->selected, word);
    note_change(view);
}

void view_mark(struct view *view, struct str name, enum band_mark mark)
{
    const name_id id = names_intern(&view->marked_names, name);
    RESERVE(view->marks, view->mark_capacity, (size_t)id + 1);
    view->marks[id] = (uint8_t)mark;
    note_change(view);
}

enum band_mark view_mark_of(const struct view *view, struct str name)
{
    const name_id id = names_find(&view->marked_names, name);
    return id == NO_NAME ? MARK_NONE : (enum band_mark)view->marks[id];
}

static bool has_marks(const struct view *view, enum band_mark mark)
{
    return view->marks && memchr(view->marks, (int)mark, view->marked_names.count);
}

static void clear_marks(struct view *view, bool hidden)
{
    for (size_t i = 0; i < view->marked_names.count; i++) {
        if ((view->marks[i] == MARK_HIDDEN) == hidden)
            view->marks[i] = MARK_NONE;
    }
    note_change(view);
}

bool view_clear_selection(struct view *view)
{
    if (view->selected.count == 0 && !has_marks(view, MARK_SELECTED))
        return false;
    words_free(&view->selected);
    view->fits_selection = false;
    clear_marks(view, false);
    return true;
}

bool view_unhide(struct view *view)
{
    if (!has_marks(view, MARK_HIDDEN))
        return false;
    clear_marks(view, true);
    return true;
}

void view_show_alone(struct view *view, struct str name)
{
    free(view->alone);
    view->alone = name.length > 0 ? str_copy(name) : NULL;
    note_change(view);
}

void view_fit_to_selection(struct view *view)
{
    pattern_free(&view->filter);
    view_show_alone(view, STR(""));
    view->fits_selection = true;
}

bool view_set_filter(struct view *view, struct str expression, struct buffer *error)
{
    /* Case matters only if the expression has a capital. */
    bool has_capital = false;
    for (size_t i = 0; i < expression.length; i++)
        has_capital = has_capital || is_upper(expression.at[i]);
    if (expression.length == 0)
        pattern_free(&view->filter);
    else if (!pattern_compile(&view->filter, expression, REG_NOSUB | (has_capital ? 0 : REG_ICASE),
                              error))
        return false;
    note_change(view);
    return true;
}

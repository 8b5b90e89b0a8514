#include "panes/bands.h"

#include "present/colours.h"

static struct str band_to_act_on(struct pane *pane, struct controls controls)
{
    if (!query_is_tree(controls.query) && !query_has_bands(controls.query)) {
        message_say(controls.message, ROLE_FAINT, "There are no bands here.");
        return STR("");
    }
    if (hit_boxes_find(&pane->hit_boxes, pane->focus) == pane->hit_boxes.count)
        pane_move_focus(pane, 1);
    const struct str name = pane_focus_name(pane, controls.query);
    if (name.length == 0)
        message_say(controls.message, ROLE_FAINT,
                    "That is no single band; the table lists every one.");
    return name;
}

bool bands_select(struct pane *pane, struct controls controls)
{
    const struct str name = band_to_act_on(pane, controls);
    if (name.length == 0)
        return false;
    const size_t band = series_band_of(query_main_series(controls.query), pane->focus);
    const bool was_selected =
        band != NO_BAND && query_roles(controls.query)->of_band[band] == BAND_SELECTED;
    view_mark(controls.view, name, was_selected ? MARK_UNSELECTED : MARK_SELECTED);
    return true;
}

bool bands_hide(struct pane *pane, struct controls controls)
{
    const struct str name = band_to_act_on(pane, controls);
    if (name.length > 0)
        view_mark(controls.view, name,
                  view_mark_of(controls.view, name) == MARK_HIDDEN ? MARK_NONE : MARK_HIDDEN);
    return name.length > 0;
}

bool bands_show_alone(struct pane *pane, struct controls controls)
{
    const struct str name = band_to_act_on(pane, controls);
    if (name.length > 0) {
        view_show_alone(controls.view, name);
        controls.view->kind = VIEW_GRAPH;
    }
    return name.length > 0;
}

static void next_order(struct controls controls)
{
    struct view *view = controls.view;
    view->order = (view->order + 1) % SORT_KINDS;
    message_say(controls.message, ROLE_FAINT, "Sorted by %s.", band_order_names[view->order]);
    /* A new order is meant exactly, not as a drift from the old one. */
    colour_memory_forget_order(controls.query->colours);
}

bool bands_act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    if (action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH)
        pane_cycle_focus(pane, by);
    else if (action == ACTION_SELECT)
        bands_select(pane, controls);
    else if (action == ACTION_HIDE)
        bands_hide(pane, controls);
    else if (action == ACTION_OPEN)
        bands_show_alone(pane, controls);
    else if (action == ACTION_SORT)
        next_order(controls);
    else
        return false;
    return true;
}

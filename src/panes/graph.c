/* The graph over time, with its cursor, its scale and its legend of bands. */
#include <math.h>
#include <stdlib.h>

#include "panes/bands.h"
#include "present/cells/dashboard.h"
#include "query/zoom.h"

enum { SHORTEST_DRAG = 2 };

struct graph_state {
    struct graph graph;
    bool is_pressed;
    int press_x;
};

static struct plot *plot_of(const struct pane *pane)
{
    return &((struct graph_state *)pane->state)->graph.plot;
}

static bool available(const struct query *query)
{
    return !query_is_tree(query) || run_has_call_times(query->run);
}

static void release(struct pane *pane)
{
    graph_free(&((struct graph_state *)pane->state)->graph);
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    release(pane);
    struct dashboard dashboard = {pane->focus, &pane->hit_boxes};
    draw_dashboard(grid, query, &dashboard);
    ((struct graph_state *)pane->state)->graph = dashboard.graph;
    pane->shows_detail = dashboard.shows_detail;
}

/* Puts the cursor on the sample that is shown nearest to the graph's x. */
static void place_cursor(const struct plot *plot, struct view *view, int x)
{
    for (int distance = 0; distance < plot->width; distance++) {
        for (int side = x - distance; side <= x + distance; side += MAX(2 * distance, 1)) {
            if (side >= 0 && side < plot->width && !isnan(plot->sample_times[side])) {
                view->has_cursor = true;
                view->cursor = plot->sample_times[side];
                return;
            }
        }
    }
}

/* Past the edge of the graph, the range moves along. */
static void step_beyond(struct controls controls, int by)
{
    struct query *query = controls.query;
    const struct time_range visible = zoom_visible(query);
    const struct history *history = &query_main_series(query)->history;
    if (history->count == 0 ||
        (by < 0 ? visible.from <= query->extent.from : visible.to >= query->extent.to))
        return;
    const double neighbour = history->slices[by < 0 ? 0 : history->count - 1].time;
    const double step = (visible.to - visible.from) / 100;
    const double next = by < 0 ? visible.from - step : visible.to + step;
    const bool is_outside = neighbour < visible.from || neighbour > visible.to;
    zoom_set_cursor(controls.view, query, is_outside ? neighbour : next);
}

static void step_cursor(const struct plot *plot, struct controls controls, int by)
{
    struct view *view = controls.view;
    if (plot->width == 0)
        return;
    /* Without a cursor the legend is at the last sample, so that is where it starts from. */
    if (!view->has_cursor)
        place_cursor(plot, view, plot->width - 1);
    int x = (int)CLAMP(plot_x(plot, view->cursor), 0, plot->width - 1) + by;
    while (x >= 0 && x < plot->width && isnan(plot->sample_times[x]))
        x += by;
    if (x >= 0 && x < plot->width)
        view->cursor = plot->sample_times[x];
    else
        step_beyond(controls, by);
}

/* A fixed range becomes a window of the same length. */
static void follow_end(struct controls controls)
{
    struct view *view = controls.view;
    const struct time_range visible = zoom_visible(controls.query);
    if (!isinf(view->range.from) || !isinf(view->range.to)) {
        zoom_all(view);
        view->window = visible.to - visible.from;
    }
    view->has_cursor = false;
}

static void change_scale(const struct plot *plot, struct view *view, int by)
{
    const struct axis *axis = &plot->panels[0].axis;
    const double low = axis->is_log ? 0 : MAX(axis->low, 0);
    if (plot->panel_count > 0)
        view->max =
            (struct quantity){CLAMP(low + ldexp(axis->high - low, by), 1e-9, 1e19), QUANTITY_PLAIN};
}

static void change_top(const struct plot *plot, struct view *view, int by)
{
    int drawn = 0;
    for (size_t i = 0; plot->panel_count > 0 && i < plot->panels[0].band_layer_count; i++)
        drawn += plot->panels[0].layers[i].name != REST_NAME;
    if (plot->panel_count > 0 && plot->panels[0].is_banded)
        view->top = (size_t)CLAMP(drawn + by, 1, MAX_TOP);
}

static void select_band(struct pane *pane, struct controls controls)
{
    if (bands_select(pane, controls) &&
        view_mark_of(controls.view, pane_focus_name(pane, controls.query)) == MARK_SELECTED)
        message_say(controls.message, ROLE_FAINT,
                    "Selected. The table lists every band, to select more.");
}

static void hide_band(struct pane *pane, struct controls controls)
{
    if (!bands_hide(pane, controls))
        return;
    const name_id hidden = pane->focus;
    pane_move_focus(pane, 1);
    pane->focus = pane->focus == hidden ? NO_NAME : pane->focus;
}

static void open_band_or_sample(struct pane *pane, struct controls controls)
{
    if (pane_focus_name(pane, controls.query).length == 0 && query_has_stacks(controls.query))
        controls.view->kind = VIEW_FLAME;
    else
        bands_show_alone(pane, controls);
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        if (pane->focus == NO_NAME && by == -1)
            pane_cycle_focus(pane, by);
        else
            pane_move_focus(pane, by);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        step_cursor(plot_of(pane), controls, by);
        return true;
    case ACTION_START:
        zoom_set_cursor(controls.view, controls.query, controls.query->extent.from);
        return true;
    case ACTION_END:
        follow_end(controls);
        return true;
    case ACTION_SCALE_HALVE:
    case ACTION_SCALE_DOUBLE:
        change_scale(plot_of(pane), controls.view, by);
        return true;
    case ACTION_FEWER:
    case ACTION_MORE:
        change_top(plot_of(pane), controls.view, by);
        return true;
    case ACTION_SELECT:
        select_band(pane, controls);
        return true;
    case ACTION_HIDE:
        hide_band(pane, controls);
        return true;
    case ACTION_OPEN:
        open_band_or_sample(pane, controls);
        return true;
    default:
        return bands_act(pane, controls, action, by);
    }
}

/* A drag chooses a time range; a click puts the cursor and the focus there. */
static void end_drag(struct pane *pane, struct view *view, struct pointer_event event)
{
    const struct graph_state *state = pane->state;
    const struct graph *graph = &state->graph;
    const struct plot *plot = &graph->plot;
    const int from = CLAMP(state->press_x - graph->plot_box.x, 0, plot->width - 1);
    const int to = CLAMP(event.x - graph->plot_box.x, 0, plot->width - 1);
    if (abs(to - from) >= SHORTEST_DRAG) {
        view->range =
            (struct time_range){plot_time(plot, MIN(from, to)), plot_time(plot, MAX(from, to) + 1)};
        view->window = 0;
        view->has_cursor = false;
        return;
    }
    pane->focus = graph_band_at(graph, event.x, event.y);
    place_cursor(plot, view, to);
}

static void turn_wheel(const struct graph *graph, struct controls controls,
                       struct pointer_event event)
{
    const int x = CLAMP(event.x - graph->plot_box.x, 0, graph->plot.width);
    const double time = MIN(plot_time(&graph->plot, x), controls.query->extent.to);
    const char *why_not = zoom_around(controls.view, controls.query, time, event.by);
    if (why_not)
        message_say(controls.message, ROLE_FAINT, "%s", why_not);
}

static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    struct graph_state *state = pane->state;
    if (state->graph.plot.width == 0)
        return false;
    if (event.kind == POINTER_WHEEL) {
        turn_wheel(&state->graph, controls, event);
    } else if (event.kind == POINTER_PRESS) {
        state->is_pressed = box_contains(state->graph.plot_box, event.x, event.y);
        state->press_x = event.x;
        if (pane_focus_at(pane, event) && pane->focus != REST_NAME)
            select_band(pane, controls);
    } else if (state->is_pressed) {
        state->is_pressed = false;
        end_drag(pane, controls.view, event);
    }
    return true;
}

static const enum action_id hints[] = {
    ACTION_SELECT, ACTION_LEFT,  ACTION_ZOOM_IN, ACTION_NEXT_COLUMN, ACTION_FILTER,
    ACTION_FREEZE, ACTION_WRITE, ACTION_GROUP,   ACTION_LOG,         ACTION_COUNT,
};

const struct pane_ops graph_pane = {
    .kind = VIEW_GRAPH,
    .title = "Graph",
    .available = available,
    .draw = draw,
    .act = act,
    .hints = hints,
    .focuses_names = true,
    .point = point,
    .picture = &graph_picture,
    .state_size = sizeof(struct graph_state),
    .release = release,
};

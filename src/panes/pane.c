#include "panes/pane.h"

#include <limits.h>
#include <stdlib.h>

#include "present/caption.h"

enum { WHEEL_ROWS = 3 };

struct pane pane_new(const struct pane_ops *ops)
{
    return (struct pane){.ops = ops, .state = xcalloc(1, ops->state_size), .focus = NO_NAME};
}

void pane_free(struct pane *pane)
{
    if (pane->ops->release)
        pane->ops->release(pane);
    free(pane->state);
    free(pane->zoom.names);
    free(pane->hit_boxes.items);
}

static void forget_run(struct pane *pane, uint64_t next_run)
{
    struct pane fresh = pane_new(pane->ops);
    fresh.scroll = pane->scroll;
    fresh.run_id = next_run;
    pane_free(pane);
    *pane = fresh;
}

void pane_draw(struct pane *pane, struct query *query, struct grid *grid, struct box box)
{
    if (pane->run_id != query->run_id)
        forget_run(pane, query->run_id);
    struct grid window = grid_window(grid, box);
    pane->box = box;
    pane->hit_boxes.count = 0;
    pane->shows_detail = false;
    pane->page = MAX(box.height, 1);
    if (window.width == 0 || window.height == 0)
        return;
    if (pane->ops->needs_no_data || query_has_data(query))
        pane->ops->draw(pane, query, &window);
    else
        grid_message(&window, caption_empty(query),
                     query->run->has_failed ? ROLE_ALARM : ROLE_PLAIN);

    /* No key should act on a band that a filter has taken away. */
    if (pane->ops->focuses_names && !query->is_working &&
        hit_boxes_find(&pane->hit_boxes, pane->focus) == pane->hit_boxes.count)
        pane->focus = NO_NAME;
}

static bool is_ready(const struct pane *pane, const struct query *query)
{
    return pane->run_id == query->run_id && (pane->ops->needs_no_data || query_has_data(query));
}

bool pane_act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    if (!is_ready(pane, controls.query))
        return false;
    if (pane->ops->act(pane, controls, action, by))
        return true;

    /* Unless a pane knows better, these are longer or shorter moves. */
    const int rows = action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN ? MAX(pane->page, 1)
                     : action == ACTION_START || action == ACTION_END       ? INT_MAX / 2
                     : action == ACTION_NEXT_MATCH || action == ACTION_PREVIOUS_MATCH ? 1
                                                                                      : 0;
    return rows > 0 && pane->ops->act(pane, controls, by < 0 ? ACTION_UP : ACTION_DOWN, by * rows);
}

void pane_point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    event.x -= pane->box.x;
    event.y -= pane->box.y;
    if (is_ready(pane, controls.query) && pane->ops->point &&
        pane->ops->point(pane, controls, event))
        return;
    if (event.kind == POINTER_WHEEL)
        pane_act(pane, controls, event.by < 0 ? ACTION_UP : ACTION_DOWN, event.by * WHEEL_ROWS);
}

void pane_take_over(struct pane *pane, struct pane *from)
{
    if (pane->run_id != from->run_id)
        forget_run(pane, from->run_id);
    pane->focus = from->focus;
    pane->opens_focus = from->opens_focus;
    from->opens_focus = false;
}

struct str pane_focus_name(const struct pane *pane, const struct query *query)
{
    const bool has_focus = pane->ops->focuses_names && pane->run_id == query->run_id &&
                           pane->focus < query->run->names.count;
    return has_focus ? names_text(&query->run->names, pane->focus) : STR("");
}

void message_say(struct message *message, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_truncate(&message->text, 0);
    buffer_vprintf(&message->text, format, arguments);
    va_end(arguments);
    message->role = role;
}

size_t position_moved(size_t position, int by, size_t last)
{
    return by < 0 ? position - MIN(position, (size_t) - (int64_t)by)
                  : MIN(position + (size_t)by, last);
}

void pane_move_focus(struct pane *pane, int by)
{
    const struct hit_boxes *hit_boxes = &pane->hit_boxes;
    if (hit_boxes->count == 0)
        return;
    const size_t present = hit_boxes_find(hit_boxes, pane->focus);
    const size_t last = hit_boxes->count - 1;
    const size_t next =
        present > last ? position_moved(0, by - 1, last) : position_moved(present, by, last);
    pane->focus = hit_boxes->items[next].id;
}

void pane_cycle_focus(struct pane *pane, int by)
{
    const struct hit_boxes *hit_boxes = &pane->hit_boxes;
    const size_t present = hit_boxes_find(hit_boxes, pane->focus);
    if (hit_boxes->count == 0)
        return;
    const size_t last = hit_boxes->count - 1;
    const bool starts_over = present > last || present == (by > 0 ? last : 0);
    pane->focus =
        hit_boxes->items[starts_over ? (by > 0 ? 0 : last) : position_moved(present, by, last)].id;
}

bool pane_focus_at(struct pane *pane, struct pointer_event event)
{
    const size_t hit = hit_boxes_at(&pane->hit_boxes, event.x, event.y);
    if (event.kind != POINTER_PRESS || hit == pane->hit_boxes.count)
        return false;
    pane->focus = pane->hit_boxes.items[hit].id;
    return true;
}

void pane_next_frame_order(struct controls controls, const char *third)
{
    enum band_order *order = &controls.view->order;
    *order = *order == SORT_SIZE ? SORT_PEAK : *order == SORT_NAME ? SORT_SIZE : SORT_NAME;
    message_say(controls.message, ROLE_FAINT, "Sorted by %s.",
                *order == SORT_SIZE   ? "total"
                : *order == SORT_NAME ? "name"
                                      : third);
}

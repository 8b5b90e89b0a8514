/* A click selects, a drag chooses a time range, and the wheel zooms or scrolls. */
#include <stdlib.h>

#include "ui/commands.h"

enum { WHEEL_ROWS = 3, SHORTEST_DRAG = 2 };

static void click_target(struct viewer *viewer, uint32_t id)
{
    struct scene *scene = &viewer->scene;
    if (viewer_kind(viewer) != VIEW_FLAME) {
        scene->focus = id;
        if (id != REST_NAME && !(scene_is_tree(scene) && viewer_kind(viewer) == VIEW_TABLE))
            command_select(viewer, 0);
        return;
    }
    /* A second click zooms in; on the zoomed frame itself, one level out. */
    const struct tree *tree = scene_flame(scene);
    if (id >= tree->count)
        return;
    if (id == trail_follow(&scene->focused_frame, tree))
        trail_set(&scene->zoom, tree,
                  id != TREE_ROOT && id == trail_follow(&scene->zoom, tree) ? tree->nodes[id].parent
                                                                            : id);
    trail_set(&scene->focused_frame, tree, id);
}

static void press(struct viewer *viewer, int x, int y)
{
    const struct drawing *drawing = &viewer->drawing;
    viewer->is_pressed = box_contains(drawing->plot_box, x, y);
    viewer->press_x = x;
    for (size_t i = 0; i < drawing->target_count; i++) {
        if (box_contains(drawing->targets[i].box, x, y))
            click_target(viewer, drawing->targets[i].id);
    }
}

static void release(struct viewer *viewer, int x, int y)
{
    const struct drawing *drawing = &viewer->drawing;
    const struct plot *plot = &drawing->plot;
    const bool was_pressed = viewer->is_pressed;
    viewer->is_pressed = false;
    if (!was_pressed || plot->width == 0)
        return;

    const int from = CLAMP(viewer->press_x - drawing->plot_box.x, 0, plot->width - 1);
    const int to = CLAMP(x - drawing->plot_box.x, 0, plot->width - 1);
    if (abs(to - from) >= SHORTEST_DRAG) {
        viewer->view->range =
            (struct time_range){plot_time(plot, MIN(from, to)), plot_time(plot, MAX(from, to) + 1)};
        viewer->view->window = 0;
        viewer->view->has_cursor = false;
        return;
    }
    const struct panel *panel = &plot->panels[0];
    const struct box box = drawing->first_panel_box;
    const size_t layer = box_contains(box, x, y)
                             ? draw_layer_at(panel, viewer->view, box, to, y - box.y)
                             : panel->layer_count;
    viewer->scene.focus = layer < panel->layer_count ? panel->layers[layer].name : NO_NAME;
    place_cursor(viewer, to);
}

static void turn_wheel(struct viewer *viewer, int x, int by)
{
    const struct plot *plot = &viewer->drawing.plot;
    if (plot->width > 0)
        zoom_around(viewer,
                    MIN(plot_time(plot, CLAMP(x - viewer->drawing.plot_box.x, 0, plot->width)),
                        viewer->scene.extent.to),
                    by);
    else
        command_move(viewer, viewer_kind(viewer) == VIEW_FLAME ? by : by * WHEEL_ROWS);
}

void mouse_take(struct viewer *viewer, const struct input_event *event)
{
    const bool is_wheel = event->kind == INPUT_WHEEL_UP || event->kind == INPUT_WHEEL_DOWN;
    if (viewer->dialog != DIALOG_NONE) {
        if (is_wheel && viewer->dialog <= DIALOG_COLUMNS)
            dialog_take_key(viewer, event->kind == INPUT_WHEEL_UP ? PRESS_UP : PRESS_DOWN);
    } else if (is_wheel) {
        turn_wheel(viewer, event->x, event->kind == INPUT_WHEEL_UP ? -1 : 1);
    } else if (scene_has_data(&viewer->scene)) {
        (event->kind == INPUT_PRESS ? press : release)(viewer, event->x, event->y);
    }
}

/* Commands that move the time cursor and change the visible range. */
#include <limits.h>
#include <math.h>

#include "ui/commands.h"

/* Zooming in stops at about this many samples. */
enum { FEWEST_VISIBLE_SAMPLES = 3 };

static struct time_range visible_range(const struct scene *scene)
{
    return (struct time_range){MAX(scene->query.range.from, scene->extent.from),
                               MIN(scene->query.range.to, scene->extent.to)};
}

/* Shows that much time from there on, as far as the run allows. */
static void show_range(struct viewer *viewer, double from, double span)
{
    const struct time_range extent = viewer->scene.extent;
    command_zoom_all(viewer, 0);
    if (span < (extent.to - extent.from) * 0.999) {
        from = CLAMP(from, extent.from, extent.to - span);
        viewer->view->range =
            (struct time_range){from, from >= extent.to - span ? extent.to : from + span};
    }
}

static void set_cursor(struct viewer *viewer, double time)
{
    const struct time_range visible = visible_range(&viewer->scene);
    const double span = visible.to - visible.from;
    viewer->view->has_cursor = true;
    viewer->view->cursor = time;
    if (time < visible.from || time > visible.to)
        show_range(viewer, time - span / 2, span);
}

void place_cursor(struct viewer *viewer, int x)
{
    const struct plot *plot = &viewer->drawing.plot;
    for (int distance = 0; distance < plot->width; distance++) {
        for (int side = x - distance; side <= x + distance; side += MAX(2 * distance, 1)) {
            if (side >= 0 && side < plot->width && !isnan(plot->sample_times[side])) {
                viewer->view->has_cursor = true;
                viewer->view->cursor = plot->sample_times[side];
                return;
            }
        }
    }
}

/* Past the edge of the graph, the range moves along. */
static void step_beyond(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    const struct time_range visible = visible_range(scene);
    const struct series *series = scene_series(scene, scene->columns[0]);
    const struct history *history = &series->history;
    if (history->count == 0 ||
        (by < 0 ? visible.from <= scene->extent.from : visible.to >= scene->extent.to))
        return;
    const double neighbour = history->slices[by < 0 ? 0 : history->count - 1].time;
    const double step = (visible.to - visible.from) / 100;
    const bool is_outside = neighbour < visible.from || neighbour > visible.to;
    set_cursor(viewer, is_outside ? neighbour : by < 0 ? visible.from - step : visible.to + step);
}

void command_step(struct viewer *viewer, int by)
{
    const struct plot *plot = &viewer->drawing.plot;
    if (viewer_kind(viewer) == VIEW_FLAME) {
        step_among_frames(viewer, by);
        return;
    }
    if (plot->width == 0)
        return;
    /* Without a cursor the legend is at the last sample, so that is where it starts from. */
    if (!viewer->view->has_cursor)
        place_cursor(viewer, plot->width - 1);
    int x = (int)CLAMP(plot_x(plot, viewer->view->cursor), 0, plot->width - 1) + by;
    while (x >= 0 && x < plot->width && isnan(plot->sample_times[x]))
        x += by;
    if (x >= 0 && x < plot->width)
        viewer->view->cursor = plot->sample_times[x];
    else
        step_beyond(viewer, by);
}

void command_go_to_edge(struct viewer *viewer, int by)
{
    struct view *view = viewer->view;
    const struct time_range visible = visible_range(&viewer->scene);
    if (viewer_kind(viewer) != VIEW_GRAPH) {
        command_move(viewer, by * (INT_MAX / 2));
    } else if (by < 0) {
        set_cursor(viewer, viewer->scene.extent.from);
    } else {
        if (viewer->is_frozen)
            command_freeze(viewer, 0);
        if (!isinf(view->range.from) || !isinf(view->range.to)) {
            command_zoom_all(viewer, 0);
            view->window = visible.to - visible.from;
        }
        view->has_cursor = false;
    }
}

void command_go_to_peak(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    const struct series *series = scene_series(scene, scene->columns[0]);
    (void)by;
    if (series && series->samples > 0)
        set_cursor(viewer, series->peak_time);
}

static bool can_zoom_in(struct viewer *viewer)
{
    struct scene *scene = &viewer->scene;
    const struct series *series = scene_series(scene, scene->columns[0]);
    const struct time_range visible = visible_range(scene);
    if (series && series->samples > FEWEST_VISIBLE_SAMPLES &&
        visible.to - visible.from > MAX(fabs(visible.to) * 1e-11, 1e-6))
        return true;
    viewer_say(viewer, ROLE_FAINT,
               series ? "That is as close as the samples allow."
                      : "This profile has no time axis.");
    return false;
}

void zoom_around(struct viewer *viewer, double time, int by)
{
    const struct time_range visible = visible_range(&viewer->scene);
    if (by > 0 || can_zoom_in(viewer))
        show_range(viewer, time - ldexp(time - visible.from, by),
                   ldexp(visible.to - visible.from, by));
}

void command_zoom(struct viewer *viewer, int by)
{
    struct view *view = viewer->view;
    const struct time_range extent = viewer->scene.extent;
    const struct time_range visible = visible_range(&viewer->scene);
    const double span = ldexp(visible.to - visible.from, by);
    if (by < 0 && !can_zoom_in(viewer))
        return;
    if (view->has_cursor || visible.to < extent.to) {
        show_range(viewer,
                   (view->has_cursor ? view->cursor : (visible.from + visible.to) / 2) - span / 2,
                   span);
    } else {
        /* At the end of a run, the view stays there as it grows. */
        command_zoom_all(viewer, 0);
        view->window = span < (extent.to - extent.from) * 0.999 ? span : 0;
    }
}

void command_zoom_all(struct viewer *viewer, int by)
{
    (void)by;
    viewer->view->range = view_new().range;
    viewer->view->window = 0;
}

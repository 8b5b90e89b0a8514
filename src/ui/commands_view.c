/* Commands that change what is shown, and how. */
#include <math.h>

#include "chart/colours.h"
#include "ui/commands.h"

void command_repaint(struct viewer *viewer, int by)
{
    (void)by;
    viewer->wants_repaint = true;
}

void command_freeze(struct viewer *viewer, int by)
{
    struct scene *scene = &viewer->scene;
    (void)by;
    viewer->is_frozen = !viewer->is_frozen;
    viewer->was_live = scene->subject.is_live;
    viewer->frozen_at = scene_has_data(scene) ? scene->extent.to : INFINITY;
    viewer_pin(viewer, viewer->is_frozen ? scene->run : NULL);
    if (viewer->is_frozen)
        viewer_say(viewer, ROLE_ACCENT, "The display is frozen; reading goes on.");
}

void command_switch_view(struct viewer *viewer, int by)
{
    const int kinds = VIEW_KINDS - 1;
    int kind = (int)viewer_kind(viewer);
    do
        kind = (kind - 1 + by + kinds) % kinds + 1;
    while (!viewer_can_show(viewer, (enum view_kind)kind));
    viewer->view->kind = (enum view_kind)kind;
}

void command_switch_run(struct viewer *viewer, int by)
{
    const struct profile *profile = viewer->tabs[viewer->tab].profile;
    size_t index = 0;
    while (index + 1 < profile->run_count &&
           profile->runs[index]->number < viewer->scene.run->number)
        index++;

    if (by < 0 ? index > 0 : index + 1 < profile->run_count) {
        index = by < 0 ? index - 1 : index + 1;
        viewer_pin(viewer, index + 1 < profile->run_count ? profile->runs[index] : NULL);
    } else if (viewer->tab_count > 1) {
        viewer->tab = (viewer->tab + (by < 0 ? viewer->tab_count - 1 : 1)) % viewer->tab_count;
        viewer_pin(viewer, NULL);
    } else {
        viewer_say(viewer, ROLE_FAINT, "There is no %s run.", by < 0 ? "earlier" : "later");
        return;
    }
    viewer->is_frozen = viewer->view->has_cursor = false;
}

void command_next_column(struct viewer *viewer, int by)
{
    const struct run *run = viewer->scene.run;
    (void)by;
    if (viewer->scene.column_count == 0)
        return;
    const size_t present = viewer->scene.columns[0];
    size_t column = present;
    do
        column = (column + 1) % run->column_count;
    while (column != present &&
           (run->columns[column]->spec.hidden || !run_column_has_data(run, column)));
    if (column == present && viewer->scene.column_count == 1)
        viewer_say(viewer, ROLE_FAINT, "There is no other column.");
    if (!run_has_bands(run) && !run->calls)
        view_clear_selection(viewer->view);
    words_free(&viewer->view->columns);
    words_add(&viewer->view->columns, str_of(run->columns[column]->spec.name));
    viewer->view->max = (struct quantity){0};
}

void command_scale(struct viewer *viewer, int by)
{
    const struct plot *plot = &viewer->drawing.plot;
    struct view *view = viewer->view;
    if (by == 0) {
        view->max = (struct quantity){0};
        view->fits_selection = false;
    } else if (plot->panel_count > 0) {
        view->max = (struct quantity){CLAMP(ldexp(plot->panels[0].axis.high, by), 1e-9, 1e19),
                                      QUANTITY_PLAIN};
    }
}

void command_toggle(struct viewer *viewer, int toggle)
{
    struct view *view = viewer->view;
    bool *const flags[] = {
        [TOGGLE_LOG] = &view->is_log,
        [TOGGLE_PERCENT] = &view->is_percent,
        [TOGGLE_LINES] = &view->as_lines,
        [TOGGLE_INVERTED] = &view->is_inverted,
    };
    *flags[toggle] = !*flags[toggle];
    if (toggle == TOGGLE_PERCENT)
        view->max = (struct quantity){0};
    if (toggle == TOGGLE_INVERTED)
        viewer->scene.zoom.length = viewer->scene.focused_frame.length = 0;
}

/* Frames know three orders; any other than size and name stands for the third. */
void command_sort(struct viewer *viewer, int by)
{
    struct view *view = viewer->view;
    const bool is_flame = viewer_kind(viewer) == VIEW_FLAME;
    (void)by;
    if (!is_flame && (!scene_is_tree(&viewer->scene) || viewer_kind(viewer) == VIEW_GRAPH)) {
        view->order = (view->order + 1) % SORT_KINDS;
        viewer_say(viewer, ROLE_FAINT, "Sorted by %s.", band_order_names[view->order]);
    } else {
        view->order = view->order == SORT_SIZE   ? SORT_PEAK
                      : view->order == SORT_NAME ? SORT_SIZE
                                                 : SORT_NAME;
        viewer_say(viewer, ROLE_FAINT, "Sorted by %s.",
                   view->order == SORT_SIZE   ? "total"
                   : view->order == SORT_NAME ? "name"
                   : is_flame                 ? "first appearance"
                                              : "self");
    }
    /* A new order is meant exactly, not as a drift from the old one. */
    colour_memory_forget_order(viewer->scene.colours);
}

void command_group(struct viewer *viewer, int by)
{
    struct view *view = viewer->view;
    (void)by;
    if (scene_is_tree(&viewer->scene))
        view->group = view->group == GROUP_NONE ? GROUP_CLASS : GROUP_NONE;
    else
        view->group = view->group >= GROUP_PACKAGE ? GROUP_NONE : view->group + 1;
    view_show_alone(view, STR(""));
    viewer->scene.focus = NO_NAME;
    if (view->group == GROUP_NONE)
        viewer_say(viewer, ROLE_FAINT, "Not grouped.");
    else
        viewer_say(viewer, ROLE_FAINT, "Grouped by %s.", group_by_names[view->group]);
}

void command_change_top(struct viewer *viewer, int by)
{
    const struct plot *plot = &viewer->drawing.plot;
    int drawn = 0;
    for (size_t i = 0; plot->panel_count > 0 && i < plot->panels[0].band_layer_count; i++)
        drawn += plot->panels[0].layers[i].name != REST_NAME;
    if (drawn > 0)
        viewer->view->top = (size_t)CLAMP(drawn + by, 1, MAX_TOP);
}

void command_baseline(struct viewer *viewer, int by)
{
    struct run *run = viewer->scene.run;
    (void)by;
    if (viewer->baseline->run == run) {
        baseline_free(viewer->baseline);
        viewer_say(viewer, ROLE_ACCENT, "There is no baseline any more.");
        return;
    }
    const struct label number = label_printf("run %ju", (uintmax_t)run->number);
    baseline_set_run(viewer->baseline, run,
                     viewer->tab_count > 1 ? viewer->tabs[viewer->tab].name : number.text);
    viewer_say(viewer, ROLE_ACCENT, "This run is now the baseline for the others.");
}

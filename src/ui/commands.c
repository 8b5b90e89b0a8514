#include "ui/commands.h"

#include <math.h>

#include "present/caption.h"
#include "query/zoom.h"

void command_repaint(struct viewer *viewer, struct command command)
{
    (void)command;
    viewer->wants_repaint = true;
}

void command_freeze(struct viewer *viewer, struct command command)
{
    struct query *query = &viewer->query;
    (void)command;
    viewer->is_frozen = !viewer->is_frozen;
    viewer->was_live = query->subject.is_live;
    viewer->frozen_at = query_has_data(query) ? query->extent.to : INFINITY;
    viewer_pin(viewer, viewer->is_frozen ? query->subject.whole : NULL);
    if (viewer->is_frozen)
        message_say(&viewer->message, ROLE_ACCENT, "The display is frozen; reading goes on.");
}

void command_switch_view(struct viewer *viewer, struct command command)
{
    const struct pane_ops *tabs[PANE_KINDS];
    const int count = (int)panes_with_tabs(&viewer->query, tabs);
    for (int i = 0; i < count; i++) {
        if (tabs[i] == viewer->pane->ops)
            viewer->view->kind = tabs[(i + command.by + count) % count]->kind;
    }
}

void command_go_to_view(struct viewer *viewer, struct command command)
{
    const struct pane_ops *tabs[PANE_KINDS];
    if ((size_t)command.by < panes_with_tabs(&viewer->query, tabs))
        viewer->view->kind = tabs[command.by]->kind;
}

void command_switch_run(struct viewer *viewer, struct command command)
{
    const struct profile *profile = viewer_tab(viewer)->profile;
    size_t index = 0;
    while (index + 1 < profile->run_count &&
           profile->runs[index]->number < viewer->query.run->number)
        index++;

    if (command.by < 0 ? index > 0 : index + 1 < profile->run_count) {
        index = command.by < 0 ? index - 1 : index + 1;
        viewer_pin(viewer, index + 1 < profile->run_count ? profile->runs[index] : NULL);
    } else if (viewer->tab_count > 1) {
        viewer->tab =
            (viewer->tab + (command.by < 0 ? viewer->tab_count - 1 : 1)) % viewer->tab_count;
        viewer_pin(viewer, NULL);
    } else {
        message_say(&viewer->message, ROLE_FAINT, "There is no %s run.",
                    command.by < 0 ? "earlier" : "later");
        return;
    }
    viewer->is_frozen = viewer->view->has_cursor = false;
}

void command_next_column(struct viewer *viewer, struct command command)
{
    const struct run *run = viewer->query.run;
    (void)command;
    if (viewer->query.column_count == 0)
        return;
    const size_t present = viewer->query.columns[0];
    size_t column = present;
    do
        column = (column + 1) % run->column_count;
    while (column != present &&
           (run->columns[column]->spec.hidden || !run_column_has_data(run, column)));
    if (column == present && viewer->query.column_count == 1)
        message_say(&viewer->message, ROLE_FAINT, "There is no other column.");
    if (!run_has_bands(run) && !run->calls)
        view_clear_selection(viewer->view);
    view_choose_column(viewer->view, run->columns[column]->spec.name);
    view_reset_scale(viewer->view);
}

void command_scale_auto(struct viewer *viewer, struct command command)
{
    (void)command;
    view_reset_scale(viewer->view);
    viewer->view->fits_selection = false;
}

void command_toggle(struct viewer *viewer, struct command command)
{
    struct view *view = viewer->view;
    bool *flag = command.action == ACTION_LOG           ? &view->is_log
                 : command.action == ACTION_PERCENT     ? &view->is_percent
                 : command.action == ACTION_LINES       ? &view->as_lines
                 : command.action == ACTION_COLLAPSE    ? &view->collapses_recursion
                 : command.action == ACTION_WHOLE_NAMES ? &view->has_whole_names
                                                        : &view->is_inverted;
    *flag = !*flag;
    if (command.action == ACTION_PERCENT)
        view_reset_scale(view);
}

void command_clock(struct viewer *viewer, struct command command)
{
    (void)command;
    if (viewer->query.run->spec.started > 0)
        viewer->view->clock = caption_shows_clock(&viewer->query) ? CLOCK_HIDDEN : CLOCK_SHOWN;
    else
        message_say(&viewer->message, ROLE_FAINT, "This input has only one kind of time.");
}

/* The groupings of frames come in this order: detail, plain names, class. */
static enum group_by group_after(enum group_by group, bool has_detail)
{
    if (group_merges_frames(group))
        return has_detail ? GROUP_DETAIL : GROUP_NONE;
    return has_detail && group == GROUP_DETAIL ? GROUP_NONE : GROUP_CLASS;
}

void command_group(struct viewer *viewer, struct command command)
{
    struct view *view = viewer->view;
    const struct column_spec *spec =
        query_has_bands(&viewer->query) ? query_spec(&viewer->query) : NULL;
    const bool has_owners = spec && spec->is_of_snapshots;
    const enum group_by last =
        has_owners || (spec && spec->is_outside_census) ? GROUP_TYPE : GROUP_PACKAGE;
    (void)command;
    view->chose_group = true;
    if (query_is_tree(&viewer->query))
        view->group = group_after(viewer->query.scope.group, run_has_detail(viewer->query.run));
    else
        view->group =
            viewer->query.scope.group >= last ? GROUP_NONE : viewer->query.scope.group + 1;
    view_show_alone(view, STR(""));
    viewer->pane->focus = NO_NAME;
    if (view->group == GROUP_NONE)
        message_say(&viewer->message, ROLE_FAINT,
                    has_owners ? "Grouped by owner." : "Not grouped.");
    else
        message_say(&viewer->message, ROLE_FAINT, "Grouped by %s.",
                    caption_grouping(&viewer->query));
}

void command_baseline(struct viewer *viewer, struct command command)
{
    struct run *run = viewer->query.run;
    (void)command;
    if (viewer->baseline->run == run) {
        baseline_free(viewer->baseline);
        message_say(&viewer->message, ROLE_ACCENT, "There is no baseline any more.");
        return;
    }
    const struct label number = label_printf("run %ju", (uintmax_t)run->number);
    baseline_set_run(viewer->baseline, run,
                     viewer->tab_count > 1 ? viewer_tab(viewer)->name : number.text);
    message_say(&viewer->message, ROLE_ACCENT, "This run is now the baseline for the others.");
}

static bool offer_to_pane(struct viewer *viewer, struct command command)
{
    return pane_act(viewer->pane, viewer_controls(viewer), command.action, command.by);
}

void command_for_pane(struct viewer *viewer, struct command command)
{
    offer_to_pane(viewer, command);
}

void command_on_band(struct viewer *viewer, struct command command)
{
    if (command.action == ACTION_OPEN && viewer->pane->ops == &output_pane)
        command_type(viewer, command);
    else if (!offer_to_pane(viewer, command))
        message_say(&viewer->message, ROLE_FAINT, "There are no bands here.");
}

void command_go_live(struct viewer *viewer, struct command command)
{
    if (viewer->is_frozen && viewer->pane->ops == &graph_pane)
        command_freeze(viewer, command);
    offer_to_pane(viewer, command);
}

/* Undoes one thing, the most local first. */
void command_back(struct viewer *viewer, struct command command)
{
    const struct query *query = &viewer->query;
    struct view *view = viewer->view;
    struct pane *pane = viewer->pane;
    const bool names_columns = !run_has_bands(query->run) && !query->run->calls;
    if (offer_to_pane(viewer, command))
        return;
    if (view->alone) {
        view_show_alone(view, STR(""));
    } else if (view->filter.source) {
        view_set_filter(view, STR(""), NULL);
    } else if (pane->ops != &graph_pane && pane->ops != panes_default(query)) {
        view->kind = VIEW_DEFAULT;
    } else if ((!names_columns && view_clear_selection(view)) || view_unhide(view)) {
        pane->focus = NO_NAME;
    } else if (pane->focus != NO_NAME || view->has_cursor) {
        pane->focus = NO_NAME;
        view->has_cursor = false;
    } else {
        zoom_all(view);
    }
}

void command_go_to_peak(struct viewer *viewer, struct command command)
{
    const struct series *series = query_main_series(&viewer->query);
    (void)command;
    if (series && series->samples > 0)
        zoom_set_cursor(viewer->view, &viewer->query, series->peak_time);
}

/* Past the last snapshot there is no cursor, so that the view follows the run again. */
void command_step_snapshot(struct viewer *viewer, struct command command)
{
    struct query *query = &viewer->query;
    const struct snapshot_log *log = &query->run->snapshots;
    const struct snapshot *shown = query_snapshot(query);
    const size_t index = shown ? snapshot_log_from(log, shown->time) : 0;
    if (!shown)
        message_say(&viewer->message, ROLE_FAINT, "There is no snapshot here.");
    else if (command.by < 0 && index == 0)
        message_say(&viewer->message, ROLE_FAINT, "This is the first snapshot.");
    else if (command.by > 0 &&
             (index + 1 == log->count || log->marks[index + 1].time > query->extent.to))
        viewer->view->has_cursor = false;
    else
        zoom_set_cursor(viewer->view, query,
                        log->marks[command.by < 0 ? index - 1 : index + 1].time);
}

void command_zoom(struct viewer *viewer, struct command command)
{
    const char *why_not = zoom_step(viewer->view, &viewer->query, command.by);
    if (why_not)
        message_say(&viewer->message, ROLE_FAINT, "%s", why_not);
}

void command_zoom_all(struct viewer *viewer, struct command command)
{
    (void)command;
    zoom_all(viewer->view);
}

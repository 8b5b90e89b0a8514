#include "ui/viewer.h"

#include <math.h>
#include <stdlib.h>

#include "panes/findings.h"
#include "present/owner_notes.h"

void viewer_free(struct viewer *viewer)
{
    for (size_t i = 0; viewer->pane && i < PANE_KINDS; i++)
        pane_free(&viewer->panes[i]);
    free(viewer->view_tabs.items);
    query_free(&viewer->query);
    run_release(viewer->pinned_run);
    buffer_free(&viewer->request_text);
    buffer_free(&viewer->typed);
    buffer_free(&viewer->typed_before);
    buffer_free(&viewer->message.text);
}

void viewer_pin(struct viewer *viewer, struct run *run)
{
    if (run)
        run_hold(run);
    run_release(viewer->pinned_run);
    viewer->pinned_run = run;
}

static struct label place_of(const struct viewer *viewer, const struct run *run)
{
    const uint64_t runs = profile_run(viewer_tab(viewer)->profile)->number;
    const struct label input = label_printf("input %zu/%zu", viewer->tab + 1, viewer->tab_count);
    const struct label of_runs =
        label_printf("run %ju/%ju", (uintmax_t)run->number, (uintmax_t)runs);
    const struct label lane =
        label_printf("process %zu/%zu", viewer->lane + 1, run_lane_count(run));
    const char *const parts[] = {viewer->tab_count > 1 ? input.text : "",
                                 runs > 1 ? of_runs.text : "",
                                 run_lane_count(run) > 1 ? lane.text : ""};
    struct label place = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        place = label_printf("%s%s%s", place.text, *place.text && *parts[i] ? " " : "", parts[i]);
    return place;
}

/* Only the first lane has the profile that a program writes. */
static void choose_lane(struct viewer *viewer, struct run *run)
{
    const bool is_of_heaps = run->column_count > 0 && run->columns[0]->spec.is_measured;
    viewer->has_chosen_lane = viewer->has_chosen_lane && viewer->lane < run_lane_count(run);
    if (!viewer->has_chosen_lane)
        viewer->lane = is_of_heaps ? run_largest_lane(run) : 0;
}

static void choose_pane(struct viewer *viewer)
{
    const struct pane_ops *chosen = panes_chosen(&viewer->query);
    struct pane *before = viewer->pane;
    for (size_t i = 0; i < PANE_KINDS; i++) {
        if (!before)
            viewer->panes[i] = pane_new(pane_kinds[i]);
        if (pane_kinds[i] == chosen)
            viewer->pane = &viewer->panes[i];
    }
    if (before && before != viewer->pane)
        pane_take_over(viewer->pane, before);
}

void viewer_update(struct viewer *viewer, bool waits)
{
    const struct tab *tab = viewer_tab(viewer);
    struct run *run = viewer->pinned_run ? viewer->pinned_run : profile_run(tab->profile);
    const struct output_log *output = &tab->profile->output;
    const bool is_latest = run == profile_run(tab->profile);
    const double horizon = viewer->is_frozen ? viewer->frozen_at
                           : is_latest       ? tab->horizon
                                             : INFINITY;
    choose_lane(viewer, run);
    /* A message is about the run that was on the screen when it was said. */
    if (viewer->query.run_id != run_lane(run, viewer->lane)->id &&
        viewer->message.role != ROLE_ALARM)
        buffer_truncate(&viewer->message.text, 0);
    viewer->place = place_of(viewer, run);
    view_resolve_range(viewer->view, run);
    viewer->query.view = viewer->view;
    query_update(&viewer->query,
                 (struct subject){
                     .run = run_lane(run, viewer->lane),
                     .whole = run,
                     .name = tab->name,
                     .state = viewer->is_frozen ? "frozen"
                              : is_latest       ? tab->state.text
                                                : "ended",
                     .place = *viewer->place.text ? viewer->place.text : NULL,
                     .pid = is_latest ? tab->pid : 0,
                     .has_crashed = is_latest && tab->has_crashed,
                     .is_live = viewer->is_frozen ? viewer->was_live : is_latest && tab->is_live,
                     .is_replaying = !isinf(horizon),
                     .horizon = horizon,
                     .waits = waits,
                     /* What a failed compiler never came to would pass for a speed-up. */
                     .baseline = is_latest && tab->is_failed_build ? NULL : viewer->baseline,
                     .output = tab->is_program || output->count > 0 ? output : NULL,
                 });
    choose_pane(viewer);
}

void viewer_open_dialog(struct viewer *viewer, enum dialog dialog)
{
    viewer->dialog = dialog;
    viewer->dialog_row = 0;
    buffer_truncate(&viewer->typed, 0);
}

struct source_place viewer_place(struct viewer *viewer)
{
    struct pane *pane = viewer->pane;
    if (pane->ops->place)
        return pane->run_id == viewer->query.run_id ? pane->ops->place(pane, &viewer->query)
                                                    : (struct source_place){0};
    struct owner owner;
    if (pane_focus_name(pane, &viewer->query).length > 0 &&
        owner_of_band(&viewer->query, pane->focus, &owner))
        return owner_place(&viewer->query, &owner);
    const struct finding *finding = findings_focused(pane, &viewer->query);
    return finding ? finding->place : (struct source_place){0};
}

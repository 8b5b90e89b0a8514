#include "ui/viewer.h"

#include <math.h>

#include "ui/commands.h"

void viewer_free(struct viewer *viewer)
{
    drawing_free(&viewer->drawing);
    scene_free(&viewer->scene);
    run_release(viewer->pinned_run);
    buffer_free(&viewer->typed);
    buffer_free(&viewer->typed_before);
    buffer_free(&viewer->message);
}

void viewer_say(struct viewer *viewer, enum role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_truncate(&viewer->message, 0);
    buffer_vprintf(&viewer->message, format, arguments);
    va_end(arguments);
    viewer->message_role = role;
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
    const uint64_t runs = profile_run(viewer->tabs[viewer->tab].profile)->number;
    const struct label input = label_printf("input %zu/%zu", viewer->tab + 1, viewer->tab_count);
    const struct label of_runs =
        label_printf("run %ju/%ju", (uintmax_t)run->number, (uintmax_t)runs);
    const bool has_inputs = viewer->tab_count > 1;
    return label_printf("%s%s%s", has_inputs ? input.text : "", has_inputs && runs > 1 ? " " : "",
                        runs > 1 ? of_runs.text : "");
}

void viewer_aim(struct viewer *viewer, bool waits)
{
    const struct tab *tab = &viewer->tabs[viewer->tab];
    struct run *run = viewer->pinned_run ? viewer->pinned_run : profile_run(tab->profile);
    const bool is_latest = run == profile_run(tab->profile);
    const double horizon = viewer->is_frozen ? viewer->frozen_at
                           : is_latest       ? tab->horizon
                                             : INFINITY;
    /* A message is about the run that was on the screen when it was said. */
    if (viewer->scene.run_id != run->id && viewer->message_role != ROLE_ALARM)
        buffer_truncate(&viewer->message, 0);
    viewer->place = place_of(viewer, run);
    viewer->scene.view = viewer->view;
    viewer->scene.style = viewer->style;
    scene_aim(&viewer->scene,
              (struct subject){
                  .run = run,
                  .name = tab->name,
                  .state = viewer->is_frozen ? "frozen"
                           : is_latest       ? tab->state.text
                                             : "ended",
                  .place = *viewer->place.text ? viewer->place.text : NULL,
                  .is_live = viewer->is_frozen ? viewer->was_live : is_latest && tab->is_live,
                  .is_replaying = !isinf(horizon),
                  .horizon = horizon,
                  .waits = waits,
                  .baseline = viewer->baseline,
              });
}

bool viewer_can_show(const struct viewer *viewer, enum view_kind kind)
{
    const struct tab *tab = &viewer->tabs[viewer->tab];
    if (kind == VIEW_OUTPUT)
        return tab->is_program || tab->profile->output.count > 0;
    return scene_can_show(&viewer->scene, kind);
}

enum view_kind viewer_kind(const struct viewer *viewer)
{
    return scene_kind(&viewer->scene);
}

struct str viewer_focus_name(struct viewer *viewer)
{
    struct scene *scene = &viewer->scene;
    const enum view_kind kind = viewer_kind(viewer);
    if (kind == VIEW_FLAME && scene_has_data(scene))
        return tree_name(scene_flame(scene),
                         trail_follow(&scene->focused_frame, scene_flame(scene)));
    const bool has_focus = kind <= VIEW_TABLE && scene->focus < scene->run->names.count;
    return has_focus ? names_text(&scene->run->names, scene->focus) : STR("");
}

void viewer_take(struct viewer *viewer, const struct input_event *event)
{
    viewer_aim(viewer, false);
    if (event->kind != INPUT_KEY) {
        mouse_take(viewer, event);
        return;
    }
    buffer_truncate(&viewer->message, 0);
    const struct action *action = key_map_action(viewer->keys, event->key);
    if (viewer->dialog != DIALOG_NONE)
        dialog_take_key(viewer, event->key);
    else if (action && (!action->needs_data || scene_has_data(&viewer->scene)))
        action->perform(viewer, action->argument);
}

void viewer_interrupt(struct viewer *viewer)
{
    if (viewer->dialog == DIALOG_QUIT_PROGRAM)
        viewer->request = REQUEST_QUIT_ENDING_PROGRAM;
    else if (viewer->tabs[0].is_running)
        command_quit(viewer, 0);
    else
        viewer->request = REQUEST_QUIT;
}

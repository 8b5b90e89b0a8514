/* The commands that open a dialog, or that ask something of the loop. */
#include "base/system.h"
#include "ui/commands.h"

void command_quit(struct viewer *viewer, struct command command)
{
    (void)command;
    for (size_t i = 0; i < viewer->tab_count; i++) {
        if (viewer->tabs[i].is_running || viewer->tabs[i].has_pipe_writer) {
            viewer_open_dialog(viewer,
                               viewer->tabs[i].is_running ? DIALOG_QUIT_PROGRAM : DIALOG_QUIT_PIPE);
            return;
        }
    }
    viewer->request = REQUEST_QUIT;
}

static bool can_run_again(struct viewer *viewer)
{
    if (!viewer_tab(viewer)->is_program)
        message_say(&viewer->message, ROLE_FAINT,
                    "Only a program that was started as heaptop -- PROGRAM can be run again.");
    return viewer_tab(viewer)->is_program;
}

void command_rerun(struct viewer *viewer, struct command command)
{
    (void)command;
    if (!can_run_again(viewer))
        return;
    if (viewer_tab(viewer)->is_running)
        viewer_open_dialog(viewer, DIALOG_RERUN);
    else
        viewer->request = REQUEST_RERUN;
}

void command_choose_breakdown(struct viewer *viewer, struct command command)
{
    (void)command;
    if (can_run_again(viewer))
        viewer_open_dialog(viewer, DIALOG_BREAKDOWN);
}

void command_next_process(struct viewer *viewer, struct command command)
{
    (void)command;
    if (!viewer_has_lanes(viewer)) {
        message_say(&viewer->message, ROLE_FAINT, "There is no other GHC process.");
        return;
    }
    viewer->lane = (viewer->lane + 1) % run_lane_count(viewer->query.subject.whole);
    viewer->has_chosen_lane = true;
}

void command_type(struct viewer *viewer, struct command command)
{
    (void)command;
    if (!viewer_tab(viewer)->takes_typing) {
        message_say(&viewer->message, ROLE_FAINT, "No program is reading from this terminal.");
        return;
    }
    viewer->view->kind = VIEW_OUTPUT;
    viewer_open_dialog(viewer, DIALOG_TYPE);
}

void command_open_help(struct viewer *viewer, struct command command)
{
    (void)command;
    viewer_open_dialog(viewer, DIALOG_HELP);
}

void command_open_details(struct viewer *viewer, struct command command)
{
    (void)command;
    viewer_open_dialog(viewer, DIALOG_DETAILS);
}

void command_pick_columns(struct viewer *viewer, struct command command)
{
    (void)command;
    if (viewer->query.column_count == 0)
        return;
    viewer_open_dialog(viewer, DIALOG_COLUMNS);
    viewer->dialog_row = viewer->query.columns[0];
}

void command_filter(struct viewer *viewer, struct command command)
{
    const char *present = viewer->view->filter.source;
    (void)command;
    viewer_open_dialog(viewer, DIALOG_FILTER);
    buffer_set(&viewer->typed_before, str_of(present ? present : ""));
}

void command_write(struct viewer *viewer, struct command command)
{
    struct str stem = path_base_name(viewer_tab(viewer)->name);
    (void)command;
    stem = str_cut(&stem, '.');
    viewer_open_dialog(viewer, DIALOG_FILE_NAME);
    fail(&viewer->typed_before, "%.*s.svg",
         STR_ARG(stem.length == 0 || str_has(stem, " ") ? STR("heaptop") : stem));
}

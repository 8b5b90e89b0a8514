/* What the actions do, where it is not up to the pane. */
#ifndef HEAPTOP_UI_COMMANDS_H
#define HEAPTOP_UI_COMMANDS_H

#include "ui/viewer.h"

struct command {
    enum action_id action;
    int by; /* its direction */
};

void command_repaint(struct viewer *viewer, struct command command);
void command_freeze(struct viewer *viewer, struct command command);
void command_switch_view(struct viewer *viewer, struct command command);
void command_go_to_view(struct viewer *viewer, struct command command);
void command_switch_run(struct viewer *viewer, struct command command);
void command_next_column(struct viewer *viewer, struct command command);
void command_scale_auto(struct viewer *viewer, struct command command);
void command_toggle(struct viewer *viewer, struct command command);
void command_clock(struct viewer *viewer, struct command command);
void command_group(struct viewer *viewer, struct command command);
void command_baseline(struct viewer *viewer, struct command command);
void command_for_pane(struct viewer *viewer, struct command command);
void command_on_band(struct viewer *viewer, struct command command);
void command_go_live(struct viewer *viewer, struct command command);
void command_back(struct viewer *viewer, struct command command);
void command_go_to_peak(struct viewer *viewer, struct command command);
void command_step_snapshot(struct viewer *viewer, struct command command);
void command_zoom(struct viewer *viewer, struct command command);
void command_zoom_all(struct viewer *viewer, struct command command);

/* commands_leak.c */
void command_select_suspects(struct viewer *viewer, struct command command);
void command_findings(struct viewer *viewer, struct command command);
void command_edit(struct viewer *viewer, struct command command);

/* commands_dialog.c */
void command_quit(struct viewer *viewer, struct command command);
void command_rerun(struct viewer *viewer, struct command command);
void command_choose_breakdown(struct viewer *viewer, struct command command);
void command_next_process(struct viewer *viewer, struct command command);
void command_type(struct viewer *viewer, struct command command);
void command_open_help(struct viewer *viewer, struct command command);
void command_open_details(struct viewer *viewer, struct command command);
void command_pick_columns(struct viewer *viewer, struct command command);
void command_filter(struct viewer *viewer, struct command command);
void command_write(struct viewer *viewer, struct command command);

#endif

/* What the actions do. `by` is the action's argument, mostly a direction. */
#ifndef HEAPTOP_UI_COMMANDS_H
#define HEAPTOP_UI_COMMANDS_H

#include "ui/viewer.h"

enum toggle { TOGGLE_LOG, TOGGLE_PERCENT, TOGGLE_LINES, TOGGLE_INVERTED };

/* commands_view.c: what is shown */
void command_repaint(struct viewer *viewer, int by);
void command_freeze(struct viewer *viewer, int by);
void command_switch_view(struct viewer *viewer, int by);
void command_switch_run(struct viewer *viewer, int by);
void command_next_column(struct viewer *viewer, int by);
void command_scale(struct viewer *viewer, int by);
void command_toggle(struct viewer *viewer, int toggle);
void command_sort(struct viewer *viewer, int by);
void command_group(struct viewer *viewer, int by);
void command_change_top(struct viewer *viewer, int by);
void command_baseline(struct viewer *viewer, int by);

/* commands_focus.c: bands and frames */
void command_move(struct viewer *viewer, int by);
void command_move_page(struct viewer *viewer, int by);
void command_select(struct viewer *viewer, int by);
void command_hide(struct viewer *viewer, int by);
void command_open(struct viewer *viewer, int by);
void command_back(struct viewer *viewer, int by);
void command_next_match(struct viewer *viewer, int by);
void command_select_suspects(struct viewer *viewer, int by);
void step_among_frames(struct viewer *viewer, int by);

/* commands_time.c */
void command_step(struct viewer *viewer, int by);
void command_go_to_edge(struct viewer *viewer, int by);
void command_go_to_peak(struct viewer *viewer, int by);
void command_zoom(struct viewer *viewer, int by);
void command_zoom_all(struct viewer *viewer, int by);
void zoom_around(struct viewer *viewer, double time, int by);
/* Puts the cursor on the sample that is shown nearest to the graph's x. */
void place_cursor(struct viewer *viewer, int x);

/* dialog.c */
void command_quit(struct viewer *viewer, int by);
void command_open_help(struct viewer *viewer, int by);
void command_open_details(struct viewer *viewer, int by);
void command_pick_columns(struct viewer *viewer, int by);
void command_filter(struct viewer *viewer, int by);
void command_write(struct viewer *viewer, int by);
void command_rerun(struct viewer *viewer, int by);

#endif

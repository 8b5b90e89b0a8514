/* The state of the screen. It draws into a grid and takes input events, so it needs no terminal. */
#ifndef HEAPTOP_UI_VIEWER_H
#define HEAPTOP_UI_VIEWER_H

#include "chart/draw.h"
#include "model/profile.h"
#include "ui/actions.h"
#include "ui/terminal.h"

/* One input, as whoever reads it describes it. */
struct tab {
    const char *name;
    struct profile *profile;
    struct label state;
    bool is_live;
    double horizon;     /* of a replay, or infinity */
    const char *awaits; /* what it is waiting for, while no format is known */
    bool has_pipe_writer;
    bool is_program;
    bool is_running;
};

enum request {
    REQUEST_NONE,
    REQUEST_QUIT,
    REQUEST_QUIT_CUTTING_OFF,
    REQUEST_QUIT_ENDING_PROGRAM,
    REQUEST_RERUN
};

enum dialog {
    DIALOG_NONE,
    DIALOG_HELP,
    DIALOG_DETAILS,
    DIALOG_COLUMNS,
    DIALOG_FILTER,
    DIALOG_FILE_NAME,
    DIALOG_OVERWRITE,
    DIALOG_QUIT_PIPE,
    DIALOG_QUIT_PROGRAM,
    DIALOG_RERUN,
};

/* Set the first block and zero the rest. */
struct viewer {
    struct view *view;
    const struct style *style;
    const struct key_map *keys;
    struct baseline *baseline;
    struct tab *tabs;
    size_t tab_count;
    const void *context;
    bool (*is_input)(const void *context, const char *path);

    enum request request; /* for the loop, which resets it */
    bool wants_repaint;

    size_t tab;
    struct run *pinned_run; /* held; NULL follows the latest */
    bool is_frozen;
    double frozen_at;
    bool was_live;
    struct scene scene;
    struct drawing drawing;
    struct label place;
    size_t output_offset; /* lines above the last */
    int page;             /* the rows of the body */

    enum dialog dialog;
    struct buffer typed;
    struct buffer typed_before; /* the filter, or the proposed file name */
    size_t dialog_row;
    struct buffer message; /* until the next key */
    enum role message_role;
    bool is_pressed;
    int press_x;
};

void viewer_free(struct viewer *viewer);
void viewer_draw(struct viewer *viewer, struct grid *grid);
/* Acts on what was last drawn, so draw between two events. */
void viewer_take(struct viewer *viewer, const struct input_event *event);
/* Ctrl-C: asks like `q` where quitting would end a program; the second time it does not. */
void viewer_interrupt(struct viewer *viewer);
void viewer_say(struct viewer *viewer, enum role role, const char *format, ...) PRINTF_LIKE(3, 4);

/* Shared by the files of the viewer. */
void viewer_aim(struct viewer *viewer, bool waits);
void viewer_pin(struct viewer *viewer, struct run *run);
bool viewer_can_show(const struct viewer *viewer, enum view_kind kind);
enum view_kind viewer_kind(const struct viewer *viewer);
/* The name of the band or frame that has the focus; empty if none has. */
struct str viewer_focus_name(struct viewer *viewer);
void dialog_take_key(struct viewer *viewer, key_code key);
/* The bottom line's question, if the dialog is one. */
bool dialog_prompt(const struct viewer *viewer, int width, struct buffer *text);
void dialog_draw(struct viewer *viewer, struct grid *grid, struct box box);
void mouse_take(struct viewer *viewer, const struct input_event *event);

#endif

/* The state of the screen. It draws into a grid and takes input events, so it needs no terminal. */
#ifndef HEAPTOP_UI_VIEWER_H
#define HEAPTOP_UI_VIEWER_H

#include "panes/panes.h"
#include "ui/key_map.h"

/* One input, as whoever reads it describes it. */
struct tab {
    const char *name;
    struct profile *profile;
    struct label state;
    bool is_live;
    double horizon;     /* of a replay, or infinity */
    const char *awaits; /* what it is waiting for, while no format is known */
    const char *format; /* that the user has named, or NULL */
    intmax_t pid;       /* of the watched process, or zero */
    bool has_crashed;
    bool is_failed_build; /* it is a compiler that failed, so its profile is a part at most */
    bool has_pipe_writer;
    bool is_program;
    bool is_running;
    bool is_profiled; /* built with -prof */
    bool takes_typing;
};

enum request {
    REQUEST_NONE,
    REQUEST_QUIT,
    REQUEST_QUIT_CUTTING_OFF,
    REQUEST_QUIT_ENDING_PROGRAM,
    REQUEST_RERUN,
    REQUEST_EDIT,
    REQUEST_BREAKDOWN, /* its text is a letter after -h, or OUTSIDE_BREAKDOWN */
    REQUEST_TYPE,      /* its text is for the program's standard input */
};

enum { OUTSIDE_BREAKDOWN = 'o' };

static inline bool request_is_to_quit(enum request request)
{
    return request == REQUEST_QUIT || request == REQUEST_QUIT_CUTTING_OFF ||
           request == REQUEST_QUIT_ENDING_PROGRAM;
}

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
    DIALOG_BREAKDOWN,
    DIALOG_TYPE,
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
    struct buffer request_text;
    const struct quote *to_edit; /* with REQUEST_EDIT; valid until the next update */
    bool wants_repaint;

    size_t tab;
    struct run *pinned_run; /* held; NULL follows the latest */
    size_t lane;
    bool has_chosen_lane; /* otherwise the largest is shown */
    bool is_frozen;
    double frozen_at;
    bool was_live;
    struct query query;
    struct pane panes[PANE_KINDS];
    struct pane *pane; /* the one that is shown; NULL before the first update */
    struct label place;
    struct hit_boxes view_tabs; /* as last drawn; their ids are kinds of view */

    enum dialog dialog;
    struct buffer typed;
    struct buffer typed_before; /* the filter, or the proposed file name */
    size_t dialog_row;
    struct message message; /* until the next key */
};

void viewer_free(struct viewer *viewer);
/* Brings the query and the choice of pane up to date. */
void viewer_update(struct viewer *viewer, bool waits);
void viewer_pin(struct viewer *viewer, struct run *run);
void viewer_open_dialog(struct viewer *viewer, enum dialog dialog);
/* The line of source that the key for the editor means; its number is zero if there is none. */
struct source_place viewer_place(struct viewer *viewer);

static inline const struct tab *viewer_tab(const struct viewer *viewer)
{
    return &viewer->tabs[viewer->tab];
}

static inline bool viewer_has_lanes(const struct viewer *viewer)
{
    return viewer->query.subject.whole && run_lane_count(viewer->query.subject.whole) > 1;
}

static inline struct controls viewer_controls(struct viewer *viewer)
{
    return (struct controls){&viewer->query, viewer->view, &viewer->message};
}

#endif

/*
 * A pane shows one side of a query, in any box of a grid. It owns its focus, zoom and scroll, so
 * several can share a screen and a query. A kind of pane is one file and one row in panes.c.
 */
#ifndef HEAPTOP_PANES_PANE_H
#define HEAPTOP_PANES_PANE_H

#include "panes/action_id.h"
#include "present/cells/hit_boxes.h"
#include "present/picture/page.h"

struct pane;

/* A line for the user. */
struct message {
    struct buffer text;
    enum role role;
};

/* What a key or the mouse acts with. */
struct controls {
    struct query *query;
    struct view *view; /* the query's, to be changed */
    struct message *message;
};

struct pointer_event {
    enum { POINTER_PRESS, POINTER_RELEASE, POINTER_WHEEL } kind;
    int x;
    int y;
    int by; /* of the wheel: -1 is up */
};

struct pane_ops {
    enum view_kind kind;
    const char *title; /* of its tab */
    bool (*available)(const struct query *query);
    /* The grid is the pane's own box. */
    void (*draw)(struct pane *pane, struct query *query, struct grid *grid);
    /* `by` is the action's direction. False if the action means nothing here. */
    bool (*act)(struct pane *pane, struct controls controls, enum action_id action, int by);
    const enum action_id *hints; /* worth a place on the hint line; ends in ACTION_COUNT */
    bool needs_no_data;
    bool focuses_names; /* its hit boxes are the run's names */

    /* These may be NULL. */
    bool (*point)(struct pane *pane, struct controls controls, struct pointer_event event);
    /* Paragraphs about what has the focus, the first its name. */
    void (*describe)(struct pane *pane, struct query *query, struct words *paragraphs);
    /* The line of source of what has the focus; its number is zero if there is none. */
    struct source_place (*place)(struct pane *pane, struct query *query);
    const char *const *hint_words; /* by action, where the usual word would mislead */
    const struct picture_body *picture;
    size_t state_size;
    void (*release)(struct pane *pane);
};

struct pane {
    const struct pane_ops *ops;
    void *state;
    uint64_t run_id; /* that the focus and the zoom belong to */

    name_id focus;    /* a band, or a frame of the table; NO_NAME for none */
    bool opens_focus; /* the pane that is shown next is to zoom into it */
    struct frame_path zoom;
    size_t scroll;

    /* As last drawn. */
    struct box box;
    struct hit_boxes hit_boxes;
    bool shows_detail; /* of what has the focus */
    int page;          /* the rows that a page key moves by */
};

extern const struct pane_ops graph_pane, band_table_pane, frame_table_pane, flame_pane,
    changes_pane, owners_pane, threads_pane, findings_pane, output_pane;

struct pane pane_new(const struct pane_ops *ops);
void pane_free(struct pane *pane);
/* Draws nothing outside the box. */
void pane_draw(struct pane *pane, struct query *query, struct grid *grid, struct box box);
/* Both act on what was last drawn. The pointer's place is in the grid that was. */
bool pane_act(struct pane *pane, struct controls controls, enum action_id action, int by);
void pane_point(struct pane *pane, struct controls controls, struct pointer_event event);
/* When one pane takes another's place, the focus goes along. */
void pane_take_over(struct pane *pane, struct pane *from);
/* Empty if no single name has the focus. */
struct str pane_focus_name(const struct pane *pane, const struct query *query);

void message_say(struct message *message, enum role role, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* For the kinds of pane. */
size_t position_moved(size_t position, int by, size_t last);
/* Among the hit boxes. Without a focus, it moves down from above the first. */
void pane_move_focus(struct pane *pane, int by);
/* For a list that has only matches in it: to the next row, and round from the end. */
void pane_cycle_focus(struct pane *pane, int by);
/* True if the event is a press on a hit box, which then has the focus. */
bool pane_focus_at(struct pane *pane, struct pointer_event event);
/* Frames know three orders: by total, by name, and the one that `third` names. */
void pane_next_frame_order(struct controls controls, const char *third);

#endif

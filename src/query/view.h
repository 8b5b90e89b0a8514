/* What the user wants to see. One view drives the screen, the text and the pictures alike. */
#ifndef HEAPTOP_QUERY_VIEW_H
#define HEAPTOP_QUERY_VIEW_H

#include "base/units.h"
#include "model/rank.h"
#include "model/scope.h"
#include "query/clock_range.h"

enum view_kind {
    VIEW_DEFAULT,
    VIEW_GRAPH,
    VIEW_TABLE,
    VIEW_FLAME,
    VIEW_CHANGES,
    VIEW_OWNERS,
    VIEW_THREADS,
    VIEW_FINDINGS,
    VIEW_OUTPUT,
    VIEW_KINDS
};

extern const char *const view_kind_names[VIEW_KINDS];

enum { MAX_TOP = 200 };

/* Where the vertical scale starts. */
enum bottom { BOTTOM_ZERO, BOTTOM_OF_DATA, BOTTOM_GIVEN };

/* What a key has done to one band. It outranks the words of the command line. */
enum band_mark { MARK_NONE, MARK_SELECTED, MARK_UNSELECTED, MARK_HIDDEN };

struct view {
    enum view_kind kind;
    struct words columns; /* as the user spelt them; none for the default */
    size_t top;           /* zero for those that are thick enough to draw */
    enum band_order order;
    enum group_by group;
    bool chose_group; /* otherwise frames are shown in detail */

    struct time_range range;
    struct clock_range clock_range;                          /* see view_resolve_range */
    uint64_t resolved_for;                                   /* the id of a run, or zero */
    enum { CLOCK_IF_LONG, CLOCK_SHOWN, CLOCK_HIDDEN } clock; /* for a run that heaptop watched */
    double window; /* zero, or how much of the end to show */
    double slice;  /* zero, or the least width of a column of the graph */
    bool has_cursor;
    double cursor;

    struct quantity max; /* zero for automatic */
    enum bottom bottom;
    struct quantity min; /* if it is given */
    bool is_log;
    bool is_percent;
    bool as_lines;
    bool fits_selection; /* the grey rest is left out, and the scale fits what remains */
    bool is_inverted;
    bool collapses_recursion;
    bool has_whole_names;
    const char *source; /* borrowed: the directory of source files, or NULL for the current one */

    /* Change these through the functions below. */
    struct words selected;
    struct names marked_names;
    uint8_t *marks; /* by marked name */
    size_t mark_capacity;
    char *alone; /* the one band that is shown, or NULL */
    struct pattern filter;
    struct pins pins; /* its revision counts every change to the members above */
};

struct view view_new(void);
void view_free(struct view *view);

/* Forgets both ends of the vertical scale, as when its unit changes. */
void view_reset_scale(struct view *view);

/* Puts those ends of the range that were given as clock times into the run's own time, once. */
void view_resolve_range(struct view *view, const struct run *run);

void view_choose_column(struct view *view, const char *name);
/* Draws the selected bands by themselves, and lifts any filter that could hide them. */
void view_fit_to_selection(struct view *view);
/* Selects whatever the word matches, now or later. */
void view_select(struct view *view, struct str word);
void view_mark(struct view *view, struct str name, enum band_mark mark);
enum band_mark view_mark_of(const struct view *view, struct str name);
/* Both return whether there was anything to undo. */
bool view_clear_selection(struct view *view);
bool view_unhide(struct view *view);
/* Empty text turns either off. */
void view_show_alone(struct view *view, struct str name);
bool view_set_filter(struct view *view, struct str expression, struct buffer *error);

#endif

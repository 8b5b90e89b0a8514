/* What the tables share: columns that give way when room is short, and scrolling to the focus. */
#ifndef HEAPTOP_PRESENT_CELLS_LIST_H
#define HEAPTOP_PRESENT_CELLS_LIST_H

#include "format/band_facts.h"
#include "present/cells/grid.h"

enum { MAX_LIST_COLUMNS = 24 };

/* The first column is the name, which takes the room that is left. */
struct list_column {
    const char *title;
    int width;      /* zero leaves it out */
    int importance; /* the least important go first */
    bool is_sorted;
    bool is_left_aligned;
    int x;
};

struct list {
    struct grid *grid;
    struct box box; /* of the rows, once the heading is drawn */
    struct list_column columns[MAX_LIST_COLUMNS];
    size_t column_count;
    bool name_comes_last;
    int shortest_name; /* for which other columns give way; zero for the usual */
    size_t first;      /* the rows that are in sight */
    size_t end;
};

/* Fits the columns, draws the heading, and scrolls to `focus` if that is below `count`. */
void list_begin(struct list *list, size_t count, size_t focus, size_t *scroll);
/* The box of a row; empty if it is out of sight. */
struct box list_row(const struct list *list, size_t row);
/* Returns the x after the name, which is cut to leave `spare` cells. */
int list_name(const struct list *list, size_t row, struct str name, enum role role, int spare);
/*
 * A line of source in the name's column, if it fits after the name, which ends at `x`. Places line
 * up after `longest`, the end of the longest name, as far as there is room.
 */
void list_place(const struct list *list, size_t row, int x, int longest, struct source_place place);
void list_cell(const struct list *list, size_t row, size_t column, const char *text,
               enum role role);

#endif

/* The groups of threads in a query's snapshot that pass its filter, in its order. */
#ifndef HEAPTOP_PRESENT_THREAD_ROWS_H
#define HEAPTOP_PRESENT_THREAD_ROWS_H

#include "present/theme.h"
#include "query/query.h"

struct thread_row {
    struct thread_group group;
    struct str name;
    size_t band;               /* in the series; NO_BAND unless it has a curve worth drawing */
    struct source_place place; /* of its function, or else of the innermost frame that has one */
    struct label change;       /* "+176 /s"; from a baseline, "+23,000"; or empty */
    bool is_piling_up;
    int slot; /* of its colour in a graph; SLOT_REST until one gives it another */
};

struct thread_rows {
    struct thread_row *items;
    size_t count;
    int64_t thread_count;
    size_t column;               /* of their numbers, or NO_COLUMN */
    const struct series *series; /* its series, or NULL */
    bool is_by_size;
    struct names names;
};

/* There are none without a snapshot. */
struct thread_rows thread_rows_new(struct query *query);
void thread_rows_free(struct thread_rows *rows);

#endif

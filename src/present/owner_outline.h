/*
 * The rows of an owner tree that are open, that match the search, and that have the focus. All of
 * that outlasts the tree, which is made again for each snapshot.
 */
#ifndef HEAPTOP_PRESENT_OWNER_OUTLINE_H
#define HEAPTOP_PRESENT_OWNER_OUTLINE_H

#include "present/owner_tree.h"

enum row_mark { ROW_IS_OPEN = 1, ROW_MATCHES = 2, ROW_LEADS_TO_MATCH = 4 };

struct outline_line {
    uint32_t row;
    int depth;
};

/* A zeroed one is empty. */
struct owner_outline {
    size_t room; /* set it: for how many lines rows may open by themselves */

    struct owner_tree tree;
    uint8_t *marks;             /* by row */
    struct outline_line *lines; /* the rows that are not hidden, from the top down */
    size_t line_count;
    size_t match_count;
    uint32_t focus;  /* a row; TOP_ROW if there are no lines */
    bool is_steered; /* until the user acts, it opens to whichever owner is largest */

    uint64_t version;  /* of what the tree was made from */
    uint64_t search;   /* a hash of the filter, or zero */
    uint64_t focus_id; /* of the row that the user chose, even while that is missing */
    struct names chosen;
    bool *is_open; /* by chosen id */
    size_t open_capacity;
};

/* The query must have a snapshot. */
void outline_update(struct owner_outline *outline, struct query *query);
void outline_free(struct owner_outline *outline);

/* Opens the rows above it too. */
void outline_focus(struct owner_outline *outline, uint32_t row);
/* The focus goes to the owner's largest row, if it has one, and what holds most in it opens. */
void outline_focus_owner(struct owner_outline *outline, struct str owner,
                         const struct owner_paths *paths);
void outline_set_open(struct owner_outline *outline, uint32_t row, bool is_open);
/* `line_count` if the row is hidden. */
size_t outline_line_of(const struct owner_outline *outline, uint32_t row);

#endif

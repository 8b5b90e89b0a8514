/*
 * A snapshot as the rows that a person reads. A container's inside is one row, and so is a chain of
 * steps without a fork. Inverted, it has the kinds of object, and under each its owners.
 */
#ifndef HEAPTOP_PRESENT_OWNER_TREE_H
#define HEAPTOP_PRESENT_OWNER_TREE_H

#include "query/query_owners.h"

/* The first row is above all others, and is nobody's child. */
enum { TOP_ROW = 0 };

struct owner_sums {
    int64_t bytes;
    int64_t objects;
    int64_t slack;
    int64_t before; /* the bytes in the earlier snapshot */
};

struct owner_row {
    uint64_t id; /* the same in the next snapshot */
    uint32_t parent;
    uint32_t first_child;
    uint32_t next_sibling;

    struct buffer lead; /* the field that leads to it; in an inverted tree, the owner */
    struct words steps; /* "TVar", "Map" */
    struct label count; /* "100,208 entries", or empty */
    struct line_place place;
    uint32_t first_step; /* both are TOP_STEP for a row that gathers small ones */
    uint32_t last_step;
    name_id owner; /* of most of its bytes; NO_TEXT if that is not its own */
    bool begins_owner;

    struct owner_sums retained;
    int64_t shared; /* what would stay alive if its parent let go */
};

struct owner_tree {
    struct owner_row *rows;
    size_t count;
    size_t capacity;
    uint32_t *row_of_holding;
    bool has_change;
    bool is_inverted;
    bool is_of_callers; /* it counts no objects, and inverted it has the callers of each site */
};

/* Of the query's snapshot, which must exist. Inverted and sorted as the view says. */
struct owner_tree owner_tree_new(struct query *query);
void owner_tree_free(struct owner_tree *tree);

/* Appends "TVar › Map, 100,208 entries". To fit the width, the middle goes, and then the count. */
void owner_row_write_steps(const struct owner_row *row, int width, bool is_ascii,
                           struct buffer *text);

/* With the pinned slack, which a few small arrays can make large. */
static inline double owner_row_weight(const struct owner_row *row)
{
    return (double)row->retained.bytes + (double)row->retained.slack;
}

static inline int64_t owner_row_change(const struct owner_row *row)
{
    return row->retained.bytes - row->retained.before;
}

#endif

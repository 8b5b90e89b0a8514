/*
 * An owner is the place that would have to let go of some data: the innermost field on its path
 * of a record that there are only a few of, or else its root.
 */
#ifndef HEAPTOP_GRAPH_OWNERS_H
#define HEAPTOP_GRAPH_OWNERS_H
#include "graph/snapshot.h"

/* More records of one type than this are entries of something, and own nothing themselves. */
enum { FEW_RECORDS = 16 };

/* Names the owner of every holding of a linked snapshot. */
void owners_assign(struct snapshot *snapshot, struct owner_paths *paths);

struct owner {
    name_id name;
    uint32_t holding; /* where its largest part begins */
    int64_t retained; /* no byte is in two owners */
    int64_t objects;
    int64_t shared; /* what other paths would keep alive if it let go */
    int64_t slack;
};

/* The largest first. The caller frees the list. */
struct owner *owners_list(const struct snapshot *snapshot, const struct owner_paths *paths,
                          size_t *count);
/* Follows an owner's largest part inwards, for as long as one holding has most of it. */
uint32_t owner_innermost(const struct snapshot *snapshot, const struct owner *owner);

#endif

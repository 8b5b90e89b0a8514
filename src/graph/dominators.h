/*
 * A node dominates another if every way from node 0 to the other passes through it. A node's
 * immediate dominator is the nearest of those.
 */
#ifndef HEAPTOP_GRAPH_DOMINATORS_H
#define HEAPTOP_GRAPH_DOMINATORS_H
#include "base/pages.h"

struct arc {
    uint32_t from;
    uint32_t to;
};

#define NO_DOMINATOR UINT32_MAX

struct dominators {
    uint32_t *of; /* by node: its immediate dominator; none for node 0, or if it is not reached */
    uint32_t *order; /* the nodes that are reached, each after its dominators */
    size_t reached;
    size_t capacity; /* of both arrays together, which are one allocation */
};

/* False if there is no room. There must be a node 0. */
bool dominators_find(struct dominators *dominators, size_t node_count, const struct arc *arcs,
                     size_t arc_count);
void dominators_free(struct dominators *dominators);

#endif

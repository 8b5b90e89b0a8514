/* Collapses a tree's recursion, inverts it and orders its siblings, a quota at a time. */
#ifndef HEAPTOP_MODEL_TREE_ARRANGE_H
#define HEAPTOP_MODEL_TREE_ARRANGE_H

#include "base/merge_sort.h"
#include "model/tree.h"

enum tree_order { TREE_BY_ARRIVAL, TREE_BY_SIZE, TREE_BY_NAME };

/* Set the first four members and zero the rest. It owns the tree, and may replace it. */
struct arrangement {
    struct tree *tree;
    bool collapses; /* a frame that is already on its stack becomes that one */
    bool inverts;   /* each frame's own cost becomes a root, with its callers below it */
    enum tree_order order;

    struct tree *rebuilt; /* what is to take its place */
    uint32_t *new_nodes;  /* by node, while it is collapsed */
    size_t next_node;
    struct merge_sort sort; /* of the next node's children */
    size_t sort_capacity;
    bool is_sorting;
};

/* True once the tree is as asked. */
bool arrangement_advance(struct arrangement *arrangement, struct quota *quota);
void arrangement_free(struct arrangement *arrangement);

#endif

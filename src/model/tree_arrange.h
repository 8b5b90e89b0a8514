/* Collapses a tree's recursion, inverts it and orders its siblings. */
#ifndef HEAPTOP_MODEL_TREE_ARRANGE_H
#define HEAPTOP_MODEL_TREE_ARRANGE_H

#include "model/tree.h"

enum tree_order { TREE_BY_ARRIVAL, TREE_BY_SIZE, TREE_BY_NAME };

/* What is still to be done to a tree. It owns the tree, and may replace it. */
struct arrangement {
    struct tree *tree;
    bool collapses; /* a frame that is already on its stack becomes that one */
    bool inverts;   /* each frame's own cost becomes a root, with its callers below it */
    enum tree_order order;
};

/* Runs within a task of the worker. False if the task must stop. */
bool tree_arrange(struct arrangement *arrangement);

#endif

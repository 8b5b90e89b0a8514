/* One column of a call profile, or the stacks of one heap sample, ready to draw and to write. */
#ifndef HEAPTOP_MODEL_TREE_H
#define HEAPTOP_MODEL_TREE_H

#include "model/run.h"

enum { TREE_ROOT = 0 };

struct node {
    uint32_t parent;
    uint32_t first_child; /* zero for none, since the root is nobody's child */
    uint32_t next_sibling;
    name_id name; /* a thread's number, if it is one */
    bool is_thread;
    int64_t self;
    int64_t total;
    uint64_t calls;
};

/* A child's index is above its parent's. */
struct tree {
    const struct run *run;
    enum unit unit;
    int places;
    bool has_calls;
    struct node *nodes;
    size_t count;
    size_t capacity;
    struct paths paths;

    const struct calls *source; /* and where each of its stacks went; NULL unless made from one */
    uint32_t *node_of_stack;
};

struct tree_options {
    bool by_class;
    bool keeps_threads; /* as a level of their own, if there are several */
};

enum tree_order { TREE_BY_ARRIVAL, TREE_BY_SIZE, TREE_BY_NAME };

struct tree *tree_from_calls(const struct run *run, const struct calls *calls, size_t column,
                             struct tree_options options);
/* The stacks of a banded column's sample at that time. */
struct tree *tree_from_sample(struct run *run, size_t column, double time);
/* Each frame's own cost as a root, with its callers below it. */
struct tree *tree_inverted(const struct tree *tree);
void tree_free(struct tree *tree);

void tree_order(struct tree *tree, enum tree_order order);
/* Lowers totals where callees add up to more than their caller, so that selves add up to the root.
 */
void tree_fit(struct tree *tree);

struct str tree_name(const struct tree *tree, uint32_t node);
size_t tree_depth(const struct tree *tree, uint32_t node);
/* The node after this one, parents first; zero at the end. Keeps `depth` up to date. */
uint32_t tree_next(const struct tree *tree, uint32_t node, size_t *depth);

static inline double tree_value(const struct tree *tree, int64_t digits)
{
    return decimal_value((struct decimal){digits, tree->places});
}

#endif

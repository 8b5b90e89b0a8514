/* One column of a call profile, or the stacks of one heap sample, ready to draw and to write. */
#ifndef HEAPTOP_MODEL_TREE_H
#define HEAPTOP_MODEL_TREE_H

#include "model/run.h"

enum { TREE_ROOT = 0 };

struct node {
    uint32_t parent;
    uint32_t first_child; /* zero for none, since the root is nobody's child */
    uint32_t next_sibling;
    name_id name;  /* a thread's number, if it is one */
    name_id class; /* the first one seen under this name, or NO_NAME */
    bool is_thread;
    int64_t self;
    int64_t total;
    uint64_t calls;
};

/* Part of a node's time, by a name that has no frame. */
struct node_detail {
    uint32_t node;
    name_id name;
    struct detail amounts;
};

/* What a name has among the frames that were merged into SMALL_FRAMES. */
struct small_frame {
    name_id name;
    name_id class;
    uint64_t calls;
    struct small_cost cost;
};

/* A child's index is above its parent's. It needs nothing but the run, which must outlive it. */
struct tree {
    const struct run *run;
    const struct names *names; /* of its frames */
    enum unit unit;
    int places;
    bool has_calls;
    bool is_rounded; /* its figures come from rounded shares */
    bool is_inverted;
    struct node *nodes;
    size_t count;
    size_t capacity;
    struct paths paths; /* until it is finished */
    struct node_detail *details;
    size_t detail_count;
    struct small_frame *small;
    size_t small_count;
};

/* To build one: add children and their costs, then finish it. */
struct tree *tree_new(const struct run *run, const struct names *names, enum unit unit, int places);
/* Finds or adds it. */
uint32_t tree_child(struct tree *tree, uint32_t parent, name_id name, bool is_thread);
/* Faster, for children that are known to differ. tree_child cannot be used afterwards. */
uint32_t tree_add_child(struct tree *tree, uint32_t parent, name_id name, bool is_thread);
void tree_add_self(struct tree *tree, uint32_t node, int64_t value);
/* Links siblings in the order of their arrival. `adds_up_selves` works out the totals. */
struct tree *tree_finish(struct tree *tree, bool adds_up_selves);
/* Puts the node before its parent's other children, among which it must not be. */
void tree_link_first(struct tree *tree, uint32_t node);
void tree_free(struct tree *tree);

/* Lowers totals where callees exceed their caller, so that the selves add up to the root. */
void tree_fit(struct tree *tree);

struct str tree_name(const struct tree *tree, uint32_t node);
/* Where the frame with that name is in the source; NULL unless its line is known. */
const struct source_place *tree_place(const struct tree *tree, name_id name);
/* With its unit, and with a ~ if it is rounded. */
struct label tree_amount(const struct tree *tree, int64_t digits);
size_t tree_depth(const struct tree *tree, uint32_t node);
/* The node after this one, parents first; zero at the end. Keeps `depth` up to date. */
uint32_t tree_next(const struct tree *tree, uint32_t node, size_t *depth);

static inline double tree_value(const struct tree *tree, int64_t digits)
{
    return decimal_value((struct decimal){digits, tree->places});
}

#endif

#include "model/tree_arrange.h"

#include <stdlib.h>

#include "base/worker.h"

/* Inverting can square the number of stacks. */
enum { INVERTED_DEPTH = 200, INVERTED_FRACTION = 100000 };
/* Recursion through more frames than this is left as it is. */
enum { LONGEST_CYCLE = 64 };
/* Adding a node takes a look-up in a large table. */
enum { NODE_STEPS = 3 };

/* Puts the new tree in the old one's place, or frees it if the task must stop. */
static bool replace_tree(struct arrangement *arrangement, struct tree *rebuilt)
{
    if (!worker_continues(rebuilt->count)) {
        tree_free(rebuilt);
        return false;
    }
    rebuilt->is_rounded = arrangement->tree->is_rounded;
    tree_free(arrangement->tree);
    arrangement->tree = tree_finish(rebuilt, true);
    return true;
}

static uint32_t same_above(const struct tree *tree, uint32_t from, name_id name)
{
    for (size_t steps = 0; from != TREE_ROOT && steps < LONGEST_CYCLE; steps++) {
        if (tree->nodes[from].name == name && !tree->nodes[from].is_thread)
            return from;
        from = tree->nodes[from].parent;
    }
    return TREE_ROOT;
}

/* Every frame keeps its own cost. What it calls moves up with it. */
static struct tree *collapse(const struct tree *tree)
{
    struct tree *flat = tree_new(tree->run, tree->names, tree->unit, tree->places);
    uint32_t *new_nodes = xcalloc(tree->count, sizeof *new_nodes);
    flat->has_calls = tree->has_calls;
    tree_add_self(flat, TREE_ROOT, tree->nodes[TREE_ROOT].self);
    for (size_t i = 1; i < tree->count && worker_continues(NODE_STEPS); i++) {
        const struct node *old = &tree->nodes[i];
        const uint32_t parent = new_nodes[old->parent];
        uint32_t node = old->is_thread ? TREE_ROOT : same_above(flat, parent, old->name);
        if (node == TREE_ROOT)
            node = tree_child(flat, parent, old->name, old->is_thread);
        new_nodes[i] = node;
        flat->nodes[node].class = old->class;
        flat->nodes[node].calls += old->calls;
        tree_add_self(flat, node, old->self);
    }
    free(new_nodes);
    return flat;
}

static struct tree *invert(const struct tree *tree)
{
    struct tree *inverted = tree_new(tree->run, tree->names, tree->unit, tree->places);
    const int64_t visible = tree->nodes[TREE_ROOT].total / INVERTED_FRACTION;
    inverted->is_inverted = true;
    for (size_t leaf = 1, depth = 0; leaf < tree->count && worker_continues(depth * NODE_STEPS);
         leaf++) {
        const int64_t self = tree->nodes[leaf].self;
        const size_t deepest = self >= visible && inverted->count < MAX_STACKS ? INVERTED_DEPTH : 1;
        uint32_t node = TREE_ROOT;
        depth = 0;
        for (size_t at = leaf; self > 0 && at != TREE_ROOT && depth++ < deepest;
             at = tree->nodes[at].parent) {
            node = tree_child(inverted, node, tree->nodes[at].name, tree->nodes[at].is_thread);
            inverted->nodes[node].class = tree->nodes[at].class;
        }
        tree_add_self(inverted, node, self);
    }
    return inverted;
}

struct sibling {
    int64_t total;
    struct str name;
    uint32_t node;
};

static int compare_siblings(const void *left, const void *right)
{
    const struct sibling *a = left;
    const struct sibling *b = right;
    const int order =
        a->total != b->total ? ORDER(b->total, a->total) : str_compare(a->name, b->name);
    return order ? order : ORDER(a->node, b->node);
}

static bool order_siblings(struct tree *tree, enum tree_order order)
{
    struct sibling *siblings = NULL;
    size_t capacity = 0;
    size_t parent = 0;
    for (; parent < tree->count; parent++) {
        size_t count = 0;
        for (uint32_t i = tree->nodes[parent].first_child; i; i = tree->nodes[i].next_sibling) {
            RESERVE(siblings, capacity, count + 1);
            siblings[count++] = (struct sibling){
                .total = order == TREE_BY_SIZE ? tree->nodes[i].total : 0,
                .name = order == TREE_BY_NAME ? tree_name(tree, i) : STR(""),
                .node = i,
            };
        }
        if (!worker_sort(siblings, count, sizeof *siblings, compare_siblings))
            break;
        tree->nodes[parent].first_child = 0;
        while (count > 0)
            tree_link_first(tree, siblings[--count].node);
    }
    free(siblings);
    return parent == tree->count;
}

bool tree_arrange(struct arrangement *arrangement)
{
    if (arrangement->collapses && !replace_tree(arrangement, collapse(arrangement->tree)))
        return false;
    arrangement->collapses = false;
    if (arrangement->inverts && !replace_tree(arrangement, invert(arrangement->tree)))
        return false;
    arrangement->inverts = false;
    return arrangement->order == TREE_BY_ARRIVAL ||
           order_siblings(arrangement->tree, arrangement->order);
}

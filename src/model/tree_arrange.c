#include "model/tree_arrange.h"

#include <stdlib.h>

/* Inverting can square the number of stacks. */
enum { INVERTED_DEPTH = 200, INVERTED_FRACTION = 100000 };
enum { NEW_NODE_COST = 12, VISIT_COST = 2 };

static void invert(struct arrangement *arrangement, struct quota *quota)
{
    const struct tree *tree = arrangement->tree;
    if (!arrangement->inverted)
        arrangement->inverted = tree_new(tree->run, tree->names, tree->unit, tree->places);
    struct tree *inverted = arrangement->inverted;
    const int64_t visible = tree->nodes[TREE_ROOT].total / INVERTED_FRACTION;
    while (arrangement->next_node + 1 < tree->count && quota_take(quota, VISIT_COST)) {
        const size_t leaf = ++arrangement->next_node;
        const int64_t self = tree->nodes[leaf].self;
        const size_t deepest = self >= visible && inverted->count < MAX_STACKS ? INVERTED_DEPTH : 1;
        uint32_t node = TREE_ROOT;
        size_t depth = 0;
        for (size_t at = leaf; self > 0 && at != TREE_ROOT && depth++ < deepest;
             at = tree->nodes[at].parent) {
            node = tree_child(inverted, node, tree->nodes[at].name, tree->nodes[at].is_thread);
            inverted->nodes[node].class = tree->nodes[at].class;
        }
        tree_add_self(inverted, node, self);
        quota_take(quota, depth * NEW_NODE_COST);
    }
    if (!quota_take(quota, inverted->count * VISIT_COST))
        return;

    inverted->is_rounded = tree->is_rounded;
    tree_free(arrangement->tree);
    inverted->is_inverted = true;
    arrangement->tree = tree_finish(inverted, true);
    arrangement->inverted = NULL;
    arrangement->next_node = 0;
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

static void gather_children(struct arrangement *arrangement)
{
    const struct tree *tree = arrangement->tree;
    struct sibling *siblings = arrangement->sort.items;
    size_t count = 0;
    for (uint32_t i = tree->nodes[arrangement->next_node].first_child; i;
         i = tree->nodes[i].next_sibling) {
        RESERVE(siblings, arrangement->sort_capacity, count + 1);
        siblings[count++] = (struct sibling){
            .total = arrangement->order == TREE_BY_SIZE ? tree->nodes[i].total : 0,
            .name = arrangement->order == TREE_BY_NAME ? tree_name(tree, i) : STR(""),
            .node = i,
        };
    }
    arrangement->sort = (struct merge_sort){siblings, count, sizeof *siblings, compare_siblings};
    arrangement->is_sorting = true;
}

static void order_children(struct arrangement *arrangement, struct quota *quota)
{
    struct merge_sort *sort = &arrangement->sort;
    if (!arrangement->is_sorting) {
        gather_children(arrangement);
        quota_take(quota, (sort->count + 1) * VISIT_COST);
    }
    if (!merge_sort_advance(sort, quota))
        return;
    const struct sibling *siblings = sort->items;
    arrangement->tree->nodes[arrangement->next_node++].first_child = 0;
    for (size_t i = sort->count; i-- > 0;)
        tree_link_first(arrangement->tree, siblings[i].node);
    arrangement->is_sorting = false;
}

bool arrangement_advance(struct arrangement *arrangement, struct quota *quota)
{
    if (arrangement->inverts && !arrangement->tree->is_inverted)
        invert(arrangement, quota);
    if (arrangement->inverts != arrangement->tree->is_inverted)
        return false;
    if (arrangement->order == TREE_BY_ARRIVAL)
        return true;
    while (arrangement->next_node < arrangement->tree->count && quota->left > 0)
        order_children(arrangement, quota);
    return arrangement->next_node == arrangement->tree->count;
}

void arrangement_free(struct arrangement *arrangement)
{
    tree_free(arrangement->tree);
    tree_free(arrangement->inverted);
    merge_sort_free(&arrangement->sort);
    free(arrangement->sort.items);
}

#include "model/tree.h"

#include <stdlib.h>

uint32_t tree_add_child(struct tree *tree, uint32_t parent, name_id name, bool is_thread)
{
    RESERVE(tree->nodes, tree->capacity, tree->count + 1);
    tree->nodes[tree->count] =
        (struct node){.parent = parent, .name = name, .class = NO_NAME, .is_thread = is_thread};
    return (uint32_t)tree->count++;
}

uint32_t tree_child(struct tree *tree, uint32_t parent, name_id name, bool is_thread)
{
    const uint32_t node = paths_intern(&tree->paths, (struct path){parent, name, is_thread});
    return node < tree->count ? node : tree_add_child(tree, parent, name, is_thread);
}

struct tree *tree_new(const struct run *run, const struct names *names, enum unit unit, int places)
{
    struct tree *tree = xcalloc(1, sizeof *tree);
    *tree = (struct tree){.run = run, .names = names, .unit = unit, .places = places};
    tree_child(tree, NO_PATH, NO_NAME, false);
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    paths_free(&tree->paths);
    free(tree->nodes);
    free(tree->details);
    free(tree->small);
    free(tree);
}

void tree_add_self(struct tree *tree, uint32_t node, int64_t value)
{
    tree->nodes[node].self = add_saturating(tree->nodes[node].self, MAX(value, 0));
}

void tree_link_first(struct tree *tree, uint32_t node)
{
    struct node *parent = &tree->nodes[tree->nodes[node].parent];
    tree->nodes[node].next_sibling = parent->first_child;
    parent->first_child = node;
}

struct tree *tree_finish(struct tree *tree, bool adds_up_selves)
{
    for (size_t i = tree->count; i-- > 0;) {
        struct node *node = &tree->nodes[i];
        if (adds_up_selves)
            node->total = add_saturating(node->total, node->self);
        if (i == TREE_ROOT)
            break;
        if (adds_up_selves)
            tree->nodes[node->parent].total =
                add_saturating(tree->nodes[node->parent].total, node->total);
        tree_link_first(tree, (uint32_t)i);
    }
    paths_free(&tree->paths);
    return tree;
}

/* A callee's own cost is a difference anyway, so it gives way before any leaf's stated total. */
void tree_fit(struct tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        struct node *node = &tree->nodes[i];
        int64_t excess = -node->total;
        for (uint32_t at = node->first_child; at; at = tree->nodes[at].next_sibling)
            excess = add_saturating(excess, tree->nodes[at].total);
        node->self = MAX(-excess, 0);

        for (int pass = 0; pass < 2; pass++) {
            for (uint32_t at = node->first_child; at && excess > 0;
                 at = tree->nodes[at].next_sibling) {
                struct node *child = &tree->nodes[at];
                const int64_t spare = pass > 0             ? child->total
                                      : child->first_child ? child->self
                                                           : 0;
                const int64_t taken = MIN(MIN(spare, child->total), excess);
                child->total -= taken;
                excess -= taken;
            }
        }
    }
}

struct str tree_name(const struct tree *tree, uint32_t node)
{
    if (node == TREE_ROOT)
        return STR("all");
    const name_id name = tree->nodes[node].name;
    return tree->nodes[node].is_thread ? run_thread_name(tree->run, name)
                                       : names_text(tree->names, name);
}

const struct source_place *tree_place(const struct tree *tree, name_id name)
{
    const struct whole_stacks *whole = &tree->run->whole_stacks;
    const struct source_place *place = NULL;
    if (tree->names != &tree->run->names)
        place = name < whole->place_capacity ? &whole->places[name] : NULL;
    else if (run_band_facts(tree->run, name))
        place = &run_band_facts(tree->run, name)->place;
    return place && place->line > 0 ? place : NULL;
}

struct label tree_amount(const struct tree *tree, int64_t digits)
{
    return format_estimate(tree_value(tree, digits), tree->unit, tree->is_rounded);
}

size_t tree_depth(const struct tree *tree, uint32_t node)
{
    size_t depth = 0;
    for (; node != TREE_ROOT; node = tree->nodes[node].parent)
        depth++;
    return depth;
}

uint32_t tree_next(const struct tree *tree, uint32_t node, size_t *depth)
{
    if (tree->nodes[node].first_child) {
        ++*depth;
        return tree->nodes[node].first_child;
    }
    for (; node != TREE_ROOT && !tree->nodes[node].next_sibling; node = tree->nodes[node].parent)
        --*depth;
    return tree->nodes[node].next_sibling;
}

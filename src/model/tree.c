#include "model/tree.h"

#include <stdlib.h>

#include "model/band_name.h"
#include "model/lens.h"

/* Inverting can square the number of stacks. */
enum { INVERTED_DEPTH = 200, INVERTED_FRACTION = 100000 };

static uint32_t child_of(struct tree *tree, uint32_t parent, name_id name, bool is_thread)
{
    const uint32_t node = paths_intern(&tree->paths, (struct path){parent, name, is_thread});
    if (node == tree->count) {
        RESERVE(tree->nodes, tree->capacity, tree->count + 1);
        tree->nodes[tree->count++] =
            (struct node){.parent = parent, .name = name, .is_thread = is_thread};
    }
    return node;
}

static struct tree *tree_new(const struct run *run, enum unit unit, int places)
{
    struct tree *tree = xcalloc(1, sizeof *tree);
    *tree = (struct tree){.run = run, .unit = unit, .places = places};
    child_of(tree, NO_PATH, NO_NAME, false);
    return tree;
}

void tree_free(struct tree *tree)
{
    if (!tree)
        return;
    paths_free(&tree->paths);
    free(tree->nodes);
    free(tree->node_of_stack);
    free(tree);
}

static void link_first(struct tree *tree, uint32_t node)
{
    struct node *parent = &tree->nodes[tree->nodes[node].parent];
    tree->nodes[node].next_sibling = parent->first_child;
    parent->first_child = node;
}

static struct tree *finish(struct tree *tree, bool adds_up_selves)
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
        link_first(tree, (uint32_t)i);
    }
    paths_free(&tree->paths);
    return tree;
}

struct tree *tree_from_calls(const struct run *run, const struct calls *calls, size_t column,
                             struct tree_options options)
{
    const size_t count = calls->stacks.count;
    struct tree *tree = tree_new(run, run->columns[column]->spec.unit, calls->costs[column].places);
    int64_t *selves = xcalloc(count, sizeof *selves);
    int64_t *totals = xcalloc(count, sizeof *totals);
    calls_sum_up(calls, column, selves, totals);
    tree->source = calls;
    tree->node_of_stack = xcalloc(count, sizeof *tree->node_of_stack);
    tree->has_calls = strcmp(run->spec.format, "folded") != 0;
    tree->nodes[TREE_ROOT].total = totals[0];

    size_t threads = 0;
    for (size_t i = 1; i < count; i++)
        threads += calls->stacks.items[i].class == THREAD_CLASS && totals[i] > 0;
    for (size_t i = 1; i < count; i++) {
        const struct path path = calls->stacks.items[i];
        const bool is_thread = path.class == THREAD_CLASS;
        const bool is_outside_range = calls->counts[i] == 0 && totals[i] == 0;
        if (is_thread ? !options.keeps_threads || threads < 2 : is_outside_range)
            continue;
        const bool by_class = options.by_class && !is_thread && path.class != NO_NAME;
        const uint32_t index = tree->node_of_stack[i] = child_of(
            tree, tree->node_of_stack[path.parent], by_class ? path.class : path.name, is_thread);
        struct node *node = &tree->nodes[index];
        node->self = add_saturating(node->self, selves[i]);
        node->total = add_saturating(node->total, totals[i]);
        node->calls += calls->counts[i];
    }
    free(selves);
    free(totals);
    return finish(tree, false);
}

static void add_self(struct tree *tree, uint32_t node, int64_t value)
{
    tree->nodes[node].self = add_saturating(tree->nodes[node].self, MAX(value, 0));
}

/* A cost-centre stack is written from the inside out. */
static void add_named_stacks(struct tree *tree, struct run *run,
                             const struct sample_builder *sample, bool splits)
{
    name_id *frames = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t depth = 0;
        for (struct str rest = band_name_without_id(names_text(&run->names, sample->names[i]));
             rest.length > 0;) {
            const struct str whole = rest;
            const struct str frame =
                splits && depth < MAX_DEPTH ? band_name_take_centre(&rest) : whole;
            rest.length = frame.length == whole.length ? 0 : rest.length;
            RESERVE(frames, capacity, depth + 1);
            frames[depth++] = names_intern(&run->names, frame);
        }
        uint32_t node = TREE_ROOT;
        while (depth > 0)
            node = child_of(tree, node, frames[--depth], false);
        add_self(tree, node, sample->values[i]);
    }
    free(frames);
}

/* A link is listed after its parent. */
static void add_linked_stacks(struct tree *tree, const struct run *run,
                              const struct sample_builder *sample)
{
    uint32_t *node_of_link = xcalloc(run->names.count, sizeof *node_of_link);
    for (size_t i = 0; i < sample->count; i++) {
        struct stack_link link;
        memcpy(&link, names_text(&run->names, sample->names[i]).at, sizeof link);
        const uint32_t parent = link.parent == NO_NAME ? TREE_ROOT : node_of_link[link.parent];
        node_of_link[sample->names[i]] = child_of(tree, parent, link.frame, false);
        add_self(tree, node_of_link[sample->names[i]], sample->values[i]);
    }
    free(node_of_link);
}

/* The bands that the links leave out, such as Massif's overhead, stand beside them. */
static void add_unlinked_bands(struct tree *tree, const struct sample_builder *bands,
                               int64_t missing)
{
    for (size_t i = bands->count; i-- > 0 && missing > 0; missing -= bands->values[i])
        add_self(tree, child_of(tree, TREE_ROOT, bands->names[i], false),
                 MIN(bands->values[i], missing));
}

struct tree *tree_from_sample(struct run *run, size_t index, double time)
{
    const struct column *column = run->columns[index];
    const size_t linked = run_column_named(run, column->spec.stacks_in);
    struct tree *tree = tree_new(run, column->spec.unit, column->series->places);
    struct sample_builder bands = {0};
    struct sample_builder links = {0};
    column_whole_sample(column, time, &bands);

    const struct history *linked_history =
        linked != NO_COLUMN ? &run->columns[linked]->series->history : NULL;
    if (linked_history && linked_history->count > 0 &&
        linked_history->slices[history_nearest(linked_history, time)].time == time &&
        column_whole_sample(run->columns[linked], time, &links)) {
        add_linked_stacks(tree, run, &links);
        add_unlinked_bands(tree, &bands, bands.total - links.total);
    } else {
        add_named_stacks(tree, run, &bands, column->spec.has_stacks && !linked_history);
    }
    sample_builder_free(&bands);
    sample_builder_free(&links);
    return finish(tree, true);
}

struct tree *tree_inverted(const struct tree *tree)
{
    struct tree *inverted = tree_new(tree->run, tree->unit, tree->places);
    const int64_t visible = tree->nodes[TREE_ROOT].total / INVERTED_FRACTION;
    for (size_t i = 1; i < tree->count; i++) {
        const int64_t self = tree->nodes[i].self;
        const size_t deepest = self >= visible && inverted->count < MAX_STACKS ? INVERTED_DEPTH : 1;
        uint32_t node = TREE_ROOT;
        size_t depth = 0;
        for (size_t at = i; self > 0 && at != TREE_ROOT && depth++ < deepest;
             at = tree->nodes[at].parent)
            node = child_of(inverted, node, tree->nodes[at].name, tree->nodes[at].is_thread);
        add_self(inverted, node, self);
    }
    return finish(inverted, true);
}

struct ranked_node {
    int64_t total;
    struct str name;
    uint32_t node;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked_node *a = left;
    const struct ranked_node *b = right;
    const int order =
        a->total != b->total ? ORDER(b->total, a->total) : str_compare(a->name, b->name);
    return order ? order : ORDER(a->node, b->node);
}

void tree_order(struct tree *tree, enum tree_order order)
{
    struct ranked_node *siblings = NULL;
    size_t capacity = 0;
    for (size_t parent = 0; parent < tree->count; parent++) {
        size_t count = 0;
        for (uint32_t i = tree->nodes[parent].first_child; i; i = tree->nodes[i].next_sibling) {
            RESERVE(siblings, capacity, count + 1);
            siblings[count++] = (struct ranked_node){
                .total = order == TREE_BY_SIZE ? tree->nodes[i].total : 0,
                .name = order == TREE_BY_NAME ? tree_name(tree, i) : STR(""),
                .node = i,
            };
        }
        sort_array(siblings, count, sizeof *siblings, compare_ranked);
        tree->nodes[parent].first_child = 0;
        while (count > 0)
            link_first(tree, siblings[--count].node);
    }
    free(siblings);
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
                                       : names_text(&tree->run->names, name);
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

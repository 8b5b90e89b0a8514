#include "model/frames.h"

#include <stdlib.h>

#include "base/worker.h"

/* Collects frames by name. */
struct tally {
    const struct names *names;
    struct frames frames;
    size_t capacity;
    uint32_t *place_after; /* by name */
};

static struct tally tally_new(const struct tree *tree)
{
    const struct names *names = tree->names;
    return (struct tally){.names = names, .place_after = xcalloc(names->count, sizeof(uint32_t))};
}

static void tally_add(struct tally *tally, name_id name, struct frame amounts)
{
    if (tally->place_after[name] == 0) {
        RESERVE(tally->frames.items, tally->capacity, tally->frames.count + 1);
        tally->frames.items[tally->frames.count++] = (struct frame){
            .name = name, .class = amounts.class, .text = names_text(tally->names, name)};
        tally->place_after[name] = (uint32_t)tally->frames.count;
    }
    struct frame *frame = &tally->frames.items[tally->place_after[name] - 1];
    frame->self = add_saturating(frame->self, amounts.self);
    frame->total = add_saturating(frame->total, amounts.total);
    frame->calls += amounts.calls;
}

static struct frames tally_end(struct tally *tally)
{
    free(tally->place_after);
    return tally->frames;
}

static bool is_frame(const struct tree *tree, uint32_t node)
{
    return node != TREE_ROOT && !tree->nodes[node].is_thread;
}

/*
 * Whether the name at path[depth] stands nowhere above it, in a walk that takes parents first.
 * `depth_of` is by name: the depth of its outermost frame, if the path still says so.
 */
static bool is_outermost(size_t *depth_of, const name_id *path, size_t depth)
{
    const size_t outer = depth_of[path[depth]];
    if (outer > 0 && outer < depth && path[outer] == path[depth])
        return false;
    depth_of[path[depth]] = depth;
    return true;
}

/* SMALL_FRAMES keeps only the cost whose names are not known. */
static void add_small_frames(struct tally *tally, const struct tree *tree)
{
    const name_id rest = names_find(tree->names, STR(SMALL_FRAMES));
    if (tree->small_count == 0 || !tally->frames.items || tally->place_after[rest] == 0)
        return;
    int64_t named = 0;
    for (const struct small_frame *small = tree->small; small < tree->small + tree->small_count;
         small++) {
        tally_add(tally, small->name,
                  (struct frame){.class = small->class,
                                 .self = small->cost.self,
                                 .total = small->cost.total,
                                 .calls = small->calls});
        named = add_saturating(named, small->cost.self);
    }
    struct frame *frame = &tally->frames.items[tally->place_after[rest] - 1];
    frame->self = frame->total = MAX(frame->self - named, 0);
    if (frame->self == 0)
        *frame = tally->frames.items[--tally->frames.count];
}

struct frames frames_under(const struct tree *tree, uint32_t top)
{
    struct tally tally = tally_new(tree);
    size_t *depth_of = xcalloc(tally.names->count, sizeof *depth_of);
    name_id *path = xcalloc(tree->count, sizeof *path);
    const size_t top_depth = tree_depth(tree, top);
    size_t depth = top_depth;
    uint32_t at = top;
    do {
        const struct node *node = &tree->nodes[at];
        path[depth] = is_frame(tree, at) ? node->name : NO_NAME;
        if (is_frame(tree, at))
            tally_add(&tally, node->name,
                      (struct frame){.class = node->class,
                                     .self = node->self,
                                     .total = is_outermost(depth_of, path, depth) ? node->total : 0,
                                     .calls = node->calls});
        at = tree_next(tree, at, &depth);
    } while (depth > top_depth);
    if (top == TREE_ROOT)
        add_small_frames(&tally, tree);
    free(path);
    free(depth_of);
    return tally_end(&tally);
}

struct frames frames_of(const struct tree *tree)
{
    return frames_under(tree, TREE_ROOT);
}

struct frames frames_of_kind(const struct tree *tree, const struct frames *all,
                             enum frame_kind kind)
{
    struct frames frames = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (frame_kind_of(tree->names, all->items[i].name, all->items[i].class) != kind)
            continue;
        RESERVE(frames.items, capacity, frames.count + 1);
        frames.items[frames.count++] = all->items[i];
    }
    return frames;
}

struct frames frames_by_template_set(const struct tree *tree, struct template_sets *sets)
{
    /* There are no more sets than names. */
    struct tally tally = tally_new(tree);
    tally.names = &sets->names;
    size_t *depth_of = xcalloc(tree->names->count, sizeof *depth_of);
    name_id *path = xcalloc(tree->count, sizeof *path);
    size_t depth = 0;
    for (uint32_t at = tree_next(tree, TREE_ROOT, &depth); at; at = tree_next(tree, at, &depth)) {
        const struct node *node = &tree->nodes[at];
        const name_id set = path[depth] = template_set_of(sets, node->name, node->class);
        if (set != NO_NAME)
            tally_add(&tally, set,
                      (struct frame){.self = node->self,
                                     .total = is_outermost(depth_of, path, depth) ? node->total : 0,
                                     .calls = node->calls});
    }
    for (const struct small_frame *small = tree->small;
         small && small < tree->small + tree->small_count; small++) {
        const name_id set = template_set_of(sets, small->name, small->class);
        if (set != NO_NAME)
            tally_add(&tally, set,
                      (struct frame){.self = small->cost.self,
                                     .total = sets->is_of_functions ? small->cost.total
                                                                    : small->cost.set_total,
                                     .calls = small->calls});
    }
    free(path);
    free(depth_of);
    return tally_end(&tally);
}

static bool is_marked(const struct tree *tree, uint32_t node, const bool *marks, size_t mark_count)
{
    const name_id name = tree->nodes[node].name;
    return is_frame(tree, node) && name < mark_count && marks[name];
}

/* By node: whether a frame above it has a marked name. The caller frees the array. */
static bool *find_covered(const struct tree *tree, const bool *marks, size_t mark_count)
{
    bool *covered = xcalloc(tree->count, sizeof *covered);
    for (size_t i = 1; i < tree->count; i++) {
        const uint32_t parent = tree->nodes[i].parent;
        covered[i] = covered[parent] || is_marked(tree, parent, marks, mark_count);
    }
    return covered;
}

int64_t frames_covered(const struct tree *tree, const bool *marks, size_t mark_count)
{
    bool *covered = find_covered(tree, marks, mark_count);
    int64_t sum = 0;
    for (uint32_t i = 1; i < tree->count; i++) {
        if (is_marked(tree, i, marks, mark_count) && !covered[i])
            sum = add_saturating(sum, tree->nodes[i].total);
    }
    free(covered);
    if (tree->small_count == 0)
        return sum;
    for (size_t i = 0; i < tree->small_count; i++) {
        if (tree->small[i].name < mark_count && marks[tree->small[i].name])
            sum = add_saturating(sum, tree->small[i].cost.total);
    }
    return MIN(sum, tree->nodes[TREE_ROOT].total);
}

/*
 * The calls from or to the name make a small tree of their own, in which recursion counts once as
 * in any other. They are picked out in memory's order, which is far faster than a walk.
 */
static struct frames neighbours(const struct tree *tree, name_id name, bool wants_callers)
{
    struct tree *calls = tree_new(tree->run, tree->names, tree->unit, tree->places);
    uint32_t *innermost_call = xcalloc(tree->count, sizeof *innermost_call); /* by node */
    for (uint32_t at = 1; at < tree->count; at++) {
        const struct node *node = &tree->nodes[at];
        const uint32_t own = wants_callers ? at : node->parent;
        const uint32_t other = wants_callers ? node->parent : at;
        innermost_call[at] = innermost_call[node->parent];
        if (tree->nodes[own].name != name || !is_frame(tree, own) || !is_frame(tree, other))
            continue;
        const uint32_t call =
            tree_add_child(calls, innermost_call[at], tree->nodes[other].name, false);
        calls->nodes[call].total = node->total;
        calls->nodes[call].calls = node->calls;
        innermost_call[at] = call;
    }
    const struct frames frames = frames_of(tree_finish(calls, false));
    free(innermost_call);
    tree_free(calls);
    return frames;
}

struct frames frames_called_by(const struct tree *tree, name_id name)
{
    return neighbours(tree, name, false);
}

struct frames frames_calling(const struct tree *tree, name_id name)
{
    return neighbours(tree, name, true);
}

struct frames frames_in_details(const struct tree *tree, uint32_t node)
{
    struct tally tally = tally_new(tree);
    for (size_t i = 0; node != TREE_ROOT && i < tree->detail_count; i++) {
        const struct node_detail *detail = &tree->details[i];
        if (detail->node == node)
            tally_add(&tally, detail->name,
                      (struct frame){.total = detail->amounts.nanoseconds,
                                     .calls = (uint64_t)detail->amounts.calls});
    }
    return tally_end(&tally);
}

static int by_name(const void *left, const void *right)
{
    return str_compare(((const struct frame *)left)->text, ((const struct frame *)right)->text);
}

static int by_total(const void *left, const void *right)
{
    const struct frame *a = left;
    const struct frame *b = right;
    return a->total != b->total ? ORDER(b->total, a->total) : by_name(a, b);
}

static int by_self(const void *left, const void *right)
{
    const struct frame *a = left;
    const struct frame *b = right;
    return a->self != b->self ? ORDER(b->self, a->self) : by_total(a, b);
}

static int (*const comparisons[])(const void *, const void *) = {
    [FRAMES_BY_TOTAL] = by_total,
    [FRAMES_BY_SELF] = by_self,
    [FRAMES_BY_NAME] = by_name,
};

void frames_sort(struct frames *frames, enum frame_order order)
{
    sort_array(frames->items, frames->count, sizeof *frames->items, comparisons[order]);
}

bool frames_sort_in_task(struct frames *frames, enum frame_order order)
{
    return worker_sort(frames->items, frames->count, sizeof *frames->items, comparisons[order]);
}

/* By insertion, since only a screenful is ever wanted. */
void frames_put_first(struct frames *frames, enum frame_order order, size_t most)
{
    struct frame *items = frames->items;
    for (size_t i = 1; i < frames->count && most > 0; i++) {
        size_t at = MIN(i, most - 1);
        const struct frame frame = items[i];
        if (at < i && comparisons[order](&frame, &items[at]) >= 0)
            continue;
        items[i] = items[at];
        for (; at > 0 && comparisons[order](&frame, &items[at - 1]) < 0; at--)
            items[at] = items[at - 1];
        items[at] = frame;
    }
}

void frames_free(struct frames *frames)
{
    free(frames->items);
    *frames = (struct frames){0};
}

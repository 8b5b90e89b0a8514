#include "model/tree_source.h"

#include <stdlib.h>

#include "format/band_name.h"
#include "model/sample_walk.h"

/* The frame's name under a grouping. NO_NAME if the grouping has no such frame. */
static name_id name_under(enum group_by group, struct path path)
{
    if (group == GROUP_DETAIL)
        return path.name;
    const name_id plain = plain_name_of(path);
    return group == GROUP_NONE || plain == NO_NAME || path.class == NO_NAME ? plain : path.class;
}

static void add_detail(struct tree *tree, size_t *capacity, struct node_detail detail)
{
    RESERVE(tree->details, *capacity, tree->detail_count + 1);
    tree->details[tree->detail_count++] = detail;
}

/* Where a span of clang's is called only by its class, its subjects are listed as its details. */
static void copy_details(struct tree *tree, const struct calls *calls, enum group_by group,
                         const uint32_t *node_of_stack, const int64_t *totals)
{
    size_t capacity = 0;
    for (size_t i = 0; i < calls->detail_keys.count; i++) {
        const struct path key = calls->detail_keys.items[i];
        add_detail(tree, &capacity,
                   (struct node_detail){node_of_stack[key.parent], key.name, calls->details[i]});
    }
    if (group == GROUP_DETAIL || tree->unit != UNIT_MICROSECONDS || tree->places != CLOCK_PLACES)
        return;
    for (size_t i = 1; i < calls->stacks.count && calls->has_detail; i++) {
        const struct path path = calls->stacks.items[i];
        if (path.variant != 0 && plain_name_of(path) == path.class)
            add_detail(tree, &capacity,
                       (struct node_detail){
                           node_of_stack[i], path.name, {totals[i], (int64_t)calls->counts[i]}});
    }
}

static void copy_small_frames(struct tree *tree, const struct small_frames *small, size_t column,
                              enum group_by group)
{
    tree->small = xcalloc(small->keys.count, sizeof *tree->small);
    for (uint32_t i = 0; i < small->keys.count; i++) {
        const struct path key = small->keys.items[i];
        struct small_cost cost = small_frames_cost(small, i, column);
        if (group != GROUP_DETAIL)
            cost.total = group == GROUP_NONE ? cost.plain_total : cost.class_total;
        if (name_under(group, key) != NO_NAME)
            tree->small[tree->small_count++] =
                (struct small_frame){name_under(group, key), key.class, small->counts[i], cost};
    }
}

struct tree *tree_from_calls(const struct run *run, const struct calls *calls, size_t column,
                             struct scope scope, bool keeps_threads)
{
    const size_t count = calls->stacks.count;
    struct tree *tree =
        tree_new(run, &run->names, run->columns[column]->spec.unit, calls->costs[column].places);
    int64_t *selves = xcalloc(count, sizeof *selves);
    int64_t *totals = xcalloc(count, sizeof *totals);
    uint32_t *node_of_stack = xcalloc(count, sizeof *node_of_stack);
    calls_sum_up(calls, column, selves, totals);
    const name_id idle = scope.counts_idle ? NO_NAME : run_idle_frame(run);
    calls_leave_out(calls, idle, selves, totals);
    tree->is_rounded = run->columns[column]->spec.is_rounded;
    tree->has_calls = !run->spec.lacks_call_counts;
    tree->nodes[TREE_ROOT].total = totals[0];

    size_t threads = 0;
    size_t classed = 0; /* threads too */
    for (size_t i = 1; i < count; i++) {
        threads += calls->stacks.items[i].class == THREAD_CLASS && totals[i] > 0;
        classed += calls->stacks.items[i].class != NO_NAME;
    }
    /* On one thread and without classes, no two stacks can fall together. */
    const bool may_merge = classed > 1 || (classed == 1 && threads == 0);
    paths_reserve(&tree->paths, may_merge ? count : 0);
    RESERVE(tree->nodes, tree->capacity, may_merge ? 0 : count);
    for (size_t i = 1; i < count; i++) {
        const struct path path = calls->stacks.items[i];
        const bool is_thread = path.class == THREAD_CLASS;
        /* Outside the range, or hidden. */
        const bool is_absent = (calls->counts[i] == 0 || path.name == idle) && totals[i] == 0;
        const bool is_file = calls->has_files && path.parent == 1;
        const name_id name = is_thread || is_file ? path.name : name_under(scope.group, path);
        const uint32_t parent = node_of_stack[path.parent];
        if (name == NO_NAME) {
            /* Its caller takes over its callees and its own cost. */
            node_of_stack[i] = parent;
            tree->nodes[parent].self = add_saturating(tree->nodes[parent].self, selves[i]);
            continue;
        }
        if (is_thread ? !keeps_threads || threads < 2 : is_absent)
            continue;
        node_of_stack[i] = (may_merge ? tree_child : tree_add_child)(tree, parent, name, is_thread);
        struct node *node = &tree->nodes[node_of_stack[i]];
        if (node->class == NO_NAME && !is_thread)
            node->class = path.class;
        node->self = add_saturating(node->self, selves[i]);
        node->total = add_saturating(node->total, totals[i]);
        node->calls += calls->counts[i];
    }
    copy_details(tree, calls, scope.group, node_of_stack, totals);
    copy_small_frames(tree, &calls->small, column, scope.group);
    free(node_of_stack);
    free(selves);
    free(totals);
    return tree_finish(tree, false);
}

/* Gives stacks their nodes, callers first. */
struct placement {
    struct tree *tree;
    const struct stacks *stacks;
    uint32_t *node_of_stack; /* zero for none yet */
    size_t capacity;
    stack_id *unplaced;
    size_t unplaced_capacity;
    name_id cut_frame; /* for the outermost frames that end in "...", or NO_NAME */
};

static uint32_t place(struct placement *placement, stack_id stack)
{
    size_t count = 0;
    RESERVE(placement->node_of_stack, placement->capacity, (size_t)stack + 1);
    for (; stack != NO_STACK && !placement->node_of_stack[stack];
         stack = stacks_parent(placement->stacks, stack)) {
        RESERVE(placement->unplaced, placement->unplaced_capacity, count + 1);
        placement->unplaced[count++] = stack;
    }
    uint32_t node = stack == NO_STACK ? TREE_ROOT : placement->node_of_stack[stack];
    while (count > 0) {
        stack = placement->unplaced[--count];
        name_id frame = stacks_frame(placement->stacks, stack);
        if (node == TREE_ROOT && count > 0 && placement->cut_frame != NO_NAME &&
            str_ends(names_text(&placement->stacks->frames, frame), "..."))
            frame = placement->cut_frame;
        node = tree_child(placement->tree, node, frame, false);
        placement->node_of_stack[stack] = node;
    }
    return node;
}

static stack_id stack_of(struct run *run, enum column_key keyed_by, uint32_t key)
{
    if (keyed_by == KEYED_BY_STACK)
        return key;
    if (keyed_by == KEYED_BY_NAMED_STACK)
        return stacks_named(&run->stacks, &run->names, key);
    const struct str band = band_name_without_id(names_text(&run->names, key));
    return stacks_intern(&run->stacks, NO_STACK, band, key);
}

static uint32_t add_frame(struct run *run, struct tree *tree, uint32_t parent, struct buffer *text)
{
    const name_id name = names_intern(&run->stacks.frames, buffer_str(text));
    buffer_truncate(text, 0);
    return tree_child(tree, parent, name, false);
}

struct tree *tree_from_snapshot(struct run *run, const struct snapshot *snapshot)
{
    const struct owner_paths *paths = &run->snapshots.paths;
    struct tree *tree = tree_new(run, &run->stacks.frames, UNIT_BYTES, 0);
    uint32_t *nodes = xcalloc(snapshot->holding_count, sizeof *nodes);
    struct buffer text = {0};
    for (size_t i = 1; i < snapshot->holding_count; i++) {
        const struct holding *holding = &snapshot->holdings[i];
        const struct path_step *step = &paths->steps[holding->step];
        uint32_t parent = nodes[holding->parent];
        if (step->flags & STEP_AFTER_GAP)
            buffer_add(&text, STR(GAP_NAME));
        else if (step->field != NO_FIELD && step_field_is_telling(step))
            step_write_field(paths, holding->step, false, &text);
        if (text.length > 0)
            parent = add_frame(run, tree, parent, &text);
        step_write_name(paths, holding->step, true, &text);
        nodes[i] = add_frame(run, tree, parent, &text);
        tree_add_self(tree, nodes[i], holding->own.bytes);
    }
    buffer_free(&text);
    free(nodes);
    return tree_finish(tree, true);
}

struct tree *tree_from_sample(struct run *run, size_t index, double time)
{
    const struct column *column = run->columns[index];
    const size_t number = snapshot_log_until(&run->snapshots, time);
    if (column->spec.is_of_snapshots && number != NO_SNAPSHOT) {
        struct snapshot snapshot = snapshot_log_read(&run->snapshots, number);
        struct tree *tree = tree_from_snapshot(run, &snapshot);
        snapshot_free(&snapshot);
        return tree;
    }
    struct tree *tree =
        tree_new(run, &run->stacks.frames, column->spec.unit, column->series->places);
    struct placement placement = {.tree = tree, .stacks = &run->stacks, .cut_frame = NO_NAME};
    struct sample_builder sample = {0};
    const enum column_key keyed_by = column_sample_at(column, time, &sample);
    const struct whole_stacks *whole = &run->whole_stacks;
    const bool mends = keyed_by == KEYED_BY_NAMED_STACK;
    if (mends)
        placement.cut_frame = names_intern(&run->stacks.frames, STR(CUT_FRAME));
    for (size_t i = 0; i < sample.count; i++) {
        const uint32_t key = sample.keys[i];
        const stack_id stack = mends && key < whole->capacity && whole->after[key]
                                   ? whole->after[key] - 1
                                   : stack_of(run, keyed_by, key);
        tree_add_self(tree, place(&placement, stack), sample.values[i]);
    }
    sample_builder_free(&sample);
    free(placement.node_of_stack);
    free(placement.unplaced);
    return tree_finish(tree, true);
}

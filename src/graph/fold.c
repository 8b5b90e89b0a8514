/*
 * Most objects have one edge leading to them, and so one path. A *region* is a shared object with
 * all that hangs from it in that way; the roots make region 0. Regions are walked one at a time,
 * each by the best path found to it so far.
 *
 * Only a small graph of *junctions* is left for the dominators. Each region has one for its first
 * object, and one for each of its steps on the way to an edge that leaves it.
 */
#include "graph/fold.h"

#include <stdlib.h>

#include "graph/dominators.h"

enum {
    /* An array's edges are followed this many at a time, which keeps the stack small. */
    SLICE_EDGES = 256,
    RECENT_ARCS = 1024,
    REGIONS_AHEAD = 2,
    /* Past this many detours, only a large object starts another. */
    MANY_DETOURS = 1 << 14,
    LARGE_WORDS = 1 << 10,
    STEP_MASK = (1 << 22) - 1,
};

#define WORDS_MASK ((UINT64_C(1) << 42) - 1)

struct junction {
    uint32_t node;  /* a region's first object, until the region has been walked; otherwise 0 */
    uint32_t other; /* the step that an edge from elsewhere would have given it, or 0 */
    __extension__ uint64_t step : 22;
    __extension__ uint64_t words : 42; /* of its region */
};

/* An object, or what is left of one, whose edges have yet to be followed. */
struct visit {
    uint32_t node;
    uint32_t step;
};

struct slice {
    uint32_t at;
    uint32_t end;
    uint32_t step;
    uint32_t label;
};

/* The junction of a step in the region that last needed one. */
struct step_junction {
    uint32_t region_after; /* the region plus one */
    uint32_t junction;
};

struct queue {
    uint32_t *regions;
    size_t taken;
    size_t count;
    size_t capacity;
};

struct folder {
    struct object_graph *graph;
    struct steps *steps;
    bool has_failed;
    uint32_t region; /* that is being walked */
    uint64_t region_words;

    struct visit *visits;
    size_t visit_count;
    size_t visit_capacity;
    struct slice *slices;
    size_t slice_count;
    size_t slice_capacity;
    struct queue queues[RANKS];

    struct junction *junctions;
    size_t junction_count;
    size_t junction_capacity;
    struct step_junction *step_junctions;
    size_t step_capacity;
    struct arc *arcs;
    size_t arc_count;
    size_t arc_capacity;
    struct arc recent_arcs[RECENT_ARCS];
};

static uint32_t add_junction(struct folder *folder, uint32_t node, uint32_t step)
{
    if (folder->junction_count > CELL_NUMBER ||
        !PAGES_RESERVE(folder->junctions, folder->junction_capacity, folder->junction_count + 1)) {
        folder->has_failed = true;
        return 0;
    }
    folder->junctions[folder->junction_count] = (struct junction){node, 0, step & STEP_MASK};
    return (uint32_t)folder->junction_count++;
}

/* The entries of a table often all point at the same few objects, so repeats are dropped. */
static void add_arc(struct folder *folder, uint32_t from, uint32_t to)
{
    struct arc *recent = &folder->recent_arcs[(from * 31 + to) % RECENT_ARCS];
    if (from == to || (recent->from == from && recent->to == to))
        return;
    *recent = (struct arc){from, to};
    if (PAGES_RESERVE(folder->arcs, folder->arc_capacity, folder->arc_count + 1))
        folder->arcs[folder->arc_count++] = *recent;
    else
        folder->has_failed = true;
}

/* Makes it if need be, with those of the steps between it and the region's start. */
static uint32_t junction_at(struct folder *folder, uint32_t step)
{
    const struct step *steps = folder->steps->items;
    const uint16_t start_depth = steps[folder->junctions[folder->region].step].depth;
    RESERVE(folder->step_junctions, folder->step_capacity, step + 1);
    uint32_t first = 0;
    for (uint32_t below = 0;; step = steps[step].parent) {
        struct step_junction *known = &folder->step_junctions[step];
        const bool is_inside = steps[step].depth > start_depth;
        const bool is_new = is_inside && known->region_after != folder->region + 1;
        if (is_new)
            *known = (struct step_junction){folder->region + 1, add_junction(folder, 0, step)};
        const uint32_t here = is_inside ? known->junction : folder->region;
        if (below != 0)
            add_arc(folder, here, below);
        else
            first = here;
        if (!is_new)
            return first;
        below = here;
    }
}

static void enqueue(struct folder *folder, uint32_t region, uint8_t rank)
{
    struct queue *queue = &folder->queues[rank];
    if (PAGES_RESERVE(queue->regions, queue->capacity, queue->count + 1))
        queue->regions[queue->count++] = region;
    else
        folder->has_failed = true;
}

static inline uint32_t step_to(struct folder *folder, uint32_t from, uint32_t label, uint32_t type,
                               const struct root *root)
{
    return root ? steps_root(folder->steps, *root, type)
                : steps_follow(folder->steps, from, label, type);
}

static void meet_again(struct folder *folder, uint32_t region, uint32_t from, uint32_t label,
                       const struct root *root)
{
    struct junction *junction = &folder->junctions[region];
    const struct step old = folder->steps->items[junction->step];
    if (from == old.parent && (root ? root->label : label) == old.label)
        return;

    const struct step *here = &folder->steps->items[from];
    const uint8_t rank =
        step_rank(here->appeal, &folder->graph->types[old.type], here->is_deferred);
    const bool may_be_better =
        junction->node != 0 &&
        (root || rank < old.rank || (rank == old.rank && here->depth + 1 < old.depth));
    const bool lacks_other = junction->other == 0 || junction->other == junction->step;
    if (!may_be_better && !lacks_other)
        return;
    /* A way back from below is no other way in. */
    if (!may_be_better && steps_is_within(folder->steps, from, junction->step)) {
        junction->other = junction->step;
        return;
    }
    const uint32_t step = step_to(folder, from, label, old.type, root);
    const struct step *other = &folder->steps->items[step];
    if (may_be_better &&
        (other->rank < old.rank || (other->rank == old.rank && other->depth < old.depth))) {
        junction->other = junction->step;
        junction->step = step & STEP_MASK;
        if (other->rank < old.rank)
            enqueue(folder, region, other->rank);
    } else if (lacks_other) {
        junction->other = step;
    }
}

/* A variable with one of the program's records in it is a connector too. */
static bool holds_most_appealing(const struct object_graph *graph, uint32_t node)
{
    const struct node_type *type = graph_type(graph, node);
    const uint32_t end = type->appeal == 1 ? graph_edges_end(graph, node, type) : 0;
    for (uint32_t at = node + type->first_edge; at < end; at++) {
        const uint32_t edge = graph->cells[at];
        if (graph_has_object(graph, edge) && graph->cells[edge] & HEADER_LIVE &&
            graph_type(graph, edge)->appeal == 0)
            return true;
    }
    return false;
}

/* When a shared object is first met, its header loses HEADER_LIVE and gets its region's number. */
static __attribute__((noinline)) void meet_shared(struct folder *folder, uint32_t node,
                                                  uint32_t from, uint32_t label,
                                                  const struct root *root)
{
    uint32_t *header = &folder->graph->cells[node];
    uint32_t region = *header & CELL_NUMBER;
    if (*header & HEADER_LIVE) {
        const uint32_t step = step_to(folder, from, label, *header & CELL_NUMBER, root);
        const uint8_t rank = folder->steps->items[step].rank;
        const bool is_early = rank > CONNECTOR_RANK && holds_most_appealing(folder->graph, node);
        region = add_junction(folder, node, step);
        *header = CELL_HEADER | HEADER_SHARED | region;
        enqueue(folder, region, is_early ? CONNECTOR_RANK : rank);
    } else {
        meet_again(folder, region, from, label, root);
    }
    add_arc(folder, junction_at(folder, from), region);
}

static inline bool is_uncounted(uint32_t header)
{
    return (header & (CELL_HEADER | HEADER_LIVE | HEADER_SHARED)) == (CELL_HEADER | HEADER_LIVE);
}

static inline bool is_shared(uint32_t header)
{
    return cell_is_header(header) && header & HEADER_SHARED;
}

/* Returns its words. */
static inline uint32_t add_to_step(const struct object_graph *graph, uint32_t node,
                                   const struct node_type *type, struct step *step)
{
    const uint32_t words = graph_words(graph, node, type);
    step->objects++;
    step->words += words;
    if (type->measure != 0 && type->measure < MIN(words, graph->cell_count - node))
        step->measure += graph->cells[node + type->measure] & ~CELL_LABEL;
    return words;
}

/* There must be room for one more visit. */
static inline void count_object(struct folder *folder, uint32_t node, uint32_t step)
{
    struct step *counted = &folder->steps->items[step];
    const struct node_type *type = &folder->graph->types[counted->type];
    folder->region_words += add_to_step(folder->graph, node, type, counted);
    if (type->edge_count > 0)
        folder->visits[folder->visit_count++] = (struct visit){node, step};
}

static inline __attribute__((always_inline)) void
follow(struct folder *folder, uint32_t edge, uint32_t from, uint32_t label, const struct root *root)
{
    struct object_graph *graph = folder->graph;
    const uint32_t header = edge < graph->cell_count ? graph->cells[edge] : 0;
    if (is_uncounted(header)) {
        /* So it is counted once, even if overlapping objects hid an edge from the marking. */
        graph->cells[edge] = header & ~HEADER_LIVE;
        count_object(folder, edge, step_to(folder, from, label, header & CELL_NUMBER, root));
    } else if (is_shared(header)) {
        meet_shared(folder, edge, from, label, root);
    }
}

static inline bool make_room(struct folder *folder, size_t visits)
{
    if (!PAGES_RESERVE(folder->visits, folder->visit_capacity, folder->visit_count + visits) ||
        graph_is_abandoned(folder->graph))
        folder->has_failed = true;
    return !folder->has_failed;
}

static __attribute__((noinline)) void put_off(struct folder *folder, struct slice slice)
{
    if (PAGES_RESERVE(folder->slices, folder->slice_capacity, folder->slice_count + 1))
        folder->slices[folder->slice_count++] = slice;
    else
        folder->has_failed = true;
}

/* Much of a snapshot's time is spent here, so this repeats `follow` for the usual edges. */
static void visit_all(struct folder *folder)
{
    const struct object_graph *graph = folder->graph;
    uint32_t *const cells = graph->cells;
    const struct node_type *const types = graph->types;
    const uint32_t cell_count = (uint32_t)graph->cell_count;
    struct steps *const steps = folder->steps;
    size_t stacked = folder->visit_count - 1;
    uint32_t node = folder->visits[stacked].node;
    uint32_t from = folder->visits[stacked].step;
    const struct node_type *type = &types[steps->items[from].type];
    uint64_t words = 0;
    for (uint32_t visits = 1; node != 0; visits++) {
        graph_prefetch(cells, node, cell_count);
        const uint32_t first = node + type->first_edge;
        const uint32_t label_mask = type->role == NODE_RECORD ? UINT32_MAX : 0;
        uint32_t end = MAX(graph_edges_end(graph, node, type), first);
        if (type->edge_count == EDGES_TO_END) {
            put_off(folder, (struct slice){first, end, from, 0});
            end = first;
        }
        if (!PAGES_RESERVE(folder->visits, folder->visit_capacity, stacked + (end - first)) ||
            (visits % VISITS_PER_TEST == 0 && graph_is_abandoned(graph))) {
            folder->has_failed = true;
            return;
        }
        if (end - first > 2)
            graph_prefetch_edges(cells, first - 1, cell_count);
        uint32_t next_step = 0;
        node = 0;
        for (uint32_t at = end; at-- > first;) {
            const uint32_t edge = cells[at];
            const uint32_t header = edge < cell_count ? cells[edge] : 0;
            const uint32_t label = (at - first) & label_mask;
            if (!is_uncounted(header)) {
                if (is_shared(header))
                    meet_shared(folder, edge, from, label, NULL);
                continue;
            }
            cells[edge] = header & ~HEADER_LIVE;
            const struct node_type *held = &types[header & CELL_NUMBER];
            const uint32_t step = steps_follow(steps, from, label, header & CELL_NUMBER);
            words += add_to_step(graph, edge, held, &steps->items[step]);
            if (held->edge_count == 0)
                continue;
            if (node != 0) {
                folder->visits[stacked++] = (struct visit){node, next_step};
                graph_prefetch_edges(cells, node, cell_count);
            }
            node = edge;
            next_step = step;
            type = held;
        }
        from = next_step;
        if (node == 0 && stacked > 0) {
            node = folder->visits[--stacked].node;
            from = folder->visits[stacked].step;
            type = &types[steps->items[from].type];
        }
    }
    folder->visit_count = 0;
    folder->region_words += words;
}

static void visit_slice(struct folder *folder)
{
    struct slice *slice = &folder->slices[folder->slice_count - 1];
    const uint32_t end = slice->at + MIN(slice->end - slice->at, (uint32_t)SLICE_EDGES);
    if (!make_room(folder, SLICE_EDGES))
        return;
    for (; slice->at < end; slice->at++) {
        const uint32_t cell = folder->graph->cells[slice->at];
        if (cell_is_label(cell))
            slice->label = cell & CELL_NUMBER;
        else if (cell != 0)
            follow(folder, cell, slice->step, slice->label, NULL);
    }
    folder->slice_count -= slice->at == slice->end;
}

static void drain(struct folder *folder)
{
    while (!folder->has_failed) {
        if (folder->visit_count > 0)
            visit_all(folder);
        else if (folder->slice_count > 0)
            visit_slice(folder);
        else
            return;
    }
}

/* In three stages, each of which needs what the one before has fetched. */
static void prefetch_regions(const struct folder *folder, const struct queue *queue)
{
    const struct object_graph *graph = folder->graph;
    const uint32_t *next = queue->regions + queue->taken;
    const size_t ahead = REGIONS_AHEAD;
    if (queue->count - queue->taken <= 3 * ahead)
        return;
    __builtin_prefetch(&folder->junctions[next[3 * ahead]]);
    __builtin_prefetch(&graph->cells[folder->junctions[next[2 * ahead]].node]);
    graph_prefetch_edges(graph->cells, folder->junctions[next[ahead]].node,
                         (uint32_t)graph->cell_count);
}

/* The region with the best path among those that wait, or 0. */
static uint32_t next_region(struct folder *folder)
{
    for (struct queue *queue = folder->queues; queue < folder->queues + RANKS; queue++) {
        while (queue->taken < queue->count) {
            const uint32_t region = queue->regions[queue->taken++];
            prefetch_regions(folder, queue);
            if (folder->junctions[region].node != 0)
                return region;
        }
        queue->taken = queue->count = 0;
    }
    return 0;
}

static void walk_regions(struct folder *folder)
{
    const struct object_graph *graph = folder->graph;
    add_junction(folder, 0, 0);
    for (size_t i = 0; i < graph->root_count && make_room(folder, 1); i++) {
        follow(folder, graph->roots[i].edge, 0, 0, &graph->roots[i]);
        drain(folder);
    }
    while (make_room(folder, 1) && (folder->region = next_region(folder)) != 0) {
        const struct junction start = folder->junctions[folder->region];
        folder->junctions[folder->region].node = 0;
        folder->region_words = 0;
        count_object(folder, start.node, start.step);
        drain(folder);
        folder->junctions[folder->region].words = folder->region_words & WORDS_MASK;
    }
}

static void add_detour(struct steps *steps, struct number_map *numbers,
                       const struct junction *junction)
{
    const uint64_t key = (uint64_t)junction->step << 32 | junction->other;
    uint32_t number = number_map_get(numbers, key);
    if (number == 0 && (steps->detour_count < MANY_DETOURS || junction->words >= LARGE_WORDS)) {
        RESERVE(steps->detours, steps->detour_capacity, steps->detour_count + 1);
        steps->detours[steps->detour_count++] = (struct detour){junction->step, junction->other};
        number = (uint32_t)steps->detour_count;
        number_map_set(numbers, key, number);
    }
    if (number != 0)
        steps->detours[number - 1].words += junction->words;
}

/*
 * All that a region dominates would outlive any step between the region and its dominator. That is
 * added at the lowest of those steps and taken off above the highest, and then summed upwards.
 */
static bool find_shared_words(struct folder *folder)
{
    struct dominators dominators;
    if (!dominators_find(&dominators, folder->junction_count, folder->arcs, folder->arc_count))
        return false;
    struct step *steps = folder->steps->items;
    struct number_map detour_numbers = {0};
    for (size_t i = dominators.reached - 1; i > 0; i--) {
        const struct junction *junction = &folder->junctions[dominators.order[i]];
        struct junction *dominator = &folder->junctions[dominators.of[dominators.order[i]]];
        const struct step *own = &steps[junction->step];
        const bool is_plain = folder->graph->types[own->type].appeal == APPEALS - 1;
        const bool has_other_way =
            junction->other != 0 && (junction->other != junction->step ||
                                     !steps_is_within(folder->steps, dominator->step, own->parent));
        const uint32_t lowest = has_other_way && is_plain ? junction->step : own->parent;
        dominator->words = ((uint64_t)dominator->words + junction->words) & WORDS_MASK;
        if (junction->other != 0 && junction->other != junction->step)
            add_detour(folder->steps, &detour_numbers, junction);
        steps[lowest].shared_words += (int64_t)junction->words;
        steps[steps_common_ancestor(folder->steps, lowest, dominator->step)].shared_words -=
            (int64_t)junction->words;
    }
    for (size_t i = folder->steps->count - 1; i > 0; i--)
        steps[steps[i].parent].shared_words += steps[i].shared_words;
    number_map_free(&detour_numbers);
    dominators_free(&dominators);
    return true;
}

bool graph_fold(struct object_graph *graph, struct steps *steps)
{
    struct folder folder = {graph, steps};
    PAGES_FREE(graph->unfollowed, graph->unfollowed_capacity);
    steps_begin(steps, graph->types);
    walk_regions(&folder);

    PAGES_FREE(graph->cells, graph->cell_capacity);
    graph->cell_count = 0;
    PAGES_FREE(folder.visits, folder.visit_capacity);
    PAGES_FREE(folder.slices, folder.slice_capacity);
    for (size_t i = 0; i < RANKS; i++)
        PAGES_FREE(folder.queues[i].regions, folder.queues[i].capacity);
    free(folder.step_junctions);

    const bool is_whole = !folder.has_failed && find_shared_words(&folder);
    PAGES_FREE(folder.junctions, folder.junction_capacity);
    PAGES_FREE(folder.arcs, folder.arc_capacity);
    return is_whole;
}

/*
 * The semi-NCA algorithm of Georgiadis, without recursion: a path may be millions of nodes long.
 * Between the search and the end, nodes are known by their number in the search's order.
 */
#include "graph/dominators.h"

#include <string.h>

#define UNNUMBERED UINT32_MAX

struct work {
    size_t node_count;
    uint32_t *number; /* by node */
    uint32_t *node;   /* by number, as are the next four */
    uint32_t *parent; /* in the search, and at last the immediate dominator */
    uint32_t *ancestor;
    uint32_t *semidominator;
    uint32_t *least; /* the least semidominator on the way to `ancestor` */

    /* The neighbours of node n are from neighbours[starts[n]] up to neighbours[starts[n + 1]]. */
    uint32_t *starts;
    uint32_t *neighbours;
};

static void list_neighbours(struct work *work, const struct arc *arcs, size_t count, bool backwards)
{
    memset(work->starts, 0, (work->node_count + 1) * sizeof *work->starts);
    for (size_t i = 0; i < count; i++)
        work->starts[backwards ? arcs[i].to : arcs[i].from]++;
    for (size_t n = 1; n <= work->node_count; n++)
        work->starts[n] += work->starts[n - 1];
    for (size_t i = count; i-- > 0;) {
        const struct arc arc = backwards ? (struct arc){arcs[i].to, arcs[i].from} : arcs[i];
        work->neighbours[--work->starts[arc.from]] = arc.to;
    }
}

/* Depth first. Returns how many nodes it reached. */
static uint32_t search(struct work *work)
{
    uint32_t *next = work->least; /* by number: the neighbour to try next */
    memset(work->number, 0xFF, work->node_count * sizeof *work->number);
    work->number[0] = 0;
    uint32_t count = 1;
    for (uint32_t at = 0;;) {
        if (next[at] == work->starts[work->node[at] + 1]) {
            if (at == 0)
                return count;
            at = work->parent[at];
            continue;
        }
        const uint32_t to = work->neighbours[next[at]++];
        if (work->number[to] == UNNUMBERED) {
            work->number[to] = count;
            work->node[count] = to;
            work->parent[count] = at;
            next[count] = work->starts[to];
            at = count++;
        }
    }
}

/*
 * The least semidominator between a finished node and the first unfinished one above it. The way
 * is shortened for the next time. Its links are turned round on the way up, in the place of a
 * stack.
 */
static uint32_t least_above(struct work *work, uint32_t start, uint32_t last_unfinished)
{
    uint32_t below = UNNUMBERED;
    uint32_t at = start;
    while (work->ancestor[at] > last_unfinished) {
        const uint32_t above = work->ancestor[at];
        work->ancestor[at] = below;
        below = at;
        at = above;
    }
    while (below != UNNUMBERED) {
        const uint32_t next = work->ancestor[below];
        work->ancestor[below] = work->ancestor[at];
        if (work->least[at] < work->least[below])
            work->least[below] = work->least[at];
        at = below;
        below = next;
    }
    return work->least[start];
}

static void find_semidominators(struct work *work, uint32_t count)
{
    for (uint32_t at = count - 1; at > 0; at--) {
        const uint32_t node = work->node[at];
        uint32_t best = work->parent[at];
        for (uint32_t i = work->starts[node]; i < work->starts[node + 1]; i++) {
            const uint32_t from = work->number[work->neighbours[i]];
            if (from == UNNUMBERED)
                continue;
            const uint32_t candidate = from <= at ? from : least_above(work, from, at);
            best = candidate < best ? candidate : best;
        }
        work->semidominator[at] = work->least[at] = best;
        work->ancestor[at] = work->parent[at];
    }
}

/*
 * A node's dominator is the first ancestor in the dominator tree at or above its semidominator.
 * Each node also gets a longer jump up that tree, which keeps the climb logarithmic.
 */
static void find_nearest_ancestors(struct work *work, uint32_t count)
{
    uint32_t *jump = work->ancestor;
    uint32_t *depth = work->least;
    jump[0] = depth[0] = 0;
    for (uint32_t at = 1; at < count; at++) {
        uint32_t up = work->parent[at];
        while (up > work->semidominator[at])
            up = jump[up] > work->semidominator[at] ? jump[up] : work->parent[up];
        work->parent[at] = up;
        depth[at] = depth[up] + 1;
        const uint32_t far = jump[up];
        jump[at] = depth[up] - depth[far] == depth[far] - depth[jump[far]] ? jump[far] : up;
    }
}

bool dominators_find(struct dominators *dominators, size_t node_count, const struct arc *arcs,
                     size_t arc_count)
{
    const size_t n = node_count;
    uint32_t *room = NULL;
    size_t capacity = 0;
    *dominators = (struct dominators){0};
    if (arc_count >= UINT32_MAX || !PAGES_RESERVE(dominators->of, dominators->capacity, 2 * n) ||
        !PAGES_RESERVE(room, capacity, 5 * n + 1 + arc_count) || !room) {
        dominators_free(dominators);
        return false;
    }
    dominators->order = dominators->of + n;
    struct work work = {
        .node_count = n,
        .number = dominators->of,
        .node = dominators->order,
        .parent = room,
        .ancestor = room + n,
        .semidominator = room + 2 * n,
        .least = room + 3 * n,
        .starts = room + 4 * n,
        .neighbours = room + 5 * n + 1,
    };

    list_neighbours(&work, arcs, arc_count, false);
    const uint32_t count = search(&work);
    list_neighbours(&work, arcs, arc_count, true);
    find_semidominators(&work, count);
    find_nearest_ancestors(&work, count);

    _Static_assert(UNNUMBERED == NO_DOMINATOR, "a node that is not reached keeps its entry");
    dominators->of[0] = NO_DOMINATOR;
    for (uint32_t at = 1; at < count; at++)
        dominators->of[work.node[at]] = work.node[work.parent[at]];
    dominators->reached = count;
    PAGES_FREE(room, capacity);
    return true;
}

void dominators_free(struct dominators *dominators)
{
    PAGES_FREE(dominators->of, dominators->capacity);
    *dominators = (struct dominators){0};
}

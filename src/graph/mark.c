#include "graph/mark.h"

/* A longer chain may be a circle. Its first object is then counted as any other. */
enum { MAX_HOPS = 32 };

struct marker {
    struct object_graph *graph;
    uint32_t marks; /* for each header */
};

static uint32_t edge_at(const struct object_graph *graph, uint32_t node, uint32_t number)
{
    const struct node_type *type = graph_type(graph, node);
    const uint64_t at = (uint64_t)node + type->first_edge + number;
    return at < graph_edges_end(graph, node, type) ? graph->cells[at] : 0;
}

static enum node_role role_of(const struct object_graph *graph, uint32_t edge)
{
    return graph_has_object(graph, edge) ? graph_type(graph, edge)->role : NODE_PLAIN;
}

static uint32_t skip_indirections(const struct object_graph *graph, uint32_t edge)
{
    for (int hops = 0; hops < MAX_HOPS && role_of(graph, edge) == NODE_INDIRECTION; hops++) {
        const uint32_t next = edge_at(graph, edge, 0);
        if (next == 0 || role_of(graph, next) >= NODE_WORK)
            break;
        edge = next;
    }
    return edge;
}

/* The collector makes a selection as soon as it can, so a selector keeps no other field alive. */
uint32_t graph_resolve(const struct object_graph *graph, uint32_t edge)
{
    edge = skip_indirections(graph, edge);
    for (int hops = 0; hops < MAX_HOPS && role_of(graph, edge) == NODE_SELECTOR; hops++) {
        const uint32_t record = skip_indirections(graph, edge_at(graph, edge, 0));
        const uint32_t field = role_of(graph, record) == NODE_RECORD
                                   ? edge_at(graph, record, graph_type(graph, edge)->field)
                                   : 0;
        if (field == 0)
            break;
        edge = skip_indirections(graph, field);
    }
    return edge;
}

static inline void reach(struct object_graph *graph, uint8_t *state)
{
    if (*state == REACH_NONE) {
        *state = REACH_NEW;
        graph->has_new_reach = true;
    }
}

/* Notes a cell that is no edge. */
static inline void reach_outside(struct object_graph *graph, uint32_t cell)
{
    if (cell_is_note(cell))
        reach(graph, &graph->notes[cell & CELL_NUMBER]);
    else if (cell_is_label(cell))
        reach(graph, &graph->labels[cell & CELL_NUMBER]);
}

static uint32_t make_live(struct marker marker, uint32_t node)
{
    marker.graph->cells[node] |= marker.marks;
    reach(marker.graph, &graph_type(marker.graph, node)->is_reached);
    return node;
}

/* For any edge. Returns the object that it has made live, or 0. */
static __attribute__((noinline)) uint32_t follow(struct marker marker, uint32_t *edge,
                                                 bool is_guess)
{
    struct object_graph *graph = marker.graph;
    const uint32_t node = graph_resolve(graph, *edge);
    if (node != *edge)
        *edge = cell_is_header(node) ? 0 : node;
    if (node == 0 || node >= CELL_LABEL) {
        reach_outside(graph, node);
        return 0;
    }
    if (!graph_has_object(graph, node)) {
        graph->unread += !is_guess || node == UNREAD;
        return 0;
    }
    const uint32_t header = graph->cells[node];
    if (graph_type(graph, node)->role == NODE_THREAD ||
        (header & HEADER_LIVE && (header ^ marker.marks) & HEADER_WEAK))
        *edge = 0;
    else if (header & HEADER_LIVE)
        graph->cells[node] |= HEADER_SHARED;
    else
        return make_live(marker, node);
    return 0;
}

/*
 * Much of a snapshot's time is spent here, so the usual edges are dealt with in place. They are
 * taken last first, so that a list's head is finished before its tail is begun.
 */
static bool drain(struct marker marker, uint32_t node)
{
    struct object_graph *graph = marker.graph;
    uint32_t *const cells = graph->cells;
    const struct node_type *const types = graph->types;
    const uint32_t cell_count = (uint32_t)graph->cell_count;
    const uint32_t live = CELL_HEADER | marker.marks;
    size_t stacked = 0;
    for (uint32_t visits = 1; node != 0; visits++) {
        const struct node_type *type = &types[cells[node] & CELL_NUMBER];
        graph_prefetch(cells, node, cell_count);
        const uint32_t first = node + type->first_edge;
        const uint32_t end = MAX(graph_edges_end(graph, node, type), first);
        if (!PAGES_RESERVE(graph->unfollowed, graph->unfollowed_capacity,
                           stacked + (end - first)) ||
            (visits % VISITS_PER_TEST == 0 && graph_is_abandoned(graph)))
            return false;
        uint32_t *const stack = graph->unfollowed;
        if (end - first > 2)
            graph_prefetch_edges(cells, first - 1, cell_count);
        node = 0;
        for (uint32_t at = end; at-- > first;) {
            uint32_t edge = cells[at];
            if (edge >= cell_count) {
                reach_outside(graph, edge);
                continue;
            }
            const uint32_t header = cells[edge];
            const uint32_t flags = header & ~CELL_NUMBER;
            if (flags == CELL_HEADER && types[header & CELL_NUMBER].role <= NODE_RECORD &&
                types[header & CELL_NUMBER].is_reached != REACH_NONE) {
                cells[edge] = header | live;
                if (types[header & CELL_NUMBER].edge_count == 0)
                    continue;
            } else if ((flags & ~HEADER_SHARED) == live &&
                       types[header & CELL_NUMBER].role <= NODE_RECORD) {
                cells[edge] = header | HEADER_SHARED;
                continue;
            } else if (edge == 0 || (edge = follow(marker, &cells[at], type->has_guesses)) == 0) {
                continue;
            }
            if (node != 0) {
                stack[stacked++] = node;
                graph_prefetch_edges(cells, node, cell_count);
            }
            node = edge;
        }
        if (node == 0 && stacked > 0)
            node = stack[--stacked];
    }
    return !graph_is_abandoned(graph);
}

bool graph_mark(struct object_graph *graph, bool are_weak)
{
    const struct marker marker = {graph, HEADER_LIVE | (are_weak ? HEADER_WEAK : 0)};
    for (; graph->marked_roots < graph->root_count; graph->marked_roots++) {
        uint32_t *edge = &graph->roots[graph->marked_roots].edge;
        const bool is_new_thread =
            role_of(graph, *edge) == NODE_THREAD && !(graph->cells[*edge] & HEADER_LIVE);
        if (!drain(marker, is_new_thread ? make_live(marker, *edge) : follow(marker, edge, false)))
            return false;
    }
    return true;
}

#include "graph/mark.h"

/* A longer chain may be a circle. Its first object is then counted as any other. */
enum { MAX_HOPS = 32 };

struct marker {
    struct object_graph *graph;
    uint32_t marks;  /* for each header */
    uint32_t *stack; /* of live objects whose edges have yet to be followed */
    size_t count;
    size_t capacity;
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

static inline void make_live(struct marker *marker, uint32_t node, struct node_type *type)
{
    marker->graph->cells[node] |= marker->marks;
    reach(marker->graph, &type->is_reached);
    if (type->edge_count > 0)
        marker->stack[marker->count++] = node;
}

/* Any edge but the first to an ordinary object. */
static void follow_unusual(struct marker *marker, uint32_t *edge, bool is_guess)
{
    struct object_graph *graph = marker->graph;
    const uint32_t node = graph_resolve(graph, *edge);
    if (node != *edge)
        *edge = cell_is_header(node) ? 0 : node;

    if (cell_is_note(node)) {
        reach(graph, &graph->notes[node & CELL_NUMBER]);
    } else if (cell_is_label(node)) {
        reach(graph, &graph->labels[node & CELL_NUMBER]);
    } else if (!graph_has_object(graph, node)) {
        graph->unread += !is_guess || node == UNREAD;
    } else {
        const uint32_t header = graph->cells[node];
        struct node_type *type = graph_type(graph, node);
        if (type->role == NODE_THREAD ||
            (header & HEADER_LIVE && (header ^ marker->marks) & HEADER_WEAK))
            *edge = 0;
        else if (header & HEADER_LIVE)
            graph->cells[node] |= HEADER_SHARED;
        else
            make_live(marker, node, type);
    }
}

static inline void follow(struct marker *marker, uint32_t *edge, bool is_guess)
{
    struct object_graph *graph = marker->graph;
    const uint32_t node = *edge;
    if (node < graph->cell_count) {
        const uint32_t flags = graph->cells[node] & ~CELL_NUMBER;
        if (flags == CELL_HEADER) {
            struct node_type *type = graph_type(graph, node);
            if (type->role <= NODE_RECORD) {
                make_live(marker, node, type);
                return;
            }
        }
        if (node == 0 || flags == (CELL_HEADER | HEADER_SHARED | marker->marks))
            return;
    } else if (cell_is_note(node)) {
        reach(graph, &graph->notes[node & CELL_NUMBER]);
        return;
    }
    follow_unusual(marker, edge, is_guess);
}

/* Edges are taken last first, so that a list's head is finished before its tail is begun. */
static bool drain(struct marker *marker)
{
    struct object_graph *graph = marker->graph;
    while (marker->count > 0) {
        const uint32_t node = marker->stack[--marker->count];
        const struct node_type *type = graph_type(graph, node);
        const uint32_t first = node + type->first_edge;
        const uint32_t end = MAX(graph_edges_end(graph, node, type), first);
        if (!PAGES_RESERVE(marker->stack, marker->capacity, marker->count + (end - first)) ||
            graph_is_abandoned(graph))
            return false;
        for (uint32_t at = end; at > first; at--)
            follow(marker, &graph->cells[at - 1], type->has_guesses);
    }
    return true;
}

bool graph_mark(struct object_graph *graph, bool are_weak)
{
    struct marker marker = {graph, HEADER_LIVE | (are_weak ? HEADER_WEAK : 0), graph->unfollowed, 0,
                            graph->unfollowed_capacity};
    bool is_whole = PAGES_RESERVE(marker.stack, marker.capacity, 1);
    for (; is_whole && graph->marked_roots < graph->root_count; graph->marked_roots++) {
        uint32_t *edge = &graph->roots[graph->marked_roots].edge;
        if (role_of(graph, *edge) == NODE_THREAD && !(graph->cells[*edge] & HEADER_LIVE))
            make_live(&marker, *edge, graph_type(graph, *edge));
        else
            follow(&marker, edge, false);
        is_whole = drain(&marker);
    }
    graph->unfollowed = marker.stack;
    graph->unfollowed_capacity = marker.capacity;
    return is_whole;
}

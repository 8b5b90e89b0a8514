/*
 * The objects of a heap and the pointers between them, without any of their data.
 *
 * An object is a run of 32-bit cells, one for each of its words, and is known by the index of the
 * first. So the graph takes half the room of the heap, and whoever builds it can turn an address
 * into an index without a table of objects. The cells come from untrusted memory: an edge may lead
 * to a cell that starts no object, and objects may overlap.
 */
#ifndef HEAPTOP_GRAPH_GRAPH_H
#define HEAPTOP_GRAPH_GRAPH_H
#include <stdatomic.h>

#include "base/alloc.h"
#include "base/pages.h"

/*
 * A cell is one of these:
 *   0                     nothing
 *   below CELL_LABEL      an edge: the index of an object. UNREAD stands for one that was lost.
 *   CELL_LABEL | number   names the edges that follow in the same object
 *   CELL_NOTE | number    a pointer to something outside the graph
 *   CELL_HEADER | type    the start of an object
 */
#define CELL_LABEL UINT32_C(0x80000000)
#define CELL_NOTE UINT32_C(0xA0000000)
#define CELL_HEADER UINT32_C(0xC0000000)
#define CELL_NUMBER UINT32_C(0x07FFFFFF)

/* Marking sets these in a header. */
#define HEADER_LIVE UINT32_C(0x20000000)
#define HEADER_SHARED UINT32_C(0x10000000) /* several edges lead to it */
#define HEADER_WEAK UINT32_C(0x08000000)   /* only weak roots keep it */

enum {
    UNREAD = 1,
    FIRST_OBJECT = 2,
    MAX_NODE_TYPES = 1 << 20,
    MAX_LABELS = 1 << 20,
    /* How much an owner's path gains by passing through an object, from most to least. */
    APPEALS = 3,
    /* A walk asks this often whether it is still wanted. */
    VISITS_PER_TEST = 1 << 16,
};

#define MAX_CELLS ((size_t)CELL_LABEL - 1)
#define EDGES_TO_END UINT32_MAX

enum node_role {
    NODE_PLAIN,
    NODE_RECORD,      /* its edges are fields, which a path tells apart by their number */
    NODE_INDIRECTION, /* it stands for what its edge leads to, and is not counted itself */
    NODE_SELECTOR,    /* the same for a field of the record that its edge leads to */
    NODE_WORK,        /* an indirection that leads here is still waiting, and stands for nothing */
    NODE_THREAD,      /* the same, and it is a root, so no edge keeps it alive */
};

struct node_type {
    uint32_t words;      /* 0 if each object has its size in its second cell */
    uint32_t edge_count; /* or EDGES_TO_END */
    uint16_t first_edge;
    uint16_t field;     /* of a selector */
    uint8_t role;       /* an enum node_role */
    uint8_t appeal;     /* below APPEALS */
    uint8_t measure;    /* 0, or the cell that has a number for the steps to add up */
    bool is_connector;  /* it has no appeal, but often leads to what has, as a closure does */
    bool is_deferred;   /* it is work yet to be done, so a path that avoids it is clearer */
    bool has_guesses;   /* some of its edges may be numbers that only look like pointers */
    uint8_t is_reached; /* an enum reach */
};

/* Whether anything that is live has a type, a label or a note. The graph's owner sets KNOWN. */
enum reach { REACH_NONE, REACH_NEW, REACH_KNOWN };

struct root {
    uint32_t edge;
    uint32_t label;
    uint8_t appeal;
};

/* Zeroed but for `is_abandoned`, a graph is empty. */
struct object_graph {
    const atomic_bool *is_abandoned; /* another thread may set it, to end any work soon */
    uint32_t *cells;
    size_t cell_count;
    size_t cell_capacity;
    struct node_type *types;
    size_t type_count;
    size_t type_capacity;
    struct root *roots;
    size_t root_count;
    size_t root_capacity;
    uint8_t *labels; /* an enum reach for each; labels and notes are numbered from 1 */
    size_t label_capacity;
    uint8_t *notes;
    size_t note_capacity;

    size_t marked_roots;
    uint32_t *unfollowed; /* marking's stack of live objects */
    size_t unfollowed_capacity;
    bool has_new_reach;
    uint64_t unread; /* edges of live objects that lead to no object */
};

/* Returns the first of that many empty cells, or 0 if there is no room. */
uint32_t graph_add_cells(struct object_graph *graph, size_t count);
uint32_t graph_add_type(struct object_graph *graph, struct node_type type);
/* False if there is no room. */
bool graph_add_root(struct object_graph *graph, struct root root);
void object_graph_free(struct object_graph *graph);

static inline bool cell_is_header(uint32_t cell)
{
    return cell >= CELL_HEADER;
}

static inline bool cell_is_label(uint32_t cell)
{
    return cell >= CELL_LABEL && cell < CELL_NOTE;
}

static inline bool cell_is_note(uint32_t cell)
{
    return cell >= CELL_NOTE && cell < CELL_HEADER;
}

/* False for UNREAD too. */
static inline bool graph_has_object(const struct object_graph *graph, uint32_t edge)
{
    return edge < graph->cell_count && cell_is_header(graph->cells[edge]);
}

static inline struct node_type *graph_type(const struct object_graph *graph, uint32_t node)
{
    return &graph->types[graph->cells[node] & CELL_NUMBER];
}

static inline uint32_t graph_words(const struct object_graph *graph, uint32_t node,
                                   const struct node_type *type)
{
    return type->words > 0 ? type->words : graph->cells[node + 1] & ~CELL_LABEL;
}

/* The index after an object's last edge. */
static inline uint32_t graph_edges_end(const struct object_graph *graph, uint32_t node,
                                       const struct node_type *type)
{
    const uint64_t end = type->edge_count == EDGES_TO_END
                             ? (uint64_t)node + graph_words(graph, node, type)
                             : (uint64_t)node + type->first_edge + type->edge_count;
    return (uint32_t)MIN(end, graph->cell_count);
}

/* A collector lays objects out nearly in the order in which a walk meets them. */
static inline void graph_prefetch(const uint32_t *cells, uint32_t node, uint32_t cell_count)
{
    __builtin_prefetch(&cells[MIN(node + 96, cell_count)], 1);
}

/* For an object that must wait its turn: by then, what its first edges lead to will be at hand. */
static inline void graph_prefetch_edges(const uint32_t *cells, uint32_t node, uint32_t cell_count)
{
    for (uint32_t i = 1; i <= 3; i++)
        __builtin_prefetch(&cells[MIN(cells[MIN(node + i, cell_count)], cell_count)], 1);
}

static inline bool graph_is_abandoned(const struct object_graph *graph)
{
    return atomic_load_explicit(graph->is_abandoned, memory_order_relaxed);
}

#endif

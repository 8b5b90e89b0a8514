#include "graph/graph.h"

#include <stdlib.h>

uint32_t graph_add_cells(struct object_graph *graph, size_t count)
{
    const size_t first = MAX(graph->cell_count, (size_t)FIRST_OBJECT);
    /* One more, since the last object's size may be looked for after its header. */
    if (count > MAX_CELLS - first ||
        !PAGES_RESERVE(graph->cells, graph->cell_capacity, first + count + 1))
        return 0;
    graph->cell_count = first + count;
    return (uint32_t)first;
}

uint32_t graph_add_type(struct object_graph *graph, struct node_type type)
{
    RESERVE(graph->types, graph->type_capacity, graph->type_count + 1);
    graph->types[graph->type_count] = type;
    return (uint32_t)graph->type_count++;
}

bool graph_add_root(struct object_graph *graph, struct root root)
{
    if (!PAGES_RESERVE(graph->roots, graph->root_capacity, graph->root_count + 1))
        return false;
    graph->roots[graph->root_count++] = root;
    return true;
}

void object_graph_free(struct object_graph *graph)
{
    PAGES_FREE(graph->cells, graph->cell_capacity);
    PAGES_FREE(graph->roots, graph->root_capacity);
    PAGES_FREE(graph->unfollowed, graph->unfollowed_capacity);
    free(graph->types);
    free(graph->labels);
    free(graph->notes);
    *graph = (struct object_graph){graph->is_abandoned};
}

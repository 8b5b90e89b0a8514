/* Finds the objects that are live, and those among them that several edges lead to. */
#ifndef HEAPTOP_GRAPH_MARK_H
#define HEAPTOP_GRAPH_MARK_H
#include "graph/graph.h"

/*
 * Marks what the roots that were added since the last call lead to. Edges are made to skip
 * indirections. Weak roots must come last; their edges into what is already live are erased, since
 * they are not what keeps it. False if there is no room, or the graph was abandoned.
 */
bool graph_mark(struct object_graph *graph, bool are_weak);
/* What an edge comes to, past any indirections. That may be a note, or no object. */
uint32_t graph_resolve(const struct object_graph *graph, uint32_t edge);

#endif

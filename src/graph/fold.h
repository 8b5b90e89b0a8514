/* Gives each live object one path from a root, and adds the objects up by path. */
#ifndef HEAPTOP_GRAPH_FOLD_H
#define HEAPTOP_GRAPH_FOLD_H
#include "graph/steps.h"

/*
 * The graph must have been marked. Its cells are used up, and freed. False if there is no room, or
 * the graph was abandoned. The caller frees the steps in either case.
 */
bool graph_fold(struct object_graph *graph, struct steps *steps);

#endif

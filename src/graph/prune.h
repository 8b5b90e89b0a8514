/* Cuts a snapshot down to what a person could read. The totals of kinds stay exact. */
#ifndef HEAPTOP_GRAPH_PRUNE_H
#define HEAPTOP_GRAPH_PRUNE_H
#include "graph/snapshot.h"

enum { MOST_HOLDINGS = 2000, MOST_THREAD_GROUPS = 256, MOST_OTHER_PATHS = 48 };

/* The snapshot must be linked, and have owners. What is cut off goes into steps named
 * SMALL_STEPS_NAME. */
void snapshot_prune(struct snapshot *snapshot, struct owner_paths *paths);

#endif

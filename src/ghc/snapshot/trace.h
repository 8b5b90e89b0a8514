/*
 * Marks all that the collector would keep. Code keeps the static objects that it uses, and those
 * lead to further roots: the top-level values that can still be asked for.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_TRACE_H
#define HEAPTOP_GHC_SNAPSHOT_TRACE_H
#include "ghc/snapshot/roots.h"

/* Leaves the graph marked, with its roots in the order in which they claim shared objects. */
void trace(struct capture *capture, struct roots *roots);

#endif

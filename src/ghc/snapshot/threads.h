/* Sorts a capture's threads into groups, by function, state and label, and makes each a root. */
#ifndef HEAPTOP_GHC_SNAPSHOT_THREADS_H
#define HEAPTOP_GHC_SNAPSHOT_THREADS_H
#include "ghc/snapshot/roots.h"

/* The main thread comes first. The groups go into the snapshot, without what they retain. */
void threads_add_roots(struct roots *roots);

#endif

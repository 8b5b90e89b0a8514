/*
 * Translates the old generation, block by block and at the speed of memory. Its objects stay where
 * they are until a major collection. Those that point at younger ones are left as revisits.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_SETTLED_H
#define HEAPTOP_GHC_SNAPSHOT_SETTLED_H
#include "ghc/snapshot/capture.h"

/* About how much memory that would take, by the heap's survey. */
uint64_t settled_bytes_needed(const struct ghc_heap *heap);
/* It goes on with what is promoted meanwhile, until that is little. */
void settled_translate(struct capture *capture);
/* Adds, once, what has been promoted since. */
void settled_catch_up(struct capture *capture);

#endif

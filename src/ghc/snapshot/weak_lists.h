/* The weak pointers that are too young to have been translated with their blocks. */
#ifndef HEAPTOP_GHC_SNAPSHOT_WEAK_LISTS_H
#define HEAPTOP_GHC_SNAPSHOT_WEAK_LISTS_H
#include "ghc/snapshot/chase.h"

/* Adds them to the capture, or counts them as unread. */
void weak_lists_add_young(struct chase *chase);

#endif

/* Turns the steps that a capture's graph was folded into, into the holdings of a snapshot. */
#ifndef HEAPTOP_GHC_SNAPSHOT_HOLDINGS_H
#define HEAPTOP_GHC_SNAPSHOT_HOLDINGS_H
#include "ghc/snapshot/roots.h"
#include "graph/steps.h"

/* Also adds the kinds, the other paths, and what each group of threads retains. */
void holdings_add(const struct roots *roots, const struct steps *steps);

#endif

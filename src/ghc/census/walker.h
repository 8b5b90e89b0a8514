/* Takes censuses of one heap. */
#ifndef HEAPTOP_GHC_CENSUS_WALKER_H
#define HEAPTOP_GHC_CENSUS_WALKER_H

#include "ghc/census/census.h"
#include "ghc/heap.h"

struct walker;

/* The heap must outlive it. */
struct walker *walker_new(struct ghc_heap *heap);
/* One attempt, which can fail as ghc_heap_survey can. With HEAP_OK the caller owns *census. */
enum heap_status walker_take(struct walker *walker, struct census **census);
void walker_free(struct walker *walker);

#endif

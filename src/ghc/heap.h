/* One target's GHC heap, and what has been learnt of its code. Censuses and snapshots share it. */
#ifndef HEAPTOP_GHC_HEAP_H
#define HEAPTOP_GHC_HEAP_H

#include "ghc/applied.h"
#include "ghc/stack_frames.h"

struct ghc_heap {
    const struct target *target;
    struct maps maps;
    struct maps earlier_maps;
    struct runtime runtime;
    bool runtime_found;
    uint64_t old_capability; /* under the non-moving collector, that of some old thread; or 0 */

    struct survey survey;
    struct excerpt excerpt;
    struct kinds kinds;
    struct stack_frames frames;
    struct applied applied;
};

/* The target must outlive it. */
struct ghc_heap *ghc_heap_new(const struct target *target);
/* Before the first survey: packages in this source count as the program's own. */
void ghc_heap_set_source(struct ghc_heap *heap, struct declarations *source);
/*
 * Takes a new survey. A target that cannot be read gives HEAP_NOT_GHC or HEAP_DISTURBED, and a
 * runtime that is starting can give HEAP_UNKNOWN_LAYOUT.
 */
enum heap_status ghc_heap_survey(struct ghc_heap *heap);
/* One small read. False before the runtime has been found. */
bool ghc_heap_major_collections(const struct ghc_heap *heap, uint32_t *count);
void ghc_heap_free(struct ghc_heap *heap);

#endif

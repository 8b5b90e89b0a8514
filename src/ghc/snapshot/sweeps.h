/*
 * Notices a sweep of the non-moving collector. That can come long after the major collection that
 * began it, while the program runs. It frees dead objects, whose addresses soon mean new ones.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_SWEEPS_H
#define HEAPTOP_GHC_SNAPSHOT_SWEEPS_H
#include "ghc/snapshot/capture.h"

/* Remembers a group, if a sweep could free any of it. `segment` is NULL for any other group. */
void sweeps_watch(struct capture *capture, const struct descriptor *group,
                  const struct segment *segment);
/* Fails the capture if one of those has been swept. It looks at `most` of them, evenly spread. */
void sweeps_check(struct capture *capture, size_t most);

#endif

/* One live object keeps a whole pinned block. The rest of the block is its slack. */
#ifndef HEAPTOP_GHC_SNAPSHOT_PINNED_H
#define HEAPTOP_GHC_SNAPSHOT_PINNED_H
#include "ghc/snapshot/capture.h"

/* Shares the slack of each block out among its live arrays. The graph must have been marked. */
void pinned_share_slack(struct capture *capture);

#endif

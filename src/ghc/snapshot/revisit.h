/* Completes a capture with all that is young or changing: threads, variables and their objects. */
#ifndef HEAPTOP_GHC_SNAPSHOT_REVISIT_H
#define HEAPTOP_GHC_SNAPSHOT_REVISIT_H
#include "ghc/snapshot/capture.h"

/* Works off the capture's revisits. What cannot be caught stays UNREAD. */
void revisit_all(struct capture *capture);
/* Whether no capability is running a thread, as far as the newest threads show. */
bool no_thread_runs(const struct ghc_heap *heap);

#endif

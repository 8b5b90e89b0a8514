/* Keeps a recording small however long the run, and with it all that heaptop keeps of the run. */
#ifndef HEAPTOP_WATCH_MONITOR_THINNING_H
#define HEAPTOP_WATCH_MONITOR_THINNING_H
#include "watch/monitor/recorder.h"

/* No recording is larger than this, in bytes. */
enum { RECORDING_LIMIT = 32 << 20 };

/*
 * Once the recording is near `limit` bytes, this writes it anew in at most half of that. Each
 * stretch of time keeps its highest and its lowest measurement of each kind, and the large bands
 * keep their peaks. Returns whether it did.
 */
bool thin_if_due(struct recorder *recorder, uint64_t limit);

#endif

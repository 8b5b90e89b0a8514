/* Reads a core file on a thread of its own, and records its snapshot as that of a process. */
#ifndef HEAPTOP_WATCH_CORE_CORE_READING_H
#define HEAPTOP_WATCH_CORE_CORE_READING_H
#include "model/profile.h"
#include "watch/core/examine.h"

struct core_reading;

struct core_reading *core_reading_start(struct core_request request);
/* Readable once it is over. It belongs to the reading. */
int core_reading_fd(const struct core_reading *reading);
bool core_reading_is_over(const struct core_reading *reading);
/*
 * Abandons the reading unless it is over, puts the snapshot or the failure into the profile, and
 * frees it. `record` is borrowed, or -1. False if the recording could not be written.
 */
bool core_reading_finish(struct core_reading *reading, struct profile *profile, int record);

#endif

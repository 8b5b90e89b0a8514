/* Loads --baseline: a profile in any format, or a saved summary, from a file or a pipe. */
#ifndef HEAPTOP_APP_BASELINE_FILE_H
#define HEAPTOP_APP_BASELINE_FILE_H

#include "analysis/baseline.h"
#include "app/feed.h"

/* A profile's own faults are in the notes of baseline->run, and are no failure here. */
bool baseline_load(struct baseline *baseline, const char *path, struct profile_options recording,
                   struct reader_options reading, struct buffer *error);

#endif

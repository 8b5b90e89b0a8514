/* Writes snapshots as the lines of a recording. format/memory/snapshot_records.c reads them. */
#ifndef HEAPTOP_WATCH_MONITOR_SNAPSHOT_LINES_H
#define HEAPTOP_WATCH_MONITOR_SNAPSHOT_LINES_H
#include "ghc/snapshot/take.h"

/* What the recording has said so far. A zeroed one has said nothing. */
struct snapshot_lines {
    struct owner_paths paths; /* numbered as in the recording */
    size_t texts_written;
    size_t steps_written;
    struct snapshot last;
};

/* Appends. False, with nothing written, once the recording has as many paths as it can hold. */
bool snapshot_lines_write(struct snapshot_lines *written, const struct taken_snapshot *taken,
                          double time, struct buffer *lines);
/* The next snapshot builds on none. */
void snapshot_lines_start_afresh(struct snapshot_lines *written);
/* Leaves it zeroed. */
void snapshot_lines_free(struct snapshot_lines *written);

#endif

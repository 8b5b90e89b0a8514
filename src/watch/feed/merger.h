/* Reads files one after another, each by itself, and adds the call profiles among them to a run. */
#ifndef HEAPTOP_WATCH_FEED_MERGER_H
#define HEAPTOP_WATCH_FEED_MERGER_H

#include "base/waits.h"
#include "model/merge.h"
#include "watch/feed/merge_part.h"

struct merger {
    struct found_files files;
    struct reader_options options;
    struct merge merge;
    size_t next; /* of the files */
    struct merge_part part;
    bool is_over;
};

/* Takes the files over. */
struct merger *merger_new(struct found_files files, struct reader_options options,
                          struct profile *profile);
/* Accepts NULL. */
void merger_free(struct merger *merger);
/* Reads until nothing is left or the clock passes the deadline. */
void merger_pump(struct merger *merger, double deadline);
/* Ends it for good. Files that are left unread count as damage. */
void merger_stop(struct merger *merger);
void merger_add_waits(const struct merger *merger, struct waits *waits);
/* From 0 to 1. */
double merger_progress(const struct merger *merger);

#endif

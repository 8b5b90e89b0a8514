/* One file of a merge: reads it, and tells a call profile from a damaged one and from any other. */
#ifndef HEAPTOP_WATCH_FEED_MERGE_PART_H
#define HEAPTOP_WATCH_FEED_MERGE_PART_H

#include "input/search.h"
#include "model/merge.h"
#include "watch/feed/feed.h"

/* A zeroed one is closed. It must not move while it is open. */
struct merge_part {
    const struct found_file *file; /* borrowed */
    struct profile *profile;
    struct feed *feed; /* NULL if the file cannot be opened */
    bool has_bytes;
    bool is_binary;
    char last_mark; /* the last byte that is not white space */
};

enum part_verdict {
    PART_PROFILE,
    PART_OTHER,
    PART_DOUBTFUL, /* only its name suggests a profile */
    PART_LOST,     /* it is, or may be, a profile of which nothing can be used */
};

void merge_part_open(struct merge_part *part, const struct found_file *file,
                     struct reader_options options);
/* True once enough has been read to judge it. */
bool merge_part_read(struct merge_part *part, double deadline);
/* The last two verdicts set `fault`. */
enum part_verdict merge_part_judge(const struct merge_part *part, struct buffer *fault);
/* For a PART_PROFILE. Its notes go along, with `name` in front. */
void merge_part_add(const struct merge_part *part, struct merge *merge, const char *name);
void merge_part_close(struct merge_part *part);

/* Whether the path is that of a file which a merge of these would add. */
bool merge_would_take(const struct found_files *files, const char *path,
                      struct reader_options options);

#endif

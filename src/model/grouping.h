/* Merges bands by renaming them. */
#ifndef HEAPTOP_MODEL_GROUPING_H
#define HEAPTOP_MODEL_GROUPING_H

#include "base/pattern.h"
#include "format/sample.h"

enum group_by {
    GROUP_NONE,
    GROUP_NAME,
    GROUP_MODULE,
    GROUP_PACKAGE,
    GROUP_TYPE,
    GROUP_CLASS,
    GROUP_DETAIL,
    GROUP_OWNER, /* a view's word for GROUP_NONE, since the bands of snapshots are owners */
    GROUP_KINDS
};

extern const char *const group_by_names[GROUP_KINDS];

/* From the configuration. */
struct group_rule {
    char *name;
    struct pattern pattern;
};

struct grouping {
    const struct group_rule *rules; /* the first match wins, ahead of `by` */
    size_t rule_count;
    enum group_by by;
};

/* Set the first two members and zero the rest. */
struct grouper {
    struct grouping grouping;
    struct names *names;
    name_id *group_after; /* by name: the group's id plus one */
    size_t capacity;
    struct sample_builder merged;
};

/* Any grouping that is meant for bands does. */
static inline bool group_merges_frames(enum group_by group)
{
    return group != GROUP_NONE && group != GROUP_DETAIL;
}

bool grouping_merges_bands(const struct grouping *grouping);
/* Valid until the next call, and no longer than the argument. */
struct sample grouper_apply(struct grouper *grouper, const struct sample *sample);
void grouper_free(struct grouper *grouper);

#endif

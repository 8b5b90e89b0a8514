/* Two runs side by side: bands by their peaks, frames by their totals, names without their ids. */
#ifndef HEAPTOP_COMPARE_COMPARE_H
#define HEAPTOP_COMPARE_COMPARE_H

#include "model/frames.h"

struct measure {
    struct decimal whole; /* a peak, or a total */
    struct decimal self;  /* of a frame */
    enum frame_kind kind;
};

/* What is compared of one column. It owns its names, so it can outlive its run. */
struct summary {
    uint64_t id; /* no two summaries share one */
    bool is_tree;
    bool is_detailed; /* it was saved with the names of --group detail */
    bool has_snapshot;
    char *column;
    enum unit unit;
    struct decimal whole;
    struct names names;
    struct measure *measures; /* by name */
    size_t capacity;
};

struct change {
    struct str name; /* lives in one of the two summaries */
    struct measure before;
    struct measure after;
    struct measure difference;
    enum frame_kind kind;
    bool is_new;
    bool is_gone;
    bool is_noise; /* it differs, but no more than two runs of the same work do */
};

struct comparison {
    struct decimal before;
    struct decimal after;
    struct decimal difference;
    struct change *changes; /* the largest in either direction first */
    size_t count;
    bool is_noise;  /* the difference of the whole */
    bool has_noise; /* that, or any change */
};

/* Whether it stands out from the noise, and so is shown as a change. */
static inline bool change_is_real(const struct change *change)
{
    return change->difference.whole.digits != 0 && !change->is_noise;
}

struct summary summary_new(void);
struct summary summary_of_series(const struct column_spec *spec, const struct series *series);
struct summary summary_of_tree(const struct column_spec *spec, const struct tree *tree);
/* Bands that differ only by id add up. */
void summary_add(struct summary *summary, struct str name, struct measure measure);
/* NULL if it has no such name. */
const struct measure *summary_find(const struct summary *summary, struct str name);
void summary_free(struct summary *summary);

struct comparison compare(const struct summary *before, const struct summary *after);
/* Of one name, which either side may lack. */
struct change compare_name(const struct summary *before, const struct summary *after,
                           struct str name);
void comparison_free(struct comparison *comparison);

#endif

/* How high the live bytes of a GHC process can have been between its snapshots. */
#ifndef HEAPTOP_COMPARE_PEAK_BOUND_H
#define HEAPTOP_COMPARE_PEAK_BOUND_H
#include "model/lives.h"

/* A default nursery and its survivors hold about this much, in the baseline's run too. */
enum { FORGIVEN_RISE_BYTES = 8 << 20 };

/* In bytes, or infinite. */
struct peak_bound {
    double whole;
    double unseen; /* the most that a bound was above the snapshots on both sides of it */
};

/* `run` has the lane of that life, and the column `live`. The range is within the life. */
struct peak_bound peak_bound_of(struct run *run, const struct life *life, struct time_range range);

#endif

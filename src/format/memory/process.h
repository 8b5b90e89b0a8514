/* What the reader and the writer of a recorded process agree on. */
#ifndef HEAPTOP_FORMAT_MEMORY_PROCESS_H
#define HEAPTOP_FORMAT_MEMORY_PROCESS_H

#include "base/alloc.h"
#include "base/number.h"

#define RECORDING_MARK "heaptop process"
/* With a number and a tab, it starts each line of a lane after the first. */
#define LANE_MARK '@'
/* A bound that says nothing. Sums of it do not overflow. */
#define NO_BOUND ((INT64_C(1) << 50) - 1)

/* The first version has no snapshots, and is otherwise the same. */
enum { RECORDING_VERSION = 2 };
/* Of owner paths. It also limits their texts. */
enum { MAX_RECORDED_STEPS = 1 << 20 };
/* In the order of a census's first line. */
enum { BLOCK_USES = 7 };
extern const char *const block_use_names[BLOCK_USES];

static inline struct label recorded_seconds(double time)
{
    return format_decimal((struct decimal){round_saturating(MAX(time, 0) * 1e3), 3});
}

#endif

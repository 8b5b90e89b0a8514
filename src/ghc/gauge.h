/*
 * Bounds a running program's live bytes from above, with a few small reads of the runtime's
 * counters. Live data can grow only by what is allocated, and only by what is promoted once it is
 * old. docs/budgets.md has the argument.
 */
#ifndef HEAPTOP_GHC_GAUGE_H
#define HEAPTOP_GHC_GAUGE_H
#include "ghc/counters.h"

/* The moment at which a snapshot begins. */
struct gauge_mark {
    uint64_t allocated;
    uint64_t promoted;
};

/* A zeroed one is at a program's start. All sizes are upper bounds in bytes. */
struct gauge {
    struct heap_counters last;
    bool is_waiting;              /* for what may be a major collection to end */
    struct heap_counters waiting; /* as they were read meanwhile */

    uint64_t promoted; /* ever */
    uint64_t old_live;
    uint64_t newborn;       /* in the nursery */
    uint64_t snapshot_live; /* with snapshot_start, it bounds all that comes later */
    struct gauge_mark snapshot_start;

    uint64_t now;
    uint64_t peak; /* the owner resets it */
};

/*
 * `resident_peak` is the most that the process has ever had resident. Returns false for counters
 * that have gone backwards, which tell nothing.
 */
bool gauge_update(struct gauge *gauge, const struct heap_counters *counters,
                  uint64_t resident_peak);
/* After the last update, which may have come during a collection whose end is never seen. */
void gauge_end(struct gauge *gauge);
/* Whether the next update would look at its `resident_peak`. */
bool gauge_needs_resident_peak(const struct gauge *gauge, const struct heap_counters *counters);

static inline struct gauge_mark gauge_mark(const struct gauge *gauge)
{
    return (struct gauge_mark){gauge->last.allocated, gauge->promoted};
}

/* Takes in what a snapshot found that began at the mark. */
void gauge_tighten(struct gauge *gauge, struct gauge_mark start, uint64_t live);

#endif

#include "ghc/gauge.h"

/* The blocks that are being filled are in no counter yet. */
enum { UNCOUNTED_BYTES = 16 * BLOCK_BYTES };

static uint64_t above(uint64_t amount, uint64_t other)
{
    return amount > other ? amount - other : 0;
}

static void set_now(struct gauge *gauge)
{
    const uint64_t by_allocation =
        gauge->snapshot_live + (gauge->last.allocated - gauge->snapshot_start.allocated);
    gauge->now =
        MIN(by_allocation, gauge->old_live + gauge->last.young + gauge->newborn) + UNCOUNTED_BYTES;
}

/* A major collection zeroes the old generation's counters until it ends, and nothing allocates. */
static bool is_collecting(struct gauge *gauge, const struct heap_counters *counters)
{
    const bool has_run_on = gauge->is_waiting && counters->allocated > gauge->waiting.allocated;
    gauge->is_waiting = counters->is_emptied && !counters->has_slots && !gauge->last.is_emptied &&
                        gauge->last.old > 0 && !has_run_on;
    gauge->waiting = *counters;
    return gauge->is_waiting;
}

/*
 * Between two collections the nursery fills once, and large objects take at most as much again.
 * If more was allocated, it may all have been one larger object, which has died since.
 */
static uint64_t young_peak(const struct gauge *gauge, const struct heap_counters *counters,
                           uint64_t allocated)
{
    const uint64_t nursery = MIN(counters->nursery, gauge->newborn + allocated);
    const uint64_t collections = counters->collections - gauge->last.collections;
    const uint64_t larger =
        collections > 0 && allocated > 2 * nursery * collections ? allocated : 0;
    const uint64_t survivors = MAX(gauge->last.young, counters->young);
    return MAX(survivors, collections > 1 ? nursery : 0) + nursery + larger;
}

bool gauge_needs_resident_peak(const struct gauge *gauge, const struct heap_counters *counters)
{
    return counters->majors != gauge->last.majors || counters->has_slots;
}

bool gauge_update(struct gauge *gauge, const struct heap_counters *counters, uint64_t resident_peak)
{
    const struct heap_counters *last = &gauge->last;
    if (counters->allocated < last->allocated || counters->collections < last->collections)
        return false;
    if (is_collecting(gauge, counters))
        return true;
    const uint64_t allocated = counters->allocated - last->allocated;
    const uint64_t young = young_peak(gauge, counters, allocated);
    const uint32_t majors = counters->majors - last->majors;
    uint64_t peak = gauge->now + allocated;
    if (counters->has_slots) {
        gauge->promoted += last->young + gauge->newborn + allocated;
        gauge->old_live = peak = MIN(peak, resident_peak);
    } else if (majors == 0) {
        const uint64_t promoted = above(counters->old, last->old);
        gauge->promoted += promoted;
        gauge->old_live = MIN(gauge->old_live + promoted, counters->old);
        peak = MIN(peak, gauge->old_live + young);
    } else {
        gauge->promoted += last->young + gauge->newborn + allocated;
        gauge->old_live = MIN(peak, counters->old);
        peak = MIN(peak, resident_peak);
        if (majors == 1 && last->old_limit > 0)
            peak = MIN(peak, MAX(MAX(last->old, counters->old), last->old_limit) + 2 * young);
    }
    const bool has_collected = counters->collections != last->collections;
    gauge->newborn = MIN((has_collected ? 0 : gauge->newborn) + allocated, counters->nursery);
    gauge->last = *counters;
    set_now(gauge);
    gauge->peak = MAX(gauge->peak, MAX(peak, gauge->now));
    return true;
}

void gauge_end(struct gauge *gauge)
{
    if (!gauge->is_waiting)
        return;
    struct heap_counters ended = gauge->waiting;
    ended.collections++;
    ended.majors++;
    ended.is_emptied = false;
    gauge_update(gauge, &ended, UINT64_MAX);
}

void gauge_tighten(struct gauge *gauge, struct gauge_mark start, uint64_t live)
{
    gauge->snapshot_live = live;
    gauge->snapshot_start = start;
    gauge->old_live = MIN(gauge->old_live, live + (gauge->promoted - start.promoted));
    set_now(gauge);
}

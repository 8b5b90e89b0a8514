/* The few figures that the runtime keeps up to date while the program runs. */
#ifndef HEAPTOP_GHC_COUNTERS_H
#define HEAPTOP_GHC_COUNTERS_H
#include "ghc/heap.h"

enum { MOST_CAPABILITIES = 256 };

/* The runtime's counters at one moment. Sizes are in bytes. A zeroed one is a program's start. */
struct heap_counters {
    uint64_t allocated; /* ever */
    uint64_t young;     /* survivors and large objects, without the nursery */
    uint64_t old;
    uint64_t old_limit; /* past it, the next collection is a major one */
    uint64_t nursery;   /* its size, or UINT64_MAX if that is not known */
    uint32_t collections;
    uint32_t majors; /* those that can free old objects */
    bool has_slots;  /* the non-moving collector fills free slots, so `old` says nothing */
    bool is_emptied; /* the old generation has no small objects, as while it is being collected */
};

/* Where the counters are. Set the heap and zero the rest. */
struct counter_places {
    struct ghc_heap *heap;
    uint64_t nursery; /* its size in bytes, or 0 until it is known */
    bool has_slots;
    size_t allocated_offset; /* in a capability; 0 until it is known */
    struct {
        uint64_t address;
        uint64_t uncounted; /* words that it had allocated before it was found */
    } capabilities[MOST_CAPABILITIES];
    size_t capability_count;
};

/* Surveys the heap, and adds the capabilities that its first threads belong to. */
void counters_find(struct counter_places *places);
/* False if the runtime has not started, or has been shut down. */
bool counters_read(const struct counter_places *places, struct heap_counters *counters);

#endif

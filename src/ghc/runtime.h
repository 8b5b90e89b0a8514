/* The runtime's generations (rts/storage/GC.h), and what they tell of how it was built. */
#ifndef HEAPTOP_GHC_RUNTIME_H
#define HEAPTOP_GHC_RUNTIME_H

#include "ghc/blocks.h"
#include "ghc/layout.h"
#include "ghc/status.h"

enum {
    MAX_GENERATIONS = 16,
    PROFILING_WORDS = 2, /* more in the header of each object of a profiled program */
};

/* The start of `generation`, which is the same in every way of building the runtime. */
struct generation {
    uint32_t no;
    uint32_t padding;
    uint64_t blocks;
    uint64_t n_blocks; /* without the few that the collector's threads have yet to fill */
    uint64_t n_words;
    uint64_t large_objects;
    uint64_t n_large_blocks;
    uint64_t unused[3];
    uint64_t n_compact_blocks;
    uint64_t unused_imports[2];
    uint64_t max_blocks; /* past it, the next collection includes this generation */
    uint64_t threads;
    uint64_t weak_ptr_list;
    uint64_t to;
    uint32_t collections; /* in which this was the oldest collected; raised near their end */
    uint32_t par_collections;
};

/* What stays the same while a program runs. */
struct runtime {
    uint64_t generations[MAX_GENERATIONS]; /* their addresses, the youngest first */
    size_t generation_count;
    const struct version_layout *layout;
    /* Otherwise the layout is only a guess: a library that C calls has none between calls. */
    bool has_threads;
    bool threaded;
    bool profiled;
};

/* HEAP_OK, HEAP_NOT_GHC while the runtime is starting, or HEAP_UNKNOWN_LAYOUT. */
enum heap_status runtime_find(struct runtime *runtime, const struct target *target,
                              struct extent heap);
bool runtime_read_generation(const struct runtime *runtime, const struct target *target,
                             size_t number, struct generation *generation);
bool runtime_count_collections(const struct runtime *runtime, const struct target *target,
                               size_t number, uint32_t *count);

static inline uint32_t runtime_header_words(const struct runtime *runtime)
{
    return runtime->profiled ? 1 + PROFILING_WORDS : 1;
}

/* False for a block of the runtime's own tables, whose descriptor may hold anything. */
static inline bool runtime_owns(const struct runtime *runtime, const struct descriptor *group)
{
    return group->gen_no < runtime->generation_count &&
           group->gen == runtime->generations[group->gen_no];
}

#endif

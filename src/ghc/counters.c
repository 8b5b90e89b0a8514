#include "ghc/counters.h"

#include "ghc/closure.h"

/* The threaded runtime starts a thread on each capability, and busy threads spread over them. */
enum { THREADS_SEARCHED = 256 };

/* The counter follows two flags. Where GHC 9.0 has it, later versions have a list in the heap. */
static size_t find_allocated_offset(const struct ghc_heap *heap, uint64_t capability)
{
    const uint64_t two_flags = UINT64_C(1) << 32 | 1;
    uint64_t words[2];
    if (!target_read(heap->target, capability + EARLY_ALLOCATED_OFFSET - WORD_BYTES, words,
                     sizeof words))
        return 0;
    return (words[0] & ~two_flags) == 0 && words[1] != 0 && !extent_has(heap->survey.heap, words[1])
               ? EARLY_ALLOCATED_OFFSET
               : ALLOCATED_OFFSET;
}

/* A capability's register table points to its nursery, and that to a descriptor in the heap. */
static bool is_capability(const struct ghc_heap *heap, uint64_t address)
{
    uint64_t nursery;
    uint64_t first_block;
    return !extent_has(heap->survey.heap, address) &&
           target_read(heap->target, address + NURSERY_OFFSET, &nursery, sizeof nursery) &&
           target_read(heap->target, nursery, &first_block, sizeof first_block) &&
           extent_has(heap->survey.heap, first_block);
}

static void add_capability(struct counter_places *places, uint64_t address, bool is_first_search)
{
    for (size_t i = 0; i < places->capability_count; i++) {
        if (places->capabilities[i].address == address)
            return;
    }
    uint64_t words;
    if (places->capability_count == MOST_CAPABILITIES || !is_capability(places->heap, address))
        return;
    if (places->allocated_offset == 0)
        places->allocated_offset = find_allocated_offset(places->heap, address);
    if (!target_read(places->heap->target, address + places->allocated_offset, &words,
                     sizeof words))
        return;
    places->capabilities[places->capability_count].address = address;
    places->capabilities[places->capability_count++].uncounted = is_first_search ? 0 : words;
}

static void find_capabilities(struct counter_places *places)
{
    const struct target *target = places->heap->target;
    const struct runtime *runtime = &places->heap->runtime;
    const uint64_t header_bytes = (uint64_t)runtime_header_words(runtime) * WORD_BYTES;
    const bool is_first_search = places->capability_count == 0;
    for (size_t number = 0; runtime->has_threads && number < runtime->generation_count; number++) {
        struct generation generation;
        if (!runtime_read_generation(runtime, target, number, &generation))
            return;
        uint64_t thread = generation.threads;
        uint64_t fields[MAX_TSO_FIELDS];
        for (size_t i = 0;
             i < THREADS_SEARCHED && megablock_is_at(target, thread - thread % MEGABLOCK_BYTES) &&
             target_read(target, thread + header_bytes, fields,
                         runtime->layout->fields * sizeof *fields);
             i++) {
            add_capability(places, fields[runtime->layout->capability], is_first_search);
            thread = fields[TSO_NEXT_IN_GENERATION];
        }
    }
}

/* A survey that a collection has spoilt has still found the runtime. */
void counters_find(struct counter_places *places)
{
    if (ghc_heap_survey(places->heap) == HEAP_OK)
        places->nursery = places->heap->survey.blocks[OLD].nursery;
    places->has_slots = places->has_slots || survey_is_nonmoving(&places->heap->survey);
    if (places->heap->runtime_found)
        find_capabilities(places);
}

static uint64_t generation_bytes(const struct generation *generation)
{
    return generation->n_words * WORD_BYTES +
           (generation->n_large_blocks + generation->n_compact_blocks) * BLOCK_BYTES;
}

/* With one generation every collection is major, and the nursery's size follows the heap's. */
bool counters_read(const struct counter_places *places, struct heap_counters *counters)
{
    const struct ghc_heap *heap = places->heap;
    const struct runtime *runtime = &heap->runtime;
    const bool has_young = runtime->generation_count > 1;
    *counters = (struct heap_counters){.nursery = UINT64_MAX, .has_slots = places->has_slots};
    for (size_t number = 0; number < runtime->generation_count; number++) {
        struct generation generation;
        if (!runtime_read_generation(runtime, heap->target, number, &generation))
            return false;
        counters->collections += generation.collections;
        if (number == 0 && has_young) {
            counters->young = generation_bytes(&generation);
            continue;
        }
        counters->majors += generation.collections;
        counters->old += generation_bytes(&generation);
        counters->old_limit += has_young ? generation.max_blocks * BLOCK_BYTES : 0;
        counters->is_emptied = counters->is_emptied || generation.n_blocks == 0;
    }
    /* Last, so that it covers all that the generations have. */
    for (size_t i = 0; i < places->capability_count; i++) {
        uint64_t words;
        if (!target_read(heap->target, places->capabilities[i].address + places->allocated_offset,
                         &words, sizeof words))
            return false;
        counters->allocated += (words - places->capabilities[i].uncounted) * WORD_BYTES;
    }
    if (has_young && places->nursery > 0)
        counters->nursery = places->nursery;
    return heap->runtime_found && places->capability_count > 0;
}

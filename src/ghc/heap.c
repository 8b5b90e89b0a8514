#include "ghc/heap.h"

#include <stdlib.h>

#include "ghc/thread_layout.h"

enum { LEAST_THREAD_SLOT = 15, MOST_THREAD_SLOT = 32, MOST_SLOTS_TRIED = 1 << 14 };

struct ghc_heap *ghc_heap_new(const struct target *target)
{
    struct ghc_heap *heap = xcalloc(1, sizeof *heap);
    heap->target = target;
    kinds_init(&heap->kinds, target, &heap->runtime, &heap->maps, NULL);
    heap->frames = (struct stack_frames){&heap->kinds};
    heap->applied = (struct applied){&heap->kinds, &heap->survey, &heap->excerpt};
    return heap;
}

void ghc_heap_set_source(struct ghc_heap *heap, struct declarations *source)
{
    heap->kinds.origins.own.source = source;
}

static void forget_code(struct ghc_heap *heap)
{
    stack_frames_clear(&heap->frames);
    kinds_clear(&heap->kinds);
}

void ghc_heap_free(struct ghc_heap *heap)
{
    forget_code(heap);
    survey_free(&heap->survey);
    maps_free(&heap->maps);
    maps_free(&heap->earlier_maps);
    free(heap);
}

bool ghc_heap_major_collections(const struct ghc_heap *heap, uint32_t *count)
{
    return heap->runtime_found &&
           runtime_count_collections(&heap->runtime, heap->target,
                                     heap->runtime.generation_count - 1, count);
}

/* Empty if there is no heap, or the target cannot be read. */
static struct extent find_extent(struct ghc_heap *heap)
{
    struct maps maps = heap->earlier_maps;
    if (!target_read_maps(heap->target, &maps)) {
        heap->earlier_maps = maps;
        return (struct extent){0};
    }
    heap->earlier_maps = heap->maps;
    heap->maps = maps;
    if (!maps_keep_code(&heap->maps, &heap->earlier_maps) || kinds_are_full(&heap->kinds))
        forget_code(heap);
    return blocks_find_heap(heap->target, &heap->maps);
}

/* Whether the layout, which was only guessed, can now be known. */
static bool has_first_thread(const struct ghc_heap *heap)
{
    const struct survey *survey = &heap->survey;
    for (size_t i = 0; !heap->runtime.has_threads && i < heap->runtime.generation_count; i++) {
        const uint64_t first = survey->generations[i].before.threads;
        if (megablock_is_at(heap->target, first - first % MEGABLOCK_BYTES))
            return true;
    }
    return false;
}

static uint64_t seek_in_segment(const struct survey *survey, const struct descriptor *group,
                                unsigned *tries)
{
    struct segment segment;
    if (!is_segment(survey->runtime, group) ||
        !segment_read(&segment, survey->target, &survey->slots, group) ||
        segment.slot_words < LEAST_THREAD_SLOT || segment.slot_words > MOST_THREAD_SLOT)
        return 0;
    for (uint32_t slot = 0; slot < segment.end; slot++, ++*tries) {
        const uint64_t address = group->start + (uint64_t)slot_word(&segment, slot) * WORD_BYTES;
        if (slot_is_taken(&segment, slot) &&
            thread_layout_at(survey->target, survey->runtime, address))
            return address;
    }
    return 0;
}

/*
 * The address of some thread in a segment, or 0. While the non-moving collector marks, it takes the
 * old threads off their generation's list.
 */
static uint64_t seek_old_thread(const struct survey *survey)
{
    struct megablock megablock;
    unsigned tries = 0;
    uint64_t thread = 0;
    for (uint64_t at = survey->heap.start;
         at < survey->heap.end && thread == 0 && tries < MOST_SLOTS_TRIED; at += MEGABLOCK_BYTES) {
        if (block_set_is_empty(survey_blocks(survey, at, OLD)) ||
            megablock_read(&megablock, survey->target, at) != MEGABLOCK_READ)
            continue;
        for (uint64_t block = FIRST_BLOCK; block < MEGABLOCK_BLOCKS && thread == 0;
             block = group_end(&megablock, block))
            thread = seek_in_segment(survey, &megablock.descriptors[block], &tries);
    }
    return thread;
}

static void learn_from_old_thread(struct ghc_heap *heap)
{
    struct runtime *runtime = &heap->runtime;
    const uint64_t thread = seek_old_thread(&heap->survey);
    const struct version_layout *layout = thread_layout_at(heap->target, runtime, thread);
    if (!layout)
        return;
    if (!runtime->has_threads)
        forget_code(heap);
    runtime->layout = layout;
    runtime->has_threads = true;
    const uint64_t word = (uint64_t)runtime_header_words(runtime) + layout->capability;
    target_read(heap->target, thread + word * WORD_BYTES, &heap->old_capability,
                sizeof heap->old_capability);
}

enum heap_status ghc_heap_survey(struct ghc_heap *heap)
{
    if (!heap->runtime_found) {
        const enum heap_status status =
            runtime_find(&heap->runtime, heap->target, find_extent(heap));
        if (status != HEAP_OK)
            return status;
        heap->runtime_found = true;
    }

    struct survey *survey = &heap->survey;
    if (survey_begin(survey, heap->target, &heap->runtime))
        survey_set_heap(survey, find_extent(heap));
    /* A program that embeds the runtime can go on after it has shut that down. */
    if (survey->heap.start == survey->heap.end) {
        heap->runtime_found = false;
        return HEAP_NOT_GHC;
    }
    if (has_first_thread(heap)) {
        heap->runtime_found = false;
        forget_code(heap);
        return HEAP_DISTURBED;
    }
    for (uint64_t at = survey->heap.start; at < survey->heap.end;) {
        const enum heap_status status = survey_megablock(survey, &at);
        if (status != HEAP_OK)
            return status;
    }
    if (survey_is_nonmoving(survey) && (heap->old_capability == 0 || !heap->runtime.has_threads))
        learn_from_old_thread(heap);
    if (!survey_holds(survey, OLD))
        return HEAP_DISTURBED;
    return survey_is_complete(survey) ? HEAP_OK : HEAP_UNKNOWN_LAYOUT;
}

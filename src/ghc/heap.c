#include "ghc/heap.h"

#include <stdlib.h>

struct ghc_heap *ghc_heap_new(const struct target *target)
{
    struct ghc_heap *heap = xcalloc(1, sizeof *heap);
    heap->target = target;
    heap->kinds = (struct kinds){target, &heap->runtime, &heap->maps};
    heap->frames = (struct stack_frames){&heap->kinds};
    heap->applied = (struct applied){&heap->kinds, &heap->survey, &heap->excerpt};
    return heap;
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
    if (!survey_holds(survey, OLD))
        return HEAP_DISTURBED;
    return survey_is_complete(survey) ? HEAP_OK : HEAP_UNKNOWN_LAYOUT;
}

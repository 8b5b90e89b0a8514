#include "ghc/snapshot/glimpse.h"

/* One more is kept as a spare, to read into. */
enum { GLIMPSES = 128, MAX_GIVEN_SPANS = 8 };

void glimpses_begin(struct glimpses *glimpses, struct capture *capture)
{
    *glimpses = (struct glimpses){capture};
    if (!PAGES_RESERVE(glimpses->items, glimpses->capacity, GLIMPSES + 1))
        capture_fail(capture, HEAP_NO_ROOM);
    glimpses_read(glimpses, NULL, 0);
}

void glimpses_free(struct glimpses *glimpses)
{
    PAGES_FREE(glimpses->items, glimpses->capacity);
    number_map_free(&glimpses->megablock_reads);
    number_map_free(&glimpses->settled_blocks);
}

bool glimpses_read(struct glimpses *glimpses, const struct span *spans, size_t count)
{
    struct capture *capture = glimpses->capture;
    const struct ghc_heap *heap = capture->heap;
    const size_t generations = heap->runtime.generation_count;
    struct span all[MAX_GIVEN_SPANS + MAX_GENERATIONS];
    struct generation records[MAX_GENERATIONS];
    records[0] = (struct generation){0};
    for (size_t i = 0; i < count; i++)
        all[i] = spans[i];
    for (size_t i = 0; i < generations; i++) {
        records[i] = (struct generation){0};
        all[count + i] = (struct span){heap->runtime.generations[i], sizeof *records, &records[i]};
    }
    const bool is_read = target_read_spans(heap->target, all, count + generations);
    /* A pointer that leads nowhere may be an old one, so the epoch is asked about even then. */
    if (!is_read && !target_read_spans(heap->target, all + count, generations))
        capture_fail(capture, HEAP_DISTURBED);
    for (size_t i = generations > 1 ? 1 : 0; i < generations; i++) {
        if (records[i].collections != heap->survey.generations[i].before.collections)
            capture_fail(capture, HEAP_DISTURBED);
    }

    glimpses->reads++;
    /* A generation has no blocks while it is being collected. */
    glimpses->may_be_collecting = glimpses->may_be_collecting || records[0].n_blocks == 0;
    if (records[0].collections == glimpses->epoch)
        return is_read && capture->status == HEAP_OK;
    glimpses->may_be_collecting = false;
    glimpses->epoch = records[0].collections;
    glimpses->epoch_start = glimpses->reads;
    return false;
}

const struct glimpse *glimpses_get(struct glimpses *glimpses, uint64_t address, uint32_t after)
{
    const uint64_t start = address - address % GLIMPSE_BYTES;
    struct glimpse *known = &glimpses->items[start / GLIMPSE_BYTES % GLIMPSES];
    const bool is_known = known->address == start && known->read_at > glimpses->epoch_start;
    if (is_known && known->read_at > after)
        return known;

    struct glimpse *fresh = is_known ? &glimpses->items[GLIMPSES] : known;
    const bool has_margin =
        start % SEGMENT_BYTES == 0 && survey_is_nonmoving(&glimpses->capture->heap->survey);
    const size_t bytes = GLIMPSE_BYTES + (has_margin ? GLIMPSE_MARGIN * WORD_BYTES : 0);
    const struct span spans[] = {
        {descriptor_address(start), sizeof fresh->descriptors, fresh->descriptors},
        {start, bytes, fresh->words},
    };
    fresh->address = 0;
    if (!glimpses_read(glimpses, spans, COUNT_OF(spans)))
        return NULL;
    if (!is_known) {
        known->same_since = glimpses->reads;
    } else if (memcmp(fresh->words, known->words, bytes) != 0) {
        memcpy(known->words, fresh->words, bytes);
        known->same_since = glimpses->reads;
    }
    memmove(known->descriptors, fresh->descriptors, sizeof fresh->descriptors);
    known->address = start;
    known->word_count = (uint32_t)(bytes / WORD_BYTES);
    known->read_at = glimpses->reads;
    return known;
}

bool glimpses_show_settled(struct glimpses *glimpses, uint64_t address)
{
    const struct capture *capture = glimpses->capture;
    const uint64_t block = address - address % BLOCK_BYTES;
    const uint64_t start = address - address % MEGABLOCK_BYTES;
    if (number_map_get(&glimpses->settled_blocks, block) != 0)
        return true;
    struct descriptor groups[MEGABLOCK_BLOCKS];
    if (!extent_has(capture->reserved, address) ||
        number_map_get(&glimpses->megablock_reads, start) > glimpses->epoch_start ||
        !glimpses_read(glimpses, &(struct span){start, sizeof groups, groups}, 1))
        return false;
    number_map_set(&glimpses->megablock_reads, start, glimpses->reads);
    for (uint64_t at = FIRST_BLOCK; at < MEGABLOCK_BLOCKS; at++) {
        const struct descriptor *group = &groups[at];
        if (group->start == start + at * BLOCK_BYTES && group->blocks == 1 &&
            block_use(&capture->heap->runtime, group) == USE_SMALL &&
            group_is_settled(&capture->heap->runtime, group))
            number_map_set(&glimpses->settled_blocks, group->start, 1);
    }
    return number_map_get(&glimpses->settled_blocks, block) != 0;
}

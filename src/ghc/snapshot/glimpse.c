#include "ghc/snapshot/glimpse.h"

enum { FIRST_GLIMPSES = 128, MAX_GIVEN_SPANS = 8 };

void glimpses_begin(struct glimpses *glimpses, struct capture *capture)
{
    *glimpses = (struct glimpses){capture};
    if (!PAGES_RESERVE(glimpses->items, glimpses->capacity, FIRST_GLIMPSES))
        capture_fail(capture, HEAP_NO_ROOM);
    glimpses_read(glimpses, NULL, 0);
}

void glimpses_free(struct glimpses *glimpses)
{
    PAGES_FREE(glimpses->items, glimpses->capacity);
    number_map_free(&glimpses->numbers);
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
    /* A generation has no blocks while it is being collected. */
    for (size_t i = generations > 1 ? 1 : 0; i < generations; i++) {
        const struct generation *before = &heap->survey.generations[i].before;
        if (records[i].collections != before->collections ||
            (records[i].n_blocks == 0 && before->n_blocks > 0))
            capture_fail(capture, HEAP_DISTURBED);
    }

    glimpses->reads++;
    glimpses->may_be_collecting = glimpses->may_be_collecting || records[0].n_blocks == 0;
    if (records[0].collections == glimpses->epoch)
        return is_read && capture->status == HEAP_OK;
    glimpses->may_be_collecting = false;
    glimpses->epoch = records[0].collections;
    glimpses->epoch_start = glimpses->reads;
    number_map_free(&glimpses->numbers);
    return false;
}

/* When there is no room for another, all are forgotten. 0 if there is room for none. */
static uint32_t free_item(struct glimpses *glimpses)
{
    const size_t next = glimpses->numbers.count + 1;
    if (next < MOST_GLIMPSES && PAGES_RESERVE(glimpses->items, glimpses->capacity, next + 1))
        return (uint32_t)next;
    number_map_free(&glimpses->numbers);
    return glimpses->capacity > 1;
}

const struct glimpse *glimpses_get(struct glimpses *glimpses, uint64_t address, uint32_t after)
{
    const uint64_t start = address - address % GLIMPSE_BYTES;
    uint32_t number = number_map_get(&glimpses->numbers, start);
    const bool is_known = number != 0;
    if (is_known && glimpses->items[number].read_at > after)
        return &glimpses->items[number];

    if (!is_known && (number = free_item(glimpses)) == 0)
        return NULL;
    struct glimpse *known = &glimpses->items[number];
    struct glimpse *fresh = is_known ? &glimpses->items[0] : known;
    const bool has_margin =
        start % SEGMENT_BYTES == 0 && survey_is_nonmoving(&glimpses->capture->heap->survey);
    const size_t bytes = GLIMPSE_BYTES + (has_margin ? GLIMPSE_MARGIN * WORD_BYTES : 0);
    const struct span spans[] = {
        {descriptor_address(start), sizeof fresh->descriptors, fresh->descriptors},
        {start, bytes, fresh->words},
    };
    if (!glimpses_read(glimpses, spans, COUNT_OF(spans)))
        return NULL;
    if (!is_known) {
        known->same_since = glimpses->reads;
    } else if (memcmp(fresh->words, known->words, bytes) != 0) {
        memcpy(known->words, fresh->words, bytes);
        known->same_since = glimpses->reads;
    }
    memmove(known->descriptors, fresh->descriptors, sizeof fresh->descriptors);
    number_map_set(&glimpses->numbers, start, number);
    known->word_count = (uint32_t)(bytes / WORD_BYTES);
    known->read_at = glimpses->reads;
    return known;
}

#include "ghc/snapshot/overview.h"

void overview_free(struct overview *overview)
{
    PAGES_FREE(overview->megablocks, overview->capacity);
}

static size_t megablock_number(const struct overview *overview, uint64_t address)
{
    return (address - overview->glimpses->capture->reserved.start) / MEGABLOCK_BYTES;
}

/* NULL unless it holds for this epoch. */
static const struct megablock_overview *find(const struct overview *overview, uint64_t address)
{
    const size_t number = megablock_number(overview, address);
    if (number >= overview->capacity)
        return NULL;
    const struct megablock_overview *known = &overview->megablocks[number];
    return known->is_closed || known->read_at > overview->glimpses->epoch_start ? known : NULL;
}

static struct megablock_overview sort_blocks(const struct runtime *runtime,
                                             const struct megablock *megablock)
{
    struct megablock_overview sorted = {.is_closed = megablocks_covered(megablock) == 1};
    for (uint64_t at = FIRST_BLOCK; at < MEGABLOCK_BLOCKS; at = group_end(megablock, at)) {
        const struct descriptor *group = &megablock->descriptors[at];
        const enum block_use use = block_use(runtime, group);
        const bool is_settled = group_is_settled(runtime, group);
        sorted.is_closed = sorted.is_closed && is_settled;
        if (group->blocks == 1 && use == USE_SMALL)
            block_set_add(is_settled ? &sorted.settled : &sorted.aged, at, at + 1);
    }
    return sorted;
}

/* Returns how many megablocks that has dealt with, or 0 if there is none at the address. */
static uint64_t read_megablock(struct overview *overview, uint64_t start)
{
    struct glimpses *glimpses = overview->glimpses;
    const struct ghc_heap *heap = glimpses->capture->heap;
    const size_t number = megablock_number(overview, start);
    struct megablock megablock;
    const enum megablock_state state = megablock_read(&megablock, heap->target, start);
    if (state == MEGABLOCK_ABSENT ||
        !PAGES_RESERVE(overview->megablocks, overview->capacity, number + 1))
        return 0;
    glimpses_read(glimpses, NULL, 0);
    struct megablock_overview *known = &overview->megablocks[number];
    if (state == MEGABLOCK_READ)
        *known = sort_blocks(&heap->runtime, &megablock);
    known->read_at = glimpses->reads;
    return state == MEGABLOCK_READ ? megablocks_covered(&megablock) : 1;
}

bool overview_shows_settled(struct overview *overview, uint64_t address)
{
    if (!find(overview, address) && extent_has(overview->glimpses->capture->reserved, address))
        read_megablock(overview, address - address % MEGABLOCK_BYTES);
    const struct megablock_overview *known = find(overview, address);
    return known && block_set_has(&known->settled, address % MEGABLOCK_BYTES / BLOCK_BYTES);
}

bool overview_shows_aged(const struct overview *overview, uint64_t address)
{
    const struct megablock_overview *known = find(overview, address);
    return known && block_set_has(&known->aged, address % MEGABLOCK_BYTES / BLOCK_BYTES);
}

/* The first descriptors of some megablocks in a row. */
struct firsts {
    struct extent extent;
    struct descriptor items[MAX_SPANS];
};

/* After a major collection most megablocks can be free, so many are asked about in one read. */
static bool is_unused(const struct overview *overview, struct firsts *firsts, uint64_t start)
{
    const struct ghc_heap *heap = overview->glimpses->capture->heap;
    if (!extent_has(heap->survey.heap, start))
        return false;
    if (!extent_has(firsts->extent, start)) {
        struct span spans[MAX_SPANS];
        size_t count = 0;
        uint64_t at = start;
        for (size_t i = 0; i < MAX_SPANS && at < heap->survey.heap.end;
             i++, at += MEGABLOCK_BYTES) {
            if (!find(overview, at))
                spans[count++] =
                    (struct span){descriptor_address(at + (uint64_t)FIRST_BLOCK * BLOCK_BYTES),
                                  sizeof *firsts->items, &firsts->items[i]};
        }
        firsts->extent = (struct extent){start, at};
        target_gather(heap->target, spans, count);
    }
    const struct descriptor *first =
        &firsts->items[(start - firsts->extent.start) / MEGABLOCK_BYTES];
    return first->blocks == 0 ||
           (first->free == FREE_GROUP && first->blocks >= MEGABLOCK_BLOCKS - FIRST_BLOCK);
}

/* Returns where the heap ends now. */
static uint64_t read_all_megablocks(struct overview *overview)
{
    const struct capture *capture = overview->glimpses->capture;
    struct firsts firsts = {0};
    uint64_t at = capture->reserved.start;
    while (at < capture->reserved.end && capture->status == HEAP_OK) {
        const uint64_t count = find(overview, at) || is_unused(overview, &firsts, at)
                                   ? 1
                                   : read_megablock(overview, at);
        if (count == 0 && at >= capture->heap->survey.heap.end)
            break;
        at += MAX(count, 1) * MEGABLOCK_BYTES;
    }
    return MIN(at, capture->reserved.end);
}

static bool glimpse_blocks(struct glimpses *glimpses, uint64_t start, const struct block_set *set,
                           uint32_t after)
{
    for (uint64_t block = FIRST_BLOCK; block < MEGABLOCK_BLOCKS; block++) {
        if (block_set_has(set, block) &&
            !glimpses_get(glimpses, start + block * BLOCK_BYTES, after))
            return false;
    }
    return true;
}

void overview_glimpse_aged(struct overview *overview)
{
    struct glimpses *glimpses = overview->glimpses;
    const struct capture *capture = glimpses->capture;
    if (capture->heap->survey.blocks[YOUNG].small > (uint64_t)MOST_GLIMPSES * GLIMPSE_BYTES / 2)
        return;
    const uint32_t epoch = glimpses->epoch;
    const uint32_t now = glimpses->reads;
    const uint64_t end = read_all_megablocks(overview);
    for (uint64_t at = capture->reserved.start; at < end && glimpses->epoch == epoch;
         at += MEGABLOCK_BYTES) {
        const struct megablock_overview *known = find(overview, at);
        if (known && !glimpse_blocks(glimpses, at, &known->aged, now))
            return;
    }
}

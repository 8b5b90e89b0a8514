#include "ghc/blocks.h"

enum {
    FIRST_OFFSET = FIRST_BLOCK * BLOCK_BYTES,
    FIRST_DESCRIPTOR = FIRST_BLOCK * sizeof(struct descriptor),
    /* The first megablock of a heap may have been given back, so a few are tried. */
    TRIES_PER_MAPPING = 4,
    MAX_TRIES = 256,
    READINGS = 3,
    LEAST_RESERVE = 256 * MEGABLOCK_BYTES,
    MOST_BEFORE_KNOWN = 1 << 16, /* megablocks in which the heap's start is sought */
};

#define MOST_HEAP_BYTES ((uint64_t)MAX_MEGABLOCKS * MEGABLOCK_BYTES)

_Static_assert(sizeof(struct descriptor) * MEGABLOCK_BLOCKS == FIRST_OFFSET, "as in the runtime");

static bool read_first(const struct target *target, uint64_t address, struct descriptor *first)
{
    return target_read(target, address + FIRST_DESCRIPTOR, first, sizeof *first) &&
           first->start == address + FIRST_OFFSET;
}

bool megablock_is_at(const struct target *target, uint64_t address)
{
    struct descriptor first;
    return read_first(target, address, &first);
}

static bool is_anonymous(const struct mapping *mapping)
{
    return mapping->inode == 0 && !mapping->executable;
}

static bool may_end_with_megablock(const struct mapping *mapping)
{
    return is_anonymous(mapping) && mapping->end % MEGABLOCK_BYTES == 0;
}

static uint64_t next_boundary(uint64_t address)
{
    return address + -address % MEGABLOCK_BYTES;
}

/* The heap is followed by the addresses that are reserved for it, which a core file may omit. */
static bool is_before_reserve(const struct maps *maps, size_t index)
{
    size_t next = index + 1;
    while (next < maps->count && !maps->items[next].writable && is_anonymous(&maps->items[next]))
        next++;
    return next == maps->count || maps->items[next].start - maps->items[index].end >= LEAST_RESERVE;
}

/*
 * The address of a megablock in a mapping, or 0. The kernel may have merged the heap with what lies
 * below it, so a likely mapping is also tried at its end, and then ever further back from there.
 */
static uint64_t find_megablock(const struct target *target, const struct maps *maps, size_t index,
                               size_t *tries)
{
    const struct mapping *mapping = &maps->items[index];
    const uint64_t start = next_boundary(mapping->start);
    const uint64_t count = (mapping->end - start) / MEGABLOCK_BYTES;
    const uint64_t first = start == mapping->start ? MIN(count, TRIES_PER_MAPPING) : 0;
    for (uint64_t n = 0; n < first; n++, ++*tries) {
        if (megablock_is_at(target, start + n * MEGABLOCK_BYTES))
            return start + n * MEGABLOCK_BYTES;
    }
    const uint64_t rest = is_before_reserve(maps, index) ? MIN(count - first, MAX_MEGABLOCKS) : 0;
    for (uint64_t n = 1; n <= rest; n += 1 + n / 2, ++*tries) {
        if (megablock_is_at(target, mapping->end - n * MEGABLOCK_BYTES))
            return mapping->end - n * MEGABLOCK_BYTES;
    }
    return 0;
}

/* The lowest megablock among the writable mappings that lead up to a known one. */
static uint64_t find_start(const struct target *target, const struct maps *maps, size_t index,
                           uint64_t known)
{
    const struct mapping *items = maps->items;
    if (items[index].start % MEGABLOCK_BYTES == 0 &&
        known - items[index].start < (uint64_t)TRIES_PER_MAPPING * MEGABLOCK_BYTES)
        known = items[index].start;
    while (index > 0 && items[index - 1].end == items[index].start && items[index - 1].writable &&
           is_anonymous(&items[index - 1]))
        index--;
    uint64_t at = next_boundary(items[index].start);
    at = known - MIN(known - at, (uint64_t)MOST_BEFORE_KNOWN * MEGABLOCK_BYTES);
    while (at < known && !megablock_is_at(target, at))
        at += MEGABLOCK_BYTES;
    return at;
}

/* Up to the last writable mapping of those that follow without a gap. */
static uint64_t find_end(const struct maps *maps, size_t first)
{
    uint64_t end = maps->items[first].end;
    for (size_t i = first + 1; i < maps->count; i++) {
        const struct mapping *mapping = &maps->items[i];
        /* What follows the reserve is not the heap's. */
        if (mapping->start != maps->items[i - 1].end || !may_end_with_megablock(mapping) ||
            (!mapping->writable && mapping->end - mapping->start >= LEAST_RESERVE))
            break;
        if (mapping->writable)
            end = mapping->end;
    }
    return end;
}

struct extent blocks_find_heap(const struct target *target, const struct maps *maps)
{
    size_t tries = 0;
    for (size_t i = 0; i < maps->count && tries < MAX_TRIES; i++) {
        const struct mapping *mapping = &maps->items[i];
        const uint64_t known = mapping->writable && may_end_with_megablock(mapping)
                                   ? find_megablock(target, maps, i, &tries)
                                   : 0;
        if (known == 0)
            continue;
        const uint64_t start = find_start(target, maps, i, known);
        return (struct extent){start, start + MIN(find_end(maps, i) - start, MOST_HEAP_BYTES)};
    }
    return (struct extent){0};
}

uint64_t blocks_reserved_end(const struct maps *maps, struct extent heap)
{
    const struct mapping *next = maps_find(maps, heap.end);
    const uint64_t end = next && !next->writable && is_anonymous(next)
                             ? next->end - next->end % MEGABLOCK_BYTES
                             : heap.end;
    return heap.start + MIN(end - heap.start, MOST_HEAP_BYTES);
}

static bool groups_fit(const struct megablock *megablock)
{
    for (uint64_t block = FIRST_BLOCK; block < MEGABLOCK_BLOCKS;) {
        const struct descriptor *group = &megablock->descriptors[block];
        const uint64_t end = group_end(megablock, block);
        if (group->blocks == 0 || group->start != megablock->address + block * BLOCK_BYTES ||
            (end > MEGABLOCK_BLOCKS && block != FIRST_BLOCK))
            return false;
        block = end;
    }
    return true;
}

uint64_t megablocks_covered(const struct megablock *megablock)
{
    /* A free group that was given back keeps its old length, which may now cover live blocks. */
    if (megablock->descriptors[FIRST_BLOCK].free == FREE_GROUP)
        return 1;
    return (group_end(megablock, FIRST_BLOCK) + MEGABLOCK_BLOCKS - 1) / MEGABLOCK_BLOCKS;
}

enum megablock_state megablock_read(struct megablock *megablock, const struct target *target,
                                    uint64_t address)
{
    struct descriptor *first = &megablock->descriptors[FIRST_BLOCK];
    megablock->address = address;
    /* The allocator may be splitting or joining groups just now. */
    for (int reading = 0; reading < READINGS; reading++) {
        /* With one group, or none, the other descriptors' pages need not be resident. */
        if (!read_first(target, address, first))
            return MEGABLOCK_ABSENT;
        if (group_end(megablock, FIRST_BLOCK) >= MEGABLOCK_BLOCKS)
            return MEGABLOCK_READ;
        if (!target_read(target, address, megablock->descriptors, sizeof megablock->descriptors))
            return MEGABLOCK_ABSENT;
        if (groups_fit(megablock))
            return MEGABLOCK_READ;
    }
    return MEGABLOCK_TORN;
}

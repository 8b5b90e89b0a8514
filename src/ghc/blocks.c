#include "ghc/blocks.h"

enum {
    FIRST_OFFSET = FIRST_BLOCK * BLOCK_BYTES,
    FIRST_DESCRIPTOR = FIRST_BLOCK * sizeof(struct descriptor),
    /* The first megablock of a heap may have been given back, so a few are tried. */
    TRIES_PER_MAPPING = 4,
    MAX_TRIES = 256,
    READINGS = 3,
};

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

static bool may_hold_megablocks(const struct mapping *mapping)
{
    return mapping->inode == 0 && !mapping->executable && mapping->start % MEGABLOCK_BYTES == 0 &&
           mapping->end % MEGABLOCK_BYTES == 0;
}

/* Up to the last writable mapping of those that follow without a gap. */
static struct extent extent_from(const struct maps *maps, size_t first)
{
    struct extent extent = {maps->items[first].start, maps->items[first].end};
    for (size_t i = first + 1; i < maps->count; i++) {
        const struct mapping *mapping = &maps->items[i];
        if (mapping->start != maps->items[i - 1].end || !may_hold_megablocks(mapping))
            break;
        if (mapping->writable)
            extent.end = mapping->end;
    }
    const uint64_t most = (uint64_t)MAX_MEGABLOCKS * MEGABLOCK_BYTES;
    extent.end = extent.start + MIN(extent.end - extent.start, most);
    return extent;
}

struct extent blocks_find_heap(const struct target *target, const struct maps *maps)
{
    size_t tries = 0;
    for (size_t i = 0; i < maps->count && tries < MAX_TRIES; i++) {
        const struct mapping *mapping = &maps->items[i];
        if (!mapping->writable || !may_hold_megablocks(mapping))
            continue;
        const uint64_t megablocks = (mapping->end - mapping->start) / MEGABLOCK_BYTES;
        for (uint64_t n = 0; n < MIN(megablocks, TRIES_PER_MAPPING); n++, tries++) {
            if (megablock_is_at(target, mapping->start + n * MEGABLOCK_BYTES))
                return extent_from(maps, i);
        }
    }
    return (struct extent){0};
}

uint64_t blocks_reserved_end(const struct maps *maps, struct extent heap)
{
    const struct mapping *next = maps_find(maps, heap.end);
    const uint64_t end =
        next && !next->writable && may_hold_megablocks(next) ? next->end : heap.end;
    return heap.start + MIN(end - heap.start, (uint64_t)MAX_MEGABLOCKS * MEGABLOCK_BYTES);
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

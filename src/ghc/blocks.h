/* The runtime's block allocator (rts/storage/Block.h): megablocks, and their descriptors. */
#ifndef HEAPTOP_GHC_BLOCKS_H
#define HEAPTOP_GHC_BLOCKS_H

#include "target/target.h"

enum {
    WORD_BYTES = 8,
    BLOCK_BYTES = 4096,
    BLOCK_WORDS = BLOCK_BYTES / WORD_BYTES,
    MEGABLOCK_BLOCKS = 256,
    MEGABLOCK_BYTES = MEGABLOCK_BLOCKS * BLOCK_BYTES,
    MEGABLOCK_WORDS = MEGABLOCK_BYTES / WORD_BYTES,
    FIRST_BLOCK = 4,          /* those before it hold the descriptors */
    MAX_MEGABLOCKS = 1 << 20, /* the runtime reserves 1 TiB */
};

enum block_flag {
    BF_EVACUATED = 1,
    BF_LARGE = 2,
    BF_PINNED = 4,
    BF_SWEPT = 256,
    BF_COMPACT = 512,
    BF_NONMOVING = 1024,
    BF_NONMOVING_SWEEPING = 2048,
};

#define FREE_GROUP UINT64_MAX

/* The runtime's bdescr. Only `start` is valid in the later blocks of a group. */
struct descriptor {
    uint64_t start;
    uint64_t free; /* the end of the objects, or FREE_GROUP */
    uint64_t link;
    uint64_t scan; /* within the group only if a collection has copied into it */
    uint64_t gen;
    uint16_t gen_no;
    uint16_t dest_no;
    uint16_t node;
    uint16_t flags;
    uint32_t blocks;
    uint32_t padding[3];
};

struct megablock {
    uint64_t address;
    struct descriptor descriptors[MEGABLOCK_BLOCKS];
};

/* The block after a group. Beyond MEGABLOCK_BLOCKS if the group covers further megablocks. */
static inline uint64_t group_end(const struct megablock *megablock, uint64_t block)
{
    return block + megablock->descriptors[block].blocks;
}

static inline uint64_t descriptor_address(uint64_t address)
{
    const uint64_t offset = address % MEGABLOCK_BYTES;
    return address - offset + offset / BLOCK_BYTES * sizeof(struct descriptor);
}

static inline uint64_t group_bytes(const struct descriptor *group)
{
    return (uint64_t)group->blocks * BLOCK_BYTES;
}

static inline uint64_t group_used_words(const struct descriptor *group)
{
    return MIN(group->free - group->start, group_bytes(group)) / WORD_BYTES;
}

bool megablock_is_at(const struct target *target, uint64_t address);
/* The addresses that the megablocks lie within. Empty if there is no heap. */
struct extent blocks_find_heap(const struct target *target, const struct maps *maps);

/* Where the addresses end that the runtime has reserved for the heap to grow into. */
uint64_t blocks_reserved_end(const struct maps *maps, struct extent heap);

enum megablock_state {
    MEGABLOCK_READ,   /* group_end leads from FIRST_BLOCK through its groups */
    MEGABLOCK_ABSENT, /* never used, or given back to the system */
    MEGABLOCK_TORN,   /* its groups do not fit together */
};

enum megablock_state megablock_read(struct megablock *megablock, const struct target *target,
                                    uint64_t address);
/* How many megablocks the first group covers, if they have no descriptors worth reading. */
uint64_t megablocks_covered(const struct megablock *megablock);

#endif

/*
 * The first pass of a census or a snapshot. From descriptors alone it notes which blocks hold
 * objects, and what is needed to tell later whether a collection has moved them.
 */
#ifndef HEAPTOP_GHC_SURVEY_H
#define HEAPTOP_GHC_SURVEY_H

#include "ghc/segments.h"

/* Young objects are the survivors in generation 0, which every minor collection moves. */
enum age { YOUNG, OLD, AGES };

enum block_use {
    USE_FREE,
    USE_RUNTIME,
    USE_NURSERY,
    USE_SMALL,
    USE_SEGMENT,
    USE_LARGE,
    USE_PINNED,
    USE_COMPACT,
    USE_FROM_SPACE, /* being collected */
};

/* What the runtime's memory is used for, in bytes of whole blocks. No block is in two parts. */
struct census_blocks {
    uint64_t small;   /* ordinary objects */
    uint64_t large;   /* objects with blocks of their own, unless pinned */
    uint64_t pinned;  /* one live object keeps a whole block */
    uint64_t compact; /* compact regions */
    uint64_t nursery; /* with all else that is too young to be in a band */
    uint64_t free;
    uint64_t total; /* all megablocks: the parts above, and the runtime's own tables */
};

struct block_set {
    uint64_t bits[MEGABLOCK_BLOCKS / 64];
};

struct generation_survey {
    struct generation before;
    uint64_t blocks; /* of small objects, without segments */
    /* The descriptor of one of those, or 0. It loses BF_EVACUATED when a collection starts. */
    uint64_t witness;
};

/* A zeroed survey is ready for use. */
struct survey {
    const struct target *target;
    const struct runtime *runtime;
    struct generation_survey generations[MAX_GENERATIONS];

    struct extent heap;
    struct block_set (*occupied)[AGES]; /* by megablock */
    size_t capacity;

    struct census_blocks blocks[AGES]; /* what has no age is with the old */
    uint64_t young_from_space;         /* bytes that a minor collection is emptying */
    uint64_t free_until;               /* the end of the free groups so far */
    struct slot_scheme slots;
};

/* Must come before the heap's extent is read, or what is promoted in between would be missed. */
bool survey_begin(struct survey *survey, const struct target *target,
                  const struct runtime *runtime);
void survey_set_heap(struct survey *survey, struct extent heap);
/*
 * Notes one megablock, and moves the address to the next. Returns HEAP_OK, HEAP_DISTURBED, or the
 * reason why this heap is not supported.
 */
enum heap_status survey_megablock(struct survey *survey, uint64_t *address);
/* Whether it found all the old blocks that the generations say they have. */
bool survey_is_complete(const struct survey *survey);
void survey_free(struct survey *survey);

enum block_use block_use(const struct runtime *runtime, const struct descriptor *group);
/* Whether a group's objects stay where they are until an old generation is collected. */
bool group_is_settled(const struct runtime *runtime, const struct descriptor *group);
/* The address must be in the heap. */
const struct block_set *survey_blocks(const struct survey *survey, uint64_t address, enum age age);
bool survey_has(const struct survey *survey, uint64_t address, enum age age);
/* Whether no collection of that age, or an older one, has run since the survey began. */
bool survey_holds(const struct survey *survey, enum age age);

static inline bool survey_is_nonmoving(const struct survey *survey)
{
    return survey->slots.largest != 0;
}

static inline bool block_set_has(const struct block_set *set, uint64_t block)
{
    return set->bits[block / 64] >> block % 64 & 1;
}

static inline void block_set_add(struct block_set *set, uint64_t first, uint64_t end)
{
    for (uint64_t block = first; block < MIN(end, MEGABLOCK_BLOCKS); block++)
        set->bits[block / 64] |= UINT64_C(1) << block % 64;
}

static inline bool block_set_is_empty(const struct block_set *set)
{
    return (set->bits[0] | set->bits[1] | set->bits[2] | set->bits[3]) == 0;
}

#endif

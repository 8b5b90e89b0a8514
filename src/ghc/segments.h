/*
 * The old generation of the non-moving collector (rts/sm/NonMoving.h). It is made of *segments*,
 * each of which is an array of equal *slots*. A slot holds one object until a sweep frees it.
 */
#ifndef HEAPTOP_GHC_SEGMENTS_H
#define HEAPTOP_GHC_SEGMENTS_H

#include "ghc/runtime.h"

enum {
    SEGMENT_BLOCKS = 8,
    SEGMENT_BYTES = SEGMENT_BLOCKS * BLOCK_BYTES,
    SEGMENT_WORDS = SEGMENT_BYTES / WORD_BYTES,
    NEXT_FREE_OFFSET = 16, /* of a 16-bit number of a slot, in a segment */
    SEGMENT_HEADER_BYTES = 24,
    /* Each slot has a byte for its mark, and no object has fewer than two words. */
    MAX_SLOTS = (SEGMENT_BYTES - SEGMENT_HEADER_BYTES) / (2 * WORD_BYTES + 1),
    /* A collection marks with 1 or 2 in turn, and its sweep clears the other. */
    BOTH_MARKS = 3,
};

/*
 * A descriptor gives the size of its slots as a code, whose meaning depends on the version and on
 * a runtime flag. There is always a segment for every code, so their range tells the meaning.
 */
struct slot_scheme {
    uint64_t largest; /* a segment with the greatest code, or 0 if there are none */
    uint8_t least_code;
    uint8_t greatest_code;
};

/* Which slots of a segment were taken when it was read. */
struct segment {
    uint64_t address;
    uint32_t first_word; /* of the first slot */
    uint32_t slot_words;
    uint32_t slot_count;
    uint32_t next_free; /* all slots before this one are taken */
    uint32_t end;       /* none from this one on is */
    /* Of a full segment that a collection has seen: all marks together, with none as both. */
    uint8_t mark_bits;
    uint8_t marks[MAX_SLOTS];
};

/* A block of a segment, though perhaps of one that has been freed since. */
static inline bool is_segment_block(const struct runtime *runtime, const struct descriptor *block)
{
    return block->flags == BF_NONMOVING && runtime_owns(runtime, block);
}

/* Whether a group is a segment that has been given a size of slots. */
static inline bool is_segment(const struct runtime *runtime, const struct descriptor *group)
{
    return is_segment_block(runtime, group) && group->blocks == SEGMENT_BLOCKS &&
           group->start % SEGMENT_BYTES == 0 && group->free != group->start &&
           group->free != FREE_GROUP;
}

static inline uint8_t segment_size_code(const struct descriptor *group)
{
    return (uint8_t)group->free;
}

/* Its `next_free` when it was last swept, or when a collection last began on it. */
static inline uint16_t segment_snapshot(const struct descriptor *group)
{
    return (uint16_t)(group->free >> 16);
}

static inline bool slot_is_taken(const struct segment *segment, uint32_t slot)
{
    return slot < segment->next_free || (slot < segment->end && segment->marks[slot] != 0);
}

/* The word of a segment at which a slot starts. */
static inline uint32_t slot_word(const struct segment *segment, uint32_t slot)
{
    return segment->first_word + slot * segment->slot_words;
}

void slot_scheme_note(struct slot_scheme *scheme, const struct descriptor *group);
/* False if the group has become something else since its descriptor was read. */
bool segment_read(struct segment *segment, const struct target *target,
                  const struct slot_scheme *scheme, const struct descriptor *group);
/* Whether it is in what is or was a segment, and no taken slot starts there. */
bool address_is_in_free_slot(const struct target *target, const struct runtime *runtime,
                             const struct slot_scheme *scheme, uint64_t address);

#endif

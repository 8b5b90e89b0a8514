/* A copy of the occupied parts of one megablock. */
#ifndef HEAPTOP_GHC_EXCERPT_H
#define HEAPTOP_GHC_EXCERPT_H

#include "ghc/survey.h"

/* Room after the copy, so that a pointer may run this far ahead without a test. */
enum { MARGIN_WORDS = 64 };

struct excerpt {
    struct megablock megablock;
    uint8_t groups[MEGABLOCK_BLOCKS]; /* the first blocks of the groups to count */
    size_t group_count;
    struct segment segments[MEGABLOCK_BLOCKS / SEGMENT_BLOCKS]; /* these are not among the groups */
    size_t segment_count;
    struct block_set copied; /* of a large object, only the first PREFIX_WORDS are there */
    uint64_t words[MEGABLOCK_WORDS + MARGIN_WORDS];
};

/* Copies the groups of that age that the survey found. False if they are no longer there. */
bool excerpt_load(struct excerpt *excerpt, const struct survey *survey, uint64_t address,
                  enum age age);

/* The copy of `count` words, at most a block of them, or NULL. The address must be aligned. */
static inline const uint64_t *excerpt_words(const struct excerpt *excerpt, uint64_t address,
                                            uint64_t count)
{
    const uint64_t offset = address - excerpt->megablock.address;
    if (offset > MEGABLOCK_BYTES - count * WORD_BYTES ||
        !block_set_has(&excerpt->copied, offset / BLOCK_BYTES) ||
        !block_set_has(&excerpt->copied, (offset + (count - 1) * WORD_BYTES) / BLOCK_BYTES))
        return NULL;
    return excerpt->words + offset / WORD_BYTES;
}

#endif

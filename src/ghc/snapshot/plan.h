/* Gives cells to the objects that have settled, before any of them is read. */
#ifndef HEAPTOP_GHC_SNAPSHOT_PLAN_H
#define HEAPTOP_GHC_SNAPSHOT_PLAN_H
#include "ghc/snapshot/capture.h"

enum piece_use { PIECE_SMALL, PIECE_SLOTS, PIECE_PINNED, PIECE_LARGE };

/* Words that have been given cells, and have yet to be translated. */
struct piece {
    uint64_t address;
    uint32_t cell;
    uint32_t words; /* to be copied */
    uint32_t room;  /* for objects, from the address on */
    enum piece_use use;
    uint16_t first_slot; /* in words from the address */
    uint16_t slot_words;
};

/* Set the first member and zero the rest. */
struct heap_plan {
    struct capture *capture;
    struct piece *pieces; /* by address */
    size_t count;
    size_t capacity;
};

/* Replaces the pieces with all that has settled and has no cells yet. */
void plan_settled(struct heap_plan *plan);
void plan_free(struct heap_plan *plan);

#endif

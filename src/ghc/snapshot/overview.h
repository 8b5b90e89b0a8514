/*
 * What the block descriptors say within an epoch. They are far quicker to read than the blocks,
 * which lets a chase keep up with a program whose young objects mostly survive.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_OVERVIEW_H
#define HEAPTOP_GHC_SNAPSHOT_OVERVIEW_H
#include "ghc/snapshot/glimpse.h"

/* The sets have only blocks of small objects. */
struct megablock_overview {
    uint32_t read_at;
    bool is_closed; /* all of it has settled, so it cannot change during a capture */
    struct block_set settled;
    struct block_set aged; /* young objects that have survived a collection */
};

/* It starts zeroed but for the glimpses. */
struct overview {
    struct glimpses *glimpses;
    struct megablock_overview *megablocks; /* from the heap's start */
    size_t capacity;
};

void overview_free(struct overview *overview);
/* False means that only a glimpse can tell. */
bool overview_shows_settled(struct overview *overview, uint64_t address);
/* The same, from what has been read already. */
bool overview_shows_aged(const struct overview *overview, uint64_t address);
/*
 * Takes glimpses of all small aged objects, if there is room for that many. Once a chase has left
 * the nursery, it then seldom has to read anything, and so can go on after the epoch has ended.
 */
void overview_glimpse_aged(struct overview *overview);

#endif

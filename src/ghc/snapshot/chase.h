/*
 * Follows loose ends through the young generation, while the program runs. A *chase* starts from
 * something that stays where it is, and must end within the epoch in which it began. Otherwise it
 * is undone, and can be tried again.
 */
#ifndef HEAPTOP_GHC_SNAPSHOT_CHASE_H
#define HEAPTOP_GHC_SNAPSHOT_CHASE_H
#include "ghc/snapshot/overview.h"
#include "ghc/snapshot/translate.h"

/* A pointer that has yet to be followed. */
struct lead {
    uint64_t address;
    uint32_t cell;
    uint32_t known_at; /* its target existed by the end of this read; or BEFORE_EPOCH */
    bool can_wait;     /* its target has been copied already */
};

/* The pointer was read during the collection that began the epoch, perhaps before it was updated.
 */
enum { BEFORE_EPOCH = 0 };

struct cell_list {
    uint32_t *items;
    size_t count;
    size_t capacity;
};

struct chase {
    struct capture *capture;
    struct glimpses glimpses;
    struct overview overview;
    uint32_t epoch; /* that the young cells are of */
    bool is_spoilt;
    bool reads_ahead; /* the next chase starts with glimpses of all aged objects */

    struct lead *leads; /* a binary heap */
    size_t lead_count;
    size_t lead_capacity;

    /* Blocks of small objects get cells as a whole. Larger objects get theirs one by one. */
    struct number_map young_blocks;
    struct number_map young_objects;
    struct number_map settled_objects;

    /* For undoing. */
    struct cell_list outer_edges; /* that the chase started from */
    struct cell_list new_blocks;
    struct cell_list spare_blocks;
    size_t pinned_count;
    size_t revisit_count;
    uint64_t nursery_words;
};

/* An object as it was when a glimpse was taken. */
struct sighting {
    struct object object; /* its words are valid until the next glimpse */
    struct descriptor group;
    bool is_settled;
    uint32_t seen_at;
};

void chase_init(struct chase *chase, struct capture *capture);
void chase_free(struct chase *chase);

void chase_begin(struct chase *chase);
/* False once the epoch has ended, or something was caught in the middle of a change. */
bool chase_is_sound(const struct chase *chase);
/* Follows the leads, and undoes the chase unless all went well. Returns whether it did. */
bool chase_end(struct chase *chase);

/* False if there is no object there. It follows one that a collection is moving just now. */
bool chase_sight(struct chase *chase, uint64_t address, uint32_t known_at,
                 struct sighting *sighting);
/* The cell of an object that has been translated, or 0. */
uint32_t chase_find(const struct chase *chase, uint64_t address);
/* The cell that it has, or else a new one. 0 if there is no room. */
uint32_t chase_give_cells(struct chase *chase, const struct sighting *sighting);
/* Translates it, again if need be, and takes up its loose ends. Returns its cell, or 0 if torn. */
uint32_t chase_object(struct chase *chase, const struct sighting *sighting);
/* Sets the cell to an edge for the pointer. */
void chase_pointer(struct chase *chase, uint64_t pointer, uint32_t cell, uint32_t known_at);

static inline bool chase_read_word(struct chase *chase, uint64_t address, uint64_t *word)
{
    return glimpses_read(&chase->glimpses, &(struct span){address, sizeof *word, word}, 1);
}

/* A time for something that is known to have been there since before this epoch. */
static inline uint32_t chase_long_known(const struct chase *chase)
{
    return MAX(chase->glimpses.epoch_start, 1);
}

#endif

/*
 * Names an object after the function that it applies, where its own code says little: the
 * runtime's generic thunks, partial applications, and library thunks that hold the program's code.
 */
#ifndef HEAPTOP_GHC_APPLIED_H
#define HEAPTOP_GHC_APPLIED_H

#include "ghc/excerpt.h"
#include "ghc/kinds.h"

struct applied_slot {
    uint64_t address;
    const struct kind *function; /* NULL if the closure leads to no code with a name */
};

/* Set the first three members. */
struct applied {
    struct kinds *kinds;
    const struct survey *survey;
    const struct excerpt *excerpt;

    int64_t reads_left; /* of closures outside the excerpt, each of which costs a system call */
    struct applied_slot cache[1024];
};

/* Forgets all addresses, which mean nothing in the next census. */
void applied_begin(struct applied *applied);
/* The kind to count an object as. `object` has its least size, or else PREFIX_WORDS. */
struct kind *applied_kind(struct applied *applied, struct kind *kind, const uint64_t *object);
/* Finds a word such that objects of the kind that agree in it are counted alike, if there is one.
 */
bool applied_deciding_word(const struct kind *kind, uint64_t *index);

#endif

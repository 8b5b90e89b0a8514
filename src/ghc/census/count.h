/* The second pass of a census: steps through the objects, and adds each to the tally of its kind.
 */
#ifndef HEAPTOP_GHC_CENSUS_COUNT_H
#define HEAPTOP_GHC_CENSUS_COUNT_H

#include "ghc/census/holders.h"

/*
 * Lets the inner loop pass over objects like the last one of an info table, until the next that is
 * to be sampled. They are added to the tally beforehand, and those that never came are taken off.
 */
struct shortcut {
    uint64_t info;
    uint64_t deciding_value;
    struct tally *tally;
    uint32_t objects_left;
    uint16_t words;
    uint16_t deciding_word;
};

/* Set the first five members and zero the rest. */
struct counter {
    const struct survey *survey;
    struct excerpt *excerpt;
    struct kinds *kinds;
    struct applied *applied;
    struct holders *holders;

    uint64_t words;       /* that have been stepped through */
    uint64_t stray_words; /* of those, neither in an object nor the slop after one */
    struct shortcut shortcuts[2048];
};

/* Forgets all that has been counted and sampled. */
void count_begin(struct counter *counter);
/* Counts the objects of one age. False if a collection has moved them. */
bool count_objects(struct counter *counter, enum age age);

#endif

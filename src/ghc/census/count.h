/* The second pass of a census: steps through the objects, and adds each to the tally of its kind.
 */
#ifndef HEAPTOP_GHC_CENSUS_COUNT_H
#define HEAPTOP_GHC_CENSUS_COUNT_H

#include "ghc/applied.h"

/* Lets the inner loop pass over objects like the last one of an info table. */
struct shortcut {
    uint64_t info;
    uint64_t deciding_value;
    struct tally *tally;
    uint64_t objects; /* that have yet to be added to the tally */
    uint16_t words;
    uint16_t deciding_word;
};

/* Set the first four members and zero the rest. */
struct counter {
    const struct survey *survey;
    struct excerpt *excerpt;
    struct kinds *kinds;
    struct applied *applied;

    uint64_t words;       /* that have been stepped through */
    uint64_t stray_words; /* of those, neither in an object nor the slop after one */
    uint8_t mark_bits;    /* of all segments */
    struct shortcut shortcuts[2048];
};

/* Forgets all that has been counted. */
void count_begin(struct counter *counter);
/* Counts the objects of one age. False if a collection has moved them. */
bool count_objects(struct counter *counter, enum age age);

#endif

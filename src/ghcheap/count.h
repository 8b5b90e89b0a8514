/* The second pass of a census: steps through the objects, and adds each to the tally of its kind.
 */
#ifndef HEAPTOP_GHCHEAP_COUNT_H
#define HEAPTOP_GHCHEAP_COUNT_H

#include "ghcheap/holders.h"

/* Set the first five members. */
struct counter {
    const struct survey *survey;
    struct window *window;
    struct kinds *kinds;
    struct applied *applied;
    struct holders *holders;

    uint64_t words;       /* that have been stepped through */
    uint64_t stray_words; /* of those, neither in an object nor the slop after one */
};

/* Forgets all that has been counted and sampled. */
void count_begin(struct counter *counter);
/* Counts the objects of one age. False if a collection has moved them. */
bool count_objects(struct counter *counter, enum age age);

#endif

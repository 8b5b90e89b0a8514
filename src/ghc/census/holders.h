/* Which kinds of object point to which, from a bounded sample of pointers. */
#ifndef HEAPTOP_GHC_CENSUS_HOLDERS_H
#define HEAPTOP_GHC_CENSUS_HOLDERS_H

#include "ghc/applied.h"

struct reference {
    struct kind *holder;
    uint64_t pointer;
    struct kind *held; /* set by holders_resolve; NULL if the pointer led nowhere */
    double weight;     /* how many pointers this one stands for */
    uint64_t variable; /* where the pointer is, if in a variable that no minor collection moves */
    bool young;        /* it led to, or through, a young object */
};

/* Set the first member and zero the rest. */
struct holders {
    struct applied *applied;

    struct reference *references;
    size_t count;
    size_t capacity;
    double least_weight; /* raised whenever the sample is full */
    unsigned short random[3];
};

void holders_begin(struct holders *holders);
/* For an object that has brought its kind's tally to `next_sample`, which this raises. */
void holders_sample(struct holders *holders, struct kind *kind, uint64_t address,
                    struct layout layout);
/* Adds the evaluated CAFs that are alive, which it finds in the data of the program's files. */
void holders_add_cafs(struct holders *holders, uint32_t major_collections);
/* Finds what the pointers lead to. */
void holders_resolve(struct holders *holders);
/* Forgets what was found at young addresses, for when a minor collection may have reused them. */
void holders_drop_young(struct holders *holders);
/* A variable that is written often points into the nursery, or to what has moved since. */
void holders_reread_variables(struct holders *holders);
/* For a census that no collection has disturbed: remembers which CAFs are dead. */
void holders_end(const struct holders *holders);
void holders_free(struct holders *holders);

#endif

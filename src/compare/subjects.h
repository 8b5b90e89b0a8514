/* The frames or bands that a budget's word means, each with its own cost. */
#ifndef HEAPTOP_COMPARE_SUBJECTS_H
#define HEAPTOP_COMPARE_SUBJECTS_H

#include "compare/compare.h"
#include "model/scope.h"

struct subject_cost {
    struct str name; /* lives in the run */
    struct measure cost;
    double rate; /* of a band's floor, if that was asked for */
};

struct subjects {
    struct subject_cost *items;
    size_t count;
    bool are_of_class;  /* the word is their class, not a part of their names */
    struct summary all; /* the whole column */
    uint64_t samples;
    double unnamed; /* the cost of the frames whose names were lost at a limit */
};

/* As a budget sees it. The caller frees it. */
struct tree *tree_in_scope(struct run *run, size_t column, struct scope scope);
/* `word` is NULL for all of them, though without the frames of files. */
struct subjects subjects_of_frames(struct run *run, size_t column, struct scope scope,
                                   const char *word);
struct subjects subjects_of_bands(struct run *run, size_t column, struct scope scope,
                                  const char *word, bool wants_rates);
void subjects_free(struct subjects *subjects);

#endif

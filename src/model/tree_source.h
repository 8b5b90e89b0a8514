/* Makes a tree from a run's calls, or from the stacks of one sample. */
#ifndef HEAPTOP_MODEL_TREE_SOURCE_H
#define HEAPTOP_MODEL_TREE_SOURCE_H

#include "model/tree.h"

struct tree_options {
    bool by_class;
    bool keeps_threads; /* as a level of their own, if there are several */
    bool hides_idle;
};

struct tree *tree_from_calls(const struct run *run, const struct calls *calls, size_t column,
                             struct tree_options options);
/*
 * From the sample nearest the time. A band that has no stack is a frame by itself. People get the
 * run's whole stacks, and one root for those that stay cut; scripts get what the bands' names say.
 */
struct tree *tree_from_sample(struct run *run, size_t column, double time, bool is_for_people);

#endif

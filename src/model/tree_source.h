/* Makes a tree from a run's calls, or from the stacks of one sample. */
#ifndef HEAPTOP_MODEL_TREE_SOURCE_H
#define HEAPTOP_MODEL_TREE_SOURCE_H

#include "model/scope.h"
#include "model/tree.h"

/*
 * With the names that the scope's grouping gives. With `keeps_threads`, threads are a level of
 * their own if there are several.
 */
struct tree *tree_from_calls(const struct run *run, const struct calls *calls, size_t column,
                             struct scope scope, bool keeps_threads);
/*
 * From the sample nearest the time. A band that has no stack is a frame by itself. Stacks that the
 * profile cut short are completed from the run's .prof, or else stand under CUT_FRAME.
 */
struct tree *tree_from_sample(struct run *run, size_t column, double time);
/* Its frames are the steps of the owner paths, and the fields between them. */
struct tree *tree_from_snapshot(struct run *run, const struct snapshot *snapshot);

#endif

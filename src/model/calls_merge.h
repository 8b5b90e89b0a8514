/* Keeps the number of distinct stacks under its cap. */
#ifndef HEAPTOP_MODEL_CALLS_MERGE_H
#define HEAPTOP_MODEL_CALLS_MERGE_H

#include "model/calls.h"

/* Folds the smallest stacks into one "(small frames)" under each caller. Totals do not change. */
void calls_merge_smallest(struct calls *calls);

#endif

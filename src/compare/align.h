/*
 * Pairs Coq's commands and Lean's declarations with a baseline's by their text and order, since an
 * edit moves all that come after it. Only names are needed, so a saved summary does as well as a
 * run.
 */
#ifndef HEAPTOP_COMPARE_ALIGN_H
#define HEAPTOP_COMPARE_ALIGN_H

#include "compare/compare.h"

/*
 * The baseline under the names that its commands have in `after`. That is `before` itself if none
 * has moved, and otherwise `aligned`, which must be zeroed and which the caller frees.
 */
const struct summary *align_commands(const struct summary *before, const struct summary *after,
                                     struct summary *aligned);

#endif

/* Nothing in a program records its GHC's version, but one thread shows which layout it has. */
#ifndef HEAPTOP_GHC_THREAD_LAYOUT_H
#define HEAPTOP_GHC_THREAD_LAYOUT_H

#include "ghc/survey.h"

/* The type in the info table of the object at that address, or 0. */
uint32_t closure_type_at(const struct target *target, uint64_t address, uint64_t *info);
/* NULL unless there is a thread at that address, with a known layout. */
const struct version_layout *thread_layout_at(const struct target *target,
                                              const struct runtime *runtime, uint64_t address);
/*
 * The address of some thread in a segment, or 0. While the non-moving collector marks, it takes the
 * old threads off their generation's list.
 */
uint64_t thread_seek_in_segments(const struct survey *survey);

#endif

/* Nothing in a program records its GHC's version, but one thread shows which layout it has. */
#ifndef HEAPTOP_GHC_THREAD_LAYOUT_H
#define HEAPTOP_GHC_THREAD_LAYOUT_H

#include "ghc/runtime.h"

/* The type in the info table of the object at that address, or 0. */
uint32_t closure_type_at(const struct target *target, uint64_t address, uint64_t *info);
/* NULL unless there is a thread at that address, with a known layout. */
const struct version_layout *thread_layout_at(const struct target *target,
                                              const struct runtime *runtime, uint64_t address);

#endif

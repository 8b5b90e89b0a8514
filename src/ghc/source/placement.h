/* Finds which field of a declared constructor each pointer of its objects belongs to. */
#ifndef HEAPTOP_GHC_SOURCE_PLACEMENT_H
#define HEAPTOP_GHC_SOURCE_PLACEMENT_H
#include "ghc/source/project.h"

enum { MOST_PLACED_FIELDS = 512, MOST_PLACED_POINTERS = 512 };

/*
 * False if no way of compiling it gives those counts. Otherwise fills in `pointers` owners: a
 * field, or NULL for a dictionary and where the ways disagree. Both limits above must hold.
 */
bool placement_find(struct project *project, const struct source_module *module,
                    const struct source_constructor *constructor, uint32_t pointers,
                    uint32_t non_pointers, const struct source_field **owners);

#endif

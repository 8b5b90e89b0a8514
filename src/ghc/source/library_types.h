/* How the types of the common libraries are stored. */
#ifndef HEAPTOP_GHC_SOURCE_LIBRARY_TYPES_H
#define HEAPTOP_GHC_SOURCE_LIBRARY_TYPES_H
#include "base/str.h"
#include "ghc/source/sizes.h"

/* What a type of that name holds once it is unpacked. False if it is not known. */
bool library_type_sizes(struct str name, struct sizes *sizes);
/* Whether it has several constructors. */
bool library_type_is_sum(struct str name);

#endif

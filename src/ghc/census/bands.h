/* Turns the tallies of kinds into the named bands of a census. */
#ifndef HEAPTOP_GHC_CENSUS_BANDS_H
#define HEAPTOP_GHC_CENSUS_BANDS_H

#include "ghc/census/census.h"
#include "ghc/kinds.h"

/* Fills in the census's bands, bytes and texts. */
void bands_build(struct census *census, struct kinds *kinds);

#endif

/* One count of a GHC program's heap. It owns all that it points to, and holds no user data. */
#ifndef HEAPTOP_GHC_CENSUS_CENSUS_H
#define HEAPTOP_GHC_CENSUS_CENSUS_H

#include "ghc/origin.h"
#include "ghc/survey.h"

/* Names come from the process. They have no ASCII control characters, but need not be UTF-8. */
struct census_band {
    const char *name; /* unique in a census, and the same in the next */
    const char *type; /* what -hT calls it; `name` starts with this */
    uint64_t bytes;
    uint64_t objects; /* a pinned block counts as one */
    struct code_place place;
};

struct census {
    double time; /* clock_now() at its start */
    double cost; /* seconds of processor time, without attempts that were discarded */

    struct census_band *bands; /* the largest first */
    size_t band_count;
    uint64_t bytes; /* of all bands */

    struct census_blocks blocks;
    uint32_t major_collections; /* that have ended since the program started */
    bool profiled;              /* as with -hT, sizes then leave out the profiling headers */

    struct names texts; /* stores the strings above */
};

/* Accepts NULL. */
void heap_census_free(struct census *census);

#endif

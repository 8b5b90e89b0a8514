/* One count of a GHC program's heap. It owns all that it points to, and holds no user data. */
#ifndef HEAPTOP_GHC_CENSUS_H
#define HEAPTOP_GHC_CENSUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/names.h"

enum { MAX_HOLDERS = 8 };

/* Where a band's code is, or where its constructor is defined. What is unknown is NULL or 0. */
struct census_place {
    const char *module;    /* "Svc.Metrics" */
    const char *function;  /* "recordHit" */
    const char *file;      /* as the compiler was given it: "src/Svc/Metrics.hs" */
    const char *directory; /* where the compiler ran */
    uint32_t line;
    bool exact; /* otherwise the code only lies near `function` */
    bool own;   /* the module is the program's, not a library's */
};

struct census_holder {
    uint32_t band; /* an index into the census's bands */
    double share;  /* of the pointers that reach the held band from other bands; 0 to 1 */
};

/*
 * Names come from the process. They have no ASCII control characters, but need not be UTF-8.
 * A band of no bytes stands for CAFs, which are outside the heap: it is there only as a holder.
 */
struct census_band {
    const char *name; /* unique in a census, and the same in the next */
    const char *type; /* what -hT calls it; `name` starts with this */
    uint64_t bytes;
    uint64_t objects; /* a pinned block counts as one */
    struct census_place place;
    struct census_holder holders[MAX_HOLDERS]; /* estimated from a sample; the largest first */
    size_t holder_count;
};

/* What the runtime's memory is used for, in bytes of whole blocks. No block is in two parts. */
struct census_blocks {
    uint64_t small;   /* ordinary objects */
    uint64_t large;   /* objects with blocks of their own, unless pinned */
    uint64_t pinned;  /* one live object keeps a whole block */
    uint64_t compact; /* compact regions */
    uint64_t nursery; /* with all else that is too young to be in a band */
    uint64_t free;
    uint64_t total; /* all megablocks: the parts above, and the runtime's own tables */
};

struct census {
    double time; /* clock_now() at its start */
    double cost; /* seconds of processor time, without attempts that were discarded */

    struct census_band *bands; /* the largest first */
    size_t band_count;
    uint64_t bytes; /* of all bands */

    struct census_blocks blocks;
    uint32_t major_collections; /* since the program started */
    bool profiled;              /* as with -hT, sizes then leave out the profiling headers */

    struct names texts; /* stores the strings above */
};

/* Accepts NULL. */
void heap_census_free(struct census *census);

#endif

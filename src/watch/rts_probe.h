/* Finds out whether a program is GHC's, and which runtime flags it takes. */
#ifndef HEAPTOP_WATCH_RTS_PROBE_H
#define HEAPTOP_WATCH_RTS_PROBE_H

#include "base/buffer.h"

struct rts_abilities {
    bool is_ghc;
    bool is_profiled;

    /* Only rts_probe sets these. */
    bool takes_flags;           /* at least the safe ones, as by default */
    bool takes_all_flags;       /* -rtsopts */
    struct buffer linked_flags; /* -with-rtsopts; the caller frees it */
    bool can_count_segments;    /* its census works under the non-moving collector */
};

/* Only reads the file. */
struct rts_abilities rts_inspect(const char *path);
/* Asks the runtime of a GHC program, in a sandbox where not even its `main` could do any harm. */
void rts_probe(const char *path, struct rts_abilities *abilities);

#endif

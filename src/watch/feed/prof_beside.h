/* The .prof that GHC may have written beside a .hp file. */
#ifndef HEAPTOP_WATCH_FEED_PROF_BESIDE_H
#define HEAPTOP_WATCH_FEED_PROF_BESIDE_H

#include <sys/types.h>

#include "model/profile.h"

/* A zeroed one looks for nothing. */
struct prof_beside {
    char *path;
    uint64_t run_id; /* these two are of the last look */
    off_t size;
};

/* Sets the path, if that of the profile ends in .hp, or in that and a compressor's suffix. */
void prof_beside_expect(struct prof_beside *beside, const char *profile_path);
/* Gives the latest run its whole stacks, unless neither it nor the file is new. */
void prof_beside_look(struct prof_beside *beside, struct profile *profile);

#endif

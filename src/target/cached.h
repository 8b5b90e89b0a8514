/* Another target behind a cache of pages, for many small reads of what does not change. */
#ifndef HEAPTOP_TARGET_CACHED_H
#define HEAPTOP_TARGET_CACHED_H
#include "target/target.h"

/* Set the first member and zero the rest. */
struct target_cache {
    const struct target *source;
    struct cached_page *pages;
};

/* The cache must outlive the target. It can only be read. */
struct target cached_target(struct target_cache *cache);
void target_cache_free(struct target_cache *cache);

#endif

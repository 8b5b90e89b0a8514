/* The mappings of an address space, as /proc/PID/maps lists them. */
#ifndef HEAPTOP_TARGET_MAPS_H
#define HEAPTOP_TARGET_MAPS_H

#include <stdint.h>

#include "base/buffer.h"

struct mapping {
    uint64_t start;
    uint64_t end;
    uint64_t offset; /* in the file */
    uint64_t inode;  /* 0 if anonymous */
    bool writable;
    bool executable;
    struct str path; /* points into the text */
};

/* Zeroed maps are empty. */
struct maps {
    struct buffer text;
    struct mapping *items; /* ascending, and not overlapping */
    size_t count;
    size_t capacity;
};

/* Replaces the items with what the text lists. Malformed lines are skipped. */
void maps_parse(struct maps *maps);
/* NULL if the address is not mapped. */
const struct mapping *maps_find(const struct maps *maps, uint64_t address);
/* Whether every file that was mapped as code in `before` is still at the same place. */
bool maps_keep_code(const struct maps *maps, const struct maps *before);
void maps_free(struct maps *maps);

#endif

/* Numbers the distinct paths through a tree. A child's number is above its parent's. */
#ifndef HEAPTOP_BASE_PATHS_H
#define HEAPTOP_BASE_PATHS_H

#include "base/names.h"

struct path {
    uint32_t parent;
    name_id name;
    name_id class;
    uint32_t variant; /* tells apart paths that are otherwise the same; usually zero */
};

/* A zeroed table is empty. */
struct paths {
    struct path *items;
    size_t count;
    size_t capacity;
    uint32_t *slots; /* a number plus one */
    size_t slot_count;
};

#define NO_PATH UINT32_MAX

uint32_t paths_find(const struct paths *paths, struct path path);
/* Makes room for that many, which saves growing step by step. */
void paths_reserve(struct paths *paths, size_t count);
uint32_t paths_intern(struct paths *paths, struct path path);
void paths_free(struct paths *paths);

#endif

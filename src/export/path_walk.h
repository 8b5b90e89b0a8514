/* Walks a tree, parents first, and keeps each node's path as text. */
#ifndef HEAPTOP_EXPORT_PATH_WALK_H
#define HEAPTOP_EXPORT_PATH_WALK_H

#include "base/buffer.h"
#include "model/tree.h"

struct path_walk {
    const struct tree *tree;
    void (*add_name)(struct buffer *path, struct str name, size_t depth); /* with its separator */
    uint32_t node;
    size_t depth;
    struct buffer path;
    size_t *ends;
    size_t capacity;
};

/* Frees the walk when it returns false. */
bool path_walk_next(struct path_walk *walk);

#endif

#include "export/path_walk.h"

#include <stdlib.h>

bool path_walk_next(struct path_walk *walk)
{
    walk->node = tree_next(walk->tree, walk->node, &walk->depth);
    if (walk->node == TREE_ROOT) {
        buffer_free(&walk->path);
        free(walk->ends);
        return false;
    }
    RESERVE(walk->ends, walk->capacity, walk->depth + 1);
    buffer_truncate(&walk->path, walk->ends[walk->depth - 1]);
    walk->add_name(&walk->path, tree_name(walk->tree, walk->node), walk->depth);
    walk->ends[walk->depth] = walk->path.length;
    return true;
}

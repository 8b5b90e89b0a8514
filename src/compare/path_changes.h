/* Two snapshots side by side, by the paths of their objects. Addresses would mean nothing. */
#ifndef HEAPTOP_COMPARE_PATH_CHANGES_H
#define HEAPTOP_COMPARE_PATH_CHANGES_H
#include "graph/snapshot.h"

/* The bytes of the objects at the end of one path. */
struct path_change {
    const struct owner_paths *paths; /* the later snapshot's, unless the path is gone */
    uint32_t step;
    name_id owner;
    int64_t before;
    int64_t after;
};

struct path_changes {
    struct path_change *items; /* the largest in either direction first */
    size_t count;
};

/* The caller frees the items. */
struct path_changes path_changes_between(const struct snapshot *before,
                                         const struct owner_paths *paths_before,
                                         const struct snapshot *after,
                                         const struct owner_paths *paths_after);

#endif

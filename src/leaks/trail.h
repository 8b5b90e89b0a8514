/* Follows an owner's growth inwards between two snapshots, to the step where it gathers. */
#ifndef HEAPTOP_LEAKS_TRAIL_H
#define HEAPTOP_LEAKS_TRAIL_H
#include "graph/snapshot.h"
#include "leaks/finding.h"

/* Snapshots of one run. Set the first four members, and call trail_map_begin. */
struct trail_map {
    const struct owner_paths *paths;
    struct snapshot before;
    struct snapshot previous; /* to the next, and perhaps the same as the one above */
    struct snapshot after;
    struct amounts *gains;     /* by holding of the last one: of its own objects */
    struct amounts *all_gains; /* the same with all below it that has the same owner */
};

void trail_map_begin(struct trail_map *map);
/* Frees the snapshots too. */
void trail_map_free(struct trail_map *map);

/* With NO_TEXT, it takes the owner that gained most. False if the owner has gained nothing. */
bool trail_follow(const struct trail_map *map, name_id owner, bool follows_slack,
                  struct trail *trail);
/* What the one owner has gained that the other reaches too, in bytes. */
int64_t trail_shared_gain(const struct trail_map *map, name_id owner, name_id other);

#endif

/* Tells from the objects on the way to some growth what sort of leak it is. */
#ifndef HEAPTOP_LEAKS_LEAK_SORT_H
#define HEAPTOP_LEAKS_LEAK_SORT_H
#include "leaks/trail.h"

/* Holdings of the later snapshot, from a root inwards. */
struct way {
    uint32_t holdings[MAX_PATH_STEPS];
    size_t length;
    size_t start;     /* of the owner */
    size_t gathering; /* the first that grows in number; or else the last */
};

/* Fills in the trail's sort, its figures and its place. */
void leak_sort_find(const struct trail_map *map, const struct way *way, bool is_slack,
                    struct trail *trail);

#endif

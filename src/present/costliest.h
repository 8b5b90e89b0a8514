/* The frames that cost most, for the lists under a flame graph. */
#ifndef HEAPTOP_PRESENT_COSTLIEST_H
#define HEAPTOP_PRESENT_COSTLIEST_H

#include "present/flame.h"

enum { MOST_COSTLIEST = 64 };

struct cost_list {
    const char *title;
    bool is_by_self;
    struct frame frames[MOST_COSTLIEST];
    size_t count;
};

struct costliest {
    const struct tree *tree;
    struct cost_list lists[2]; /* the more telling first */
    size_t list_count;         /* zero while there is no result yet */
};

/* Under the zoomed frame; under a search, only its matches. Valid until the query's next update. */
struct costliest costliest_frames(const struct flame *flame, size_t most);

static inline int64_t cost_list_cost(const struct cost_list *list, size_t index)
{
    return list->is_by_self ? list->frames[index].self : list->frames[index].total;
}

#endif

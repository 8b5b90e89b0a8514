/* The frames that cost most, for the lists under a flame graph. */
#ifndef HEAPTOP_PRESENT_COSTLIEST_H
#define HEAPTOP_PRESENT_COSTLIEST_H

#include "present/flame.h"

enum { MOST_COST_LISTS = 4 };

struct cost_list {
    struct label title;
    bool is_by_self;
    struct frame frames[MOST_COSTLIEST];
    size_t count;
    const struct compile_cost *details; /* by frame; NULL unless they are a compiler's subjects */
};

struct costliest {
    const struct tree *tree;
    struct cost_list lists[MOST_COST_LISTS]; /* the more telling first */
    size_t list_count;                       /* zero while there is no result yet */
};

/* Under the zoomed frame; under a search, only its matches. Valid until the query's next update. */
struct costliest costliest_frames(const struct flame *flame, size_t most);

/* Appends what follows a frame's name, if anything: a header's chain, or a file's memory. */
void cost_list_remark(const struct cost_list *list, size_t index, struct buffer *text);

static inline int64_t cost_list_cost(const struct cost_list *list, size_t index)
{
    return list->is_by_self ? list->frames[index].self : list->frames[index].total;
}

#endif

/* The frames that cost most, for the lists under a flame graph. */
#ifndef HEAPTOP_QUERY_COSTLIEST_H
#define HEAPTOP_QUERY_COSTLIEST_H

#include "query/query.h"

enum { MOST_COSTLIEST = 64 };

struct costliest {
    const struct tree *tree; /* NULL while there is no result yet */
    const struct frame *by_self[MOST_COSTLIEST];
    const struct frame *by_total[MOST_COSTLIEST];
    size_t self_count;
    size_t total_count;
};

/* Under a search, only its matches. Valid until the query's next update. */
struct costliest costliest_frames(struct query *query, size_t most);

#endif

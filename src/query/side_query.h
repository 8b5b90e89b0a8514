/* Another column of a query's run and range, as `-c NAME` would show it without a baseline. */
#ifndef HEAPTOP_QUERY_SIDE_QUERY_H
#define HEAPTOP_QUERY_SIDE_QUERY_H

#include "query/query.h"

/* It must stay where it is, since the query points to the view. */
struct side_query {
    struct view view;
    struct query query;
};

void side_query_begin(struct side_query *side, const struct query *main, size_t column);
void side_query_end(struct side_query *side);

#endif

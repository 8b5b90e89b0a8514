/* What the Owners view shows: a snapshot, or one sample of a malloc heap as a tree of callers. */
#ifndef HEAPTOP_QUERY_QUERY_OWNERS_H
#define HEAPTOP_QUERY_QUERY_OWNERS_H

#include "query/query.h"

/* Whether it is the latter. Its steps are frames, and its owners are the bands. */
bool query_shows_callers(const struct query *query);
bool query_has_owners(const struct query *query);

/* These three stand for query_snapshot, query_bytes_before and query_snapshots_version. */
const struct snapshot *query_owners(struct query *query);
const int64_t *query_owners_before(struct query *query);
uint64_t query_owners_version(struct query *query);
/* For callers: the time that they are compared with. */
double query_callers_since(struct query *query);

#endif

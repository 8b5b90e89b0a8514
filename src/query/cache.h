/* What a query keeps between updates. Private to the query_*.c files. */
#ifndef HEAPTOP_QUERY_CACHE_H
#define HEAPTOP_QUERY_CACHE_H

#include "query/query.h"

/* Several of a kind are kept, so that panes that ask for different ones evict nothing. */
enum { JOBS_OF_A_KIND = 3 };

struct cached_job {
    struct job job;
    uint64_t used_at; /* an update */
};

struct job_set {
    struct cached_job jobs[JOBS_OF_A_KIND];
};

/* A range query is asked once in an update, however many panes ask. */
struct cached_range {
    struct range_query query;
    uint64_t used_at;
    const void *result;
};

struct query_cache {
    struct run *run; /* held, since the worker may still be sorting its names */
    uint64_t updates;
    struct cached_range *series; /* by column */
    size_t series_capacity;
    /* Two for each column, within one process's life: as they are grouped, and ungrouped. */
    struct cached_range *judged;
    size_t judged_capacity;
    struct cached_range calls;
    struct cached_range baseline_series;
    struct cached_range baseline_summary; /* the baseline has the query */

    struct job_set roles;
    struct job_set rankings;
    struct job_set verdicts;
    struct job_set flames;
    struct job_set earlier_flames;
    struct job_set frame_tables;
    struct job_set frame_costs;
    struct job_set tree_sizes;
    struct job_set matches;
    struct job_set comparisons;
    struct job_set findings;
    struct job_set snapshots;
    struct job_set earlier_snapshots;
    struct job_set bytes_before;

    struct quote **quotes;
    size_t quote_count;
};

/* How to make one kind of result. */
struct recipe {
    struct job_ops ops;
    void *(*begin)(struct query *query, const void *arguments);
    /* Whether the result for another request may stand in, while there is none for this one. */
    bool is_interchangeable;
};

/* Starts the job if it is due. NULL while there is no result yet. */
void *cache_get(struct query *query, struct job_set *set, const struct recipe *recipe,
                struct job_key key, const void *arguments);
/* The latest result for the request, without doing any work; or NULL. */
const void *cache_peek(struct job_set *set, uint64_t request);
void cache_free(struct query_cache *cache);

/* What the leak finder has for a column, within the query's scope and its last life. */
struct evidence query_evidence(struct query *query, size_t column);
/* The same by owner, however the bands are grouped. */
struct evidence query_ungrouped_evidence(struct query *query, size_t column);
/* NULL while there is none yet. No two verdicts share a serial. */
const struct verdict *query_verdict_on(struct query *query, const struct evidence *evidence,
                                       uint64_t *serial);
/* Changes whenever the main column's tree would. */
uint64_t query_tree_version(struct query *query);

#endif

#include "query/cache.h"

#include <stdlib.h>

/* The job for the request, or else the one that has been unused for longest. */
static struct cached_job *find(struct job_set *set, uint64_t request)
{
    struct cached_job *oldest = &set->jobs[0];
    for (struct cached_job *each = set->jobs; each < set->jobs + JOBS_OF_A_KIND; each++) {
        if (each->job.task && each->job.key.request == request)
            return each;
        oldest = each->used_at < oldest->used_at ? each : oldest;
    }
    return oldest;
}

static void *latest_result(struct job_set *set, uint64_t now)
{
    struct cached_job *latest = NULL;
    for (struct cached_job *each = set->jobs; each < set->jobs + JOBS_OF_A_KIND; each++) {
        if (job_result(&each->job) && (!latest || each->used_at > latest->used_at))
            latest = each;
    }
    if (!latest)
        return NULL;
    /* It must outlast the requests that come and go while it stands in. */
    latest->used_at = MAX(latest->used_at, now - 1);
    return job_result(&latest->job);
}

void *cache_get(struct query *query, struct job_set *set, const struct recipe *recipe,
                struct job_key key, const void *arguments)
{
    const uint64_t now = query->cache->updates;
    const bool waits = query->subject.waits;
    struct cached_job *cached = find(set, key.request);
    struct job *job = &cached->job;
    if (cached->used_at != now || job->key.request != key.request) {
        if (job_is_due(job, key, waits)) {
            job_start(job, &recipe->ops, key, recipe->begin(query, arguments));
            query->jobs_begun++;
        }
        job_ask(job, waits);
        cached->used_at = now;
    }
    query->is_working = query->is_working || job_is_behind(job, key);
    return job_result(job) || !recipe->is_interchangeable ? job_result(job)
                                                          : latest_result(set, now);
}

const void *cache_peek(struct job_set *set, uint64_t request)
{
    const struct job *job = &find(set, request)->job;
    return job->key.request == request ? job_result(job) : NULL;
}

void cache_free(struct query_cache *cache)
{
    if (!cache)
        return;
    struct job_set *const sets[] = {&cache->roles,
                                    &cache->rankings,
                                    &cache->verdicts,
                                    &cache->flames,
                                    &cache->earlier_flames,
                                    &cache->tree_sizes,
                                    &cache->matches,
                                    &cache->frame_tables,
                                    &cache->frame_costs,
                                    &cache->comparisons,
                                    &cache->findings,
                                    &cache->snapshots,
                                    &cache->earlier_snapshots,
                                    &cache->bytes_before};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        for (size_t j = 0; j < JOBS_OF_A_KIND; j++)
            job_free(&sets[i]->jobs[j].job);
    }
    for (size_t i = 0; i < cache->series_capacity; i++)
        range_query_free(&cache->series[i].query);
    for (size_t i = 0; i < cache->judged_capacity; i++)
        range_query_free(&cache->judged[i].query);
    free(cache->judged);
    range_query_free(&cache->calls.query);
    range_query_free(&cache->baseline_series.query);
    for (size_t i = 0; i < cache->quote_count; i++) {
        free(cache->quotes[i]->path);
        buffer_free(&cache->quotes[i]->text);
        free(cache->quotes[i]);
    }
    free(cache->quotes);
    free(cache->series);
    run_release(cache->run);
    free(cache);
}

#include "model/range_query.h"

struct job_key range_query_key(uint64_t subject, struct scope scope)
{
    return (struct job_key){
        .request =
            JOB_HASH(subject, scope.group, job_bits(scope.asked.from), job_bits(scope.asked.to),
                     job_bits(scope.window), job_bits(scope.spacing)),
        .version = JOB_HASH(job_bits(scope.range.from), job_bits(scope.range.to)),
    };
}

void *range_query_ask(struct range_query *query, struct job_key key, struct scope scope)
{
    job_reopen(&query->job);
    void *finished = job_ask(&query->job, scope.waits);
    query->is_working = job_is_behind(&query->job, key);
    return finished;
}

void range_query_free(struct range_query *query)
{
    job_free(&query->job);
    query->is_working = false;
}

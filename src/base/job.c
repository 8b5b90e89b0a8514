#include "base/job.h"

#include "base/names.h"

uint64_t job_hash(const uint64_t *numbers, size_t bytes)
{
    return hash_bytes((struct str){(const char *)numbers, bytes});
}

uint64_t job_bits(double number)
{
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

bool job_is_due(const struct job *job, struct job_key key, bool waits)
{
    return !job->work || key.request != job->key.request ||
           (key.version != job->key.version && (job->has_finished || waits));
}

void job_start(struct job *job, const struct job_ops *ops, struct job_key key, void *work)
{
    void *previous = NULL;
    if (job->has_finished && key.request == job->key.request) {
        previous = job->work;
        job->work = NULL;
    }
    job_free(job);
    *job = (struct job){.ops = ops, .key = key, .work = work, .previous = previous};
}

void *job_advance(struct job *job, struct quota quota)
{
    job->is_working = job->ops->advance && !job->ops->advance(job->work, &quota);
    job->has_finished = job->has_finished || !job->is_working;
    if (job->has_finished && job->previous) {
        job->ops->free(job->previous);
        job->previous = NULL;
    }
    return job_result(job);
}

void *job_result(const struct job *job)
{
    return job->has_finished ? job->work : job->previous;
}

bool job_is_behind(const struct job *job, struct job_key key)
{
    return job->is_working || key.version != job->key.version;
}

void job_free(struct job *job)
{
    if (job->work)
        job->ops->free(job->work);
    if (job->previous)
        job->ops->free(job->previous);
    *job = (struct job){0};
}

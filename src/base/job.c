#include "base/job.h"

#include <stdlib.h>

#include "base/alloc.h"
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

static bool has_finished(const struct job *job)
{
    return job->task && (job->task->is_done || job->was_reopened);
}

bool job_is_due(const struct job *job, struct job_key key, bool waits)
{
    return !job->task || key.request != job->key.request ||
           (key.version != job->key.version && (has_finished(job) || waits));
}

void job_start(struct job *job, const struct job_ops *ops, struct job_key key, void *work)
{
    void *previous = NULL;
    if (has_finished(job) && key.request == job->key.request) {
        worker_drop(job->task);
        previous = job->task->work;
        job->task->work = NULL;
    }
    job_free(job);
    struct task *task = xcalloc(1, sizeof *task);
    *task = (struct task){ops->run, work, .is_done = !ops->run};
    *job = (struct job){ops, key, task, previous};
}

void job_reopen(struct job *job)
{
    if (job->task->is_done) {
        worker_drop(job->task);
        job->task->is_done = false;
        job->was_reopened = true;
    }
}

void *job_ask(struct job *job, bool waits)
{
    worker_ask(job->task, waits);
    if (has_finished(job) && job->previous) {
        job->ops->free(job->previous);
        job->previous = NULL;
    }
    return job_result(job);
}

void *job_result(const struct job *job)
{
    return has_finished(job) ? job->task->work : job->previous;
}

bool job_is_behind(const struct job *job, struct job_key key)
{
    return !job->task->is_done || key.version != job->key.version;
}

void job_free(struct job *job)
{
    if (job->task)
        worker_drop(job->task);
    if (job->task && job->task->work)
        job->ops->free(job->task->work);
    if (job->previous)
        job->ops->free(job->previous);
    free(job->task);
    *job = (struct job){0};
}

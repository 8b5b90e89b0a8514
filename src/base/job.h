/*
 * A cached result that may take several frames to make. A job that has begun is finished even if
 * its data moves on, or a moving range would never get a result. Until then the earlier one stands.
 */
#ifndef HEAPTOP_BASE_JOB_H
#define HEAPTOP_BASE_JOB_H

#include "base/worker.h"

struct job_ops {
    bool (*run)(void *work); /* as a task's; NULL if the work is complete when it is handed over */
    void (*free)(void *work);
};

/* Two hashes. A new request abandons the work under way; a new version waits for it. */
struct job_key {
    uint64_t request; /* what was asked for */
    uint64_t version; /* of the data */
};

/* A hash of integers, for a job_key. */
#define JOB_HASH(...) job_hash((const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))
uint64_t job_hash(const uint64_t *numbers, size_t bytes);
uint64_t job_bits(double number);

/* A zeroed job has not begun. */
struct job {
    const struct job_ops *ops;
    struct job_key key;
    struct task *task;
    void *previous;    /* the finished work on an earlier version, or NULL */
    bool was_reopened; /* the task has been done before, so its work is a result */
};

/* Whether to call job_start. A caller that `waits` takes no earlier version. */
bool job_is_due(const struct job *job, struct job_key key, bool waits);
/* Takes the work over. */
void job_start(struct job *job, const struct job_ops *ops, struct job_key key, void *work);
/* Makes finished work run again, to take in data that has come since. */
void job_reopen(struct job *job);
/* Call it in every frame that wants the result. Returns job_result. */
void *job_ask(struct job *job, bool waits);
/* The latest work that is finished, or NULL. */
void *job_result(const struct job *job);
/* Whether a later frame would be closer to the result for this key. */
bool job_is_behind(const struct job *job, struct job_key key);
void job_free(struct job *job);

#endif

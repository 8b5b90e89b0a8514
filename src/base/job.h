/*
 * Work that is too long for one frame is done a quota at a time. A job that has begun is finished
 * even if its data moves on, or a moving range would never get a result; until then the result
 * before it stands.
 */
#ifndef HEAPTOP_BASE_JOB_H
#define HEAPTOP_BASE_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Counted in units of roughly 10 ns rather than by a clock, so that tests can rely on it. */
struct quota {
    size_t left;
};

enum { FRAME_QUOTA = 400000 };

static inline struct quota quota_for(bool waits)
{
    return (struct quota){waits ? SIZE_MAX : FRAME_QUOTA};
}

/* False once it is used up. The last piece of work may cost more than was left. */
static inline bool quota_take(struct quota *quota, size_t cost)
{
    const bool has_some = quota->left > 0;
    quota->left -= cost < quota->left ? cost : quota->left;
    return has_some;
}

struct job_ops {
    bool (*advance)(void *work, struct quota *quota); /* true when nothing is left; may be NULL */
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
    void *work;
    void *previous; /* the finished work on an earlier version, or NULL */
    bool has_finished;
    bool is_working; /* the last advance ran out of quota */
};

/* Whether to call job_start. A caller that `waits` takes no earlier version. */
bool job_is_due(const struct job *job, struct job_key key, bool waits);
/* Takes the work over. */
void job_start(struct job *job, const struct job_ops *ops, struct job_key key, void *work);
/* Returns job_result. */
void *job_advance(struct job *job, struct quota quota);
/* The latest work that is finished, or NULL. */
void *job_result(const struct job *job);
/* Whether asking again would get closer to the result for this key. */
bool job_is_behind(const struct job *job, struct job_key key);
void job_free(struct job *job);

#endif

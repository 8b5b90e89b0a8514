/* The frames that are open in each thread, while a call profile is read or replayed. */
#ifndef HEAPTOP_MODEL_THREADS_H
#define HEAPTOP_MODEL_THREADS_H

#include "base/alloc.h"
#include "base/names.h"

struct open_frame {
    uint32_t id; /* a stack or a name, as the owner chooses */
    int64_t start;
    int64_t cost; /* for the owner to collect */
};

struct thread {
    uint32_t id;  /* likewise */
    int64_t time; /* of its latest event */
    struct open_frame *open;
    size_t depth;
    size_t capacity;
};

/* By thread number. A zeroed table is empty. */
struct threads {
    struct thread *items;
    size_t count;
};

void threads_free(struct threads *threads);

static inline struct thread *threads_get(struct threads *threads, uint32_t number)
{
    RESERVE(threads->items, threads->count, (size_t)number + 1);
    return &threads->items[number];
}

static inline void thread_push(struct thread *thread, uint32_t id, int64_t start)
{
    RESERVE(thread->open, thread->capacity, thread->depth + 1);
    thread->open[thread->depth++] = (struct open_frame){id, start, 0};
}

/* NULL if no frame is open. */
static inline struct open_frame *thread_innermost(const struct thread *thread)
{
    return thread->depth > 0 ? &thread->open[thread->depth - 1] : NULL;
}

/* Likewise. The frame is valid until the next push. */
static inline const struct open_frame *thread_pop(struct thread *thread)
{
    return thread->depth > 0 ? &thread->open[--thread->depth] : NULL;
}

#endif

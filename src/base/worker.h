/*
 * The worker thread, which runs the tasks that are too long for one frame. It takes turns with the
 * main thread: it runs only during worker_run, and stands still in worker_continues otherwise. A
 * task may therefore read and write the model without locks, and the main thread may fork.
 */
#ifndef HEAPTOP_BASE_WORKER_H
#define HEAPTOP_BASE_WORKER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Set the first two members and zero the rest. It must not move. */
struct task {
    /* Returns false if it was told to stop. It may then be called again. */
    bool (*run)(void *work);
    void *work;
    bool is_done;

    uint64_t frame; /* in which it was last asked for; zero unless it is in the queue */
    struct task *next;
};

/* Tasks that are not asked for again are stopped, since their data may have gone. */
void worker_begin_frame(void);
/* Runs the task at once if it is short or if the caller waits, and queues it otherwise. */
void worker_ask(struct task *task, bool waits);
/* Stops the task and takes it out of the queue. */
void worker_drop(struct task *task);
/* Works on this frame's tasks for that long at most. Call it before anything has changed. */
void worker_run(double seconds);

/*
 * A task calls these two in its loops. The model may change during either, and if one returns
 * false the task must return without touching the model. A step is some 50 ns of work.
 */
bool worker_continues(size_t steps);
/* Sorts alongside the main thread, so `compare` may read only what never changes. */
bool worker_sort(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));

#endif

#include "base/worker.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "base/alloc.h"
#include "base/system.h"

/* A task of up to SHORT_STEPS is done within its frame, so small profiles never need the thread. */
enum { SHORT_STEPS = 60000, SORT_STEPS_PER_ITEM = 8 };

/* These belong to the thread whose turn it is. */
static struct task *queue; /* the oldest first */
static struct task *running;
static bool is_stopping; /* the running task has been told to stop */
static uint64_t frame = 1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;
static atomic_bool may_work; /* written under the lock */
static bool is_active;       /* the worker has taken its turn and not yet given it back */

static _Thread_local bool is_worker;
static size_t steps_left; /* for a task on the main thread */

static void give_turn_back(bool is_idle)
{
    pthread_mutex_lock(&lock);
    is_active = false;
    may_work = may_work && !is_idle;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static void await_turn(void)
{
    pthread_mutex_lock(&lock);
    while (!may_work)
        pthread_cond_wait(&changed, &lock);
    is_active = true;
    pthread_mutex_unlock(&lock);
}

static struct task *first_wanted(void)
{
    struct task *task = queue;
    while (task && (task->is_done || task->frame != frame))
        task = task->next;
    return task;
}

static void *work(void *unused)
{
    (void)unused;
    is_worker = true;
    for (;;) {
        await_turn();
        while ((running = first_wanted())) {
            is_stopping = false;
            running->is_done = running->run(running->work);
        }
        give_turn_back(true);
    }
    return NULL;
}

static void start_worker(void)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&changed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_detach(spawn_thread(work, NULL));
}

void worker_run(double seconds)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!running && !first_wanted())
        return;
    pthread_once(&once, start_worker);
    const double end = clock_now() + seconds;
    const struct timespec deadline = {(time_t)end, (long)((end - (double)(time_t)end) * 1e9)};
    pthread_mutex_lock(&lock);
    may_work = true;
    pthread_cond_broadcast(&changed);
    while (may_work && pthread_cond_timedwait(&changed, &lock, &deadline) == 0)
        continue;
    may_work = false;
    while (is_active)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
}

void worker_begin_frame(void)
{
    frame++;
}

void worker_drop(struct task *task)
{
    /* No task was asked for in the next frame, so this one stops and no other starts. */
    frame++;
    while (running == task)
        worker_run(1);
    frame--;
    for (struct task **link = &queue; *link; link = &(*link)->next) {
        if (*link == task) {
            *link = task->next;
            break;
        }
    }
    task->next = NULL;
    task->frame = 0;
}

void worker_ask(struct task *task, bool waits)
{
    if (task->is_done)
        return;
    if (waits || task->frame == 0) {
        worker_drop(task);
        steps_left = waits ? SIZE_MAX : SHORT_STEPS;
        task->is_done = task->run(task->work);
        if (task->is_done)
            return;
        struct task **end = &queue;
        while (*end)
            end = &(*end)->next;
        *end = task;
    }
    task->frame = frame;
}

bool worker_continues(size_t steps)
{
    if (!is_worker) {
        steps_left -= MIN(steps, steps_left);
        return steps_left > 0;
    }
    if (!may_work) {
        give_turn_back(false);
        await_turn();
    }
    is_stopping = is_stopping || running->frame != frame;
    return !is_stopping;
}

bool worker_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    const size_t steps = 1 + count * SORT_STEPS_PER_ITEM;
    if (!worker_continues(steps))
        return false;
    const bool is_long = is_worker && steps > SHORT_STEPS;
    if (is_long)
        give_turn_back(false);
    sort_array(items, count, size, compare);
    if (is_long)
        await_turn();
    return worker_continues(0);
}

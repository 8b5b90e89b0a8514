#include "watch/monitor/watcher.h"

#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "ghc/census/walker.h"
#include "ghc/probe.h"
#include "target/process.h"
#include "watch/monitor/pace.h"

enum { MAX_REPORTS = 4, STACK_BYTES = MIB };

/* In seconds. */
#define PROBE_INTERVAL 0.02
#define CHECK_INTERVAL 0.25
#define MAJOR_POLL_INTERVAL 0.004
#define DELAY_WORTH_TELLING 10.0
/* A runtime that is starting or ending can look unknown for a moment. */
#define UNKNOWN_FOR_CERTAIN 1.0
enum { UNKNOWN_ATTEMPTS = 3 };

struct watcher {
    struct target_process process;
    double interval;
    pthread_t thread;
    int stop_pipe[2];

    pthread_mutex_t lock; /* for the members below */
    int news_pipe[2];     /* has a byte for each report */
    struct watcher_report reports[MAX_REPORTS];
    size_t report_count;
};

/* The attempts since the last census. */
struct failures {
    double since;
    bool told;
    unsigned unknown;
    double unknown_since;
};

/* With the lock held. */
static struct watcher_report take_oldest(struct watcher *watcher)
{
    char byte;
    if (read(watcher->news_pipe[0], &byte, 1) != 1)
        return (struct watcher_report){WATCHER_NOTHING};
    const struct watcher_report report = watcher->reports[0];
    memmove(watcher->reports, watcher->reports + 1, --watcher->report_count * sizeof report);
    return report;
}

static void post(struct watcher *watcher, struct watcher_report report)
{
    pthread_mutex_lock(&watcher->lock);
    if (watcher->report_count == MAX_REPORTS)
        heap_census_free(take_oldest(watcher).census);
    watcher->reports[watcher->report_count++] = report;
    write_all(watcher->news_pipe[1], STR("!"));
    pthread_mutex_unlock(&watcher->lock);
}

/* HEAP_OK while it runs the same program and can be read. */
static enum heap_status check_process(struct watcher *watcher)
{
    struct target_process *process = &watcher->process;
    if (atomic_load(&process->abandoned))
        return HEAP_EXITED;
    return process_is_unchanged(process) ? HEAP_OK : heap_status_of(process->error);
}

/* False if the watcher is being stopped. */
static bool pause_for(const struct watcher *watcher, double seconds)
{
    struct pollfd stop = {.fd = watcher->stop_pipe[0], .events = POLLIN};
    return poll(&stop, 1, (int)ceil(MAX(seconds, 0) * 1000)) <= 0;
}

/* Returns early if the watcher is being stopped or the process has gone. */
static void await_appointment(struct watcher *watcher, const struct ghc_heap *heap,
                              struct appointment appointment)
{
    for (double left; (left = appointment.earliest - clock_now()) > 0;) {
        if (!pause_for(watcher, MIN(left, CHECK_INTERVAL)) || check_process(watcher) != HEAP_OK)
            return;
    }
    uint32_t before;
    uint32_t majors;
    if (!ghc_heap_major_collections(heap, &before))
        return;
    while (clock_now() < appointment.latest && pause_for(watcher, MAJOR_POLL_INTERVAL) &&
           ghc_heap_major_collections(heap, &majors) && majors == before)
        continue;
}

/* Returns HEAP_OK to go on, or the reason to give up. */
static enum heap_status note_failure(struct watcher *watcher, struct failures *failures,
                                     enum heap_status status)
{
    const double now = clock_now();
    if (status == HEAP_UNKNOWN_LAYOUT) {
        if (failures->unknown++ == 0)
            failures->unknown_since = now;
        const bool certain = failures->unknown >= UNKNOWN_ATTEMPTS &&
                             now - failures->unknown_since >= UNKNOWN_FOR_CERTAIN;
        return certain ? status : HEAP_OK;
    }
    if (status != HEAP_DISTURBED && status != HEAP_NOT_GHC)
        return status;

    if (failures->since == 0)
        failures->since = now;
    if (!failures->told && now - failures->since >= DELAY_WORTH_TELLING) {
        post(watcher, (struct watcher_report){WATCHER_DELAYED, NULL, status});
        failures->told = true;
    }
    return HEAP_OK;
}

/* Returns the reason why there can be no more. */
static enum heap_status take_censuses(struct watcher *watcher, struct ghc_heap *heap,
                                      struct walker *walker)
{
    struct pace pace = {.interval = watcher->interval};
    struct failures failures = {0};
    double used = thread_time();
    for (;;) {
        const double start = clock_now();
        struct census *census = NULL;
        const enum heap_status attempt = walker_take(walker, &census);
        /* Afterwards, so that nothing read from another program is delivered. */
        enum heap_status status = check_process(watcher);
        if (status == HEAP_OK && !census)
            status = note_failure(watcher, &failures, attempt);
        if (status != HEAP_OK) {
            heap_census_free(census);
            return status;
        }

        const double cost = thread_time() - used;
        used += cost;
        const struct appointment next = pace_next(&pace, start, cost, clock_now(), census);
        if (census) {
            post(watcher, (struct watcher_report){WATCHER_CENSUS, census, HEAP_OK});
            failures = (struct failures){0};
        }
        await_appointment(watcher, heap, next);
    }
}

/* Any number of execs may come before the program with the heap. */
static enum heap_status await_heap(struct watcher *watcher)
{
    for (;;) {
        enum heap_status status = process_identify(&watcher->process)
                                      ? heap_probe(watcher->process.pid)
                                      : heap_status_of(watcher->process.error);
        if (status == HEAP_OK)
            status = check_process(watcher);
        if ((status != HEAP_NOT_GHC && status != HEAP_REPLACED) ||
            !pause_for(watcher, PROBE_INTERVAL))
            return status;
    }
}

static void *watch(void *argument)
{
    struct watcher *watcher = argument;
    enum heap_status status = await_heap(watcher);
    if (status == HEAP_OK) {
        const struct target target = process_target(&watcher->process);
        struct ghc_heap *heap = ghc_heap_new(&target);
        struct walker *walker = walker_new(heap);
        status = take_censuses(watcher, heap, walker);
        walker_free(walker);
        ghc_heap_free(heap);
    }
    process_free(&watcher->process);
    post(watcher, (struct watcher_report){WATCHER_ENDED, NULL, status});
    return NULL;
}

/* The thread inherits a mask that blocks every signal. */
static void start_thread(struct watcher *watcher)
{
    sigset_t all;
    sigset_t saved;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    const int error = pthread_create(&watcher->thread, &attributes, watch, watcher);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        fatal("cannot start a thread: %s", strerror(error));
}

struct watcher *watcher_start(pid_t pid, double interval)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);
    watcher->process.pid = pid;
    watcher->interval = interval;
    pthread_mutex_init(&watcher->lock, NULL);
    open_pipe(watcher->stop_pipe);
    open_pipe(watcher->news_pipe);
    set_nonblocking(watcher->news_pipe[0]);
    start_thread(watcher);
    return watcher;
}

int watcher_fd(const struct watcher *watcher)
{
    return watcher->news_pipe[0];
}

struct watcher_report watcher_take(struct watcher *watcher)
{
    pthread_mutex_lock(&watcher->lock);
    const struct watcher_report report = take_oldest(watcher);
    pthread_mutex_unlock(&watcher->lock);
    return report;
}

void watcher_stop(struct watcher *watcher)
{
    if (!watcher)
        return;
    /* Reads now fail, so the thread ends as it would if the process had gone. */
    atomic_store(&watcher->process.abandoned, true);
    write_all(watcher->stop_pipe[1], STR("!"));
    pthread_join(watcher->thread, NULL);

    for (size_t i = 0; i < watcher->report_count; i++)
        heap_census_free(watcher->reports[i].census);
    for (size_t end = 0; end < 2; end++) {
        close(watcher->stop_pipe[end]);
        close(watcher->news_pipe[end]);
    }
    pthread_mutex_destroy(&watcher->lock);
    free(watcher);
}

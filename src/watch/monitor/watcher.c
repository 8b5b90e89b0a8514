#include "watch/monitor/watcher.h"

#include <malloc.h>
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
#include "watch/monitor/precautions.h"

enum { MAX_REPORTS = 8, STACK_BYTES = MIB };

/* In seconds. */
#define PROBE_INTERVAL 0.02
#define CHECK_INTERVAL 0.25
#define MAJOR_POLL_INTERVAL 0.004
#define DELAY_WORTH_TELLING 10.0
/* A runtime that is starting or ending can look unknown for a moment. */
#define UNKNOWN_FOR_CERTAIN 1.0
enum { UNKNOWN_ATTEMPTS = 3 };
#define RETRY_WITHOUT_ROOM 2.0

/* Of a core. With drawing and the scans of the process tree, the first two stay under a tenth. */
#define MAIN_SHARE (1.0 / 19)
#define SIDE_SHARE (1.0 / 70)
#define BUDGET_SHARE 0.5
/* In seconds of processor time. It lets a short watch have enough snapshots to judge. */
#define SNAPSHOT_CREDIT 0.15

struct watcher {
    struct target_process process;
    struct watcher_wishes wishes;
    pthread_t thread;
    int stop_pipe[2];

    pthread_mutex_t lock; /* for the members below */
    int news_pipe[2];     /* has a byte for each report */
    struct watcher_report reports[MAX_REPORTS];
    size_t report_count;
};

/* The attempts since the last success. */
struct failures {
    double since;
    unsigned unknown;
    double unknown_since;
};

/* Censuses and snapshots each have one. */
struct routine {
    struct pace pace;
    struct appointment next;
    struct failures failures;
    enum watcher_news delay_news;
    bool has_told_delay;
};

void watcher_report_free(struct watcher_report *report)
{
    heap_census_free(report->census);
    taken_snapshot_free(report->snapshot);
}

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
    if (watcher->report_count == MAX_REPORTS) {
        struct watcher_report oldest = take_oldest(watcher);
        watcher_report_free(&oldest);
    }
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

/* Whether trying again would be of no use. */
static bool is_hopeless(struct failures *failures, enum heap_status status)
{
    const double now = clock_now();
    if (failures->since == 0)
        failures->since = now;
    if (status != HEAP_UNKNOWN_LAYOUT)
        return status != HEAP_DISTURBED && status != HEAP_NOT_GHC;
    if (failures->unknown++ == 0)
        failures->unknown_since = now;
    return failures->unknown >= UNKNOWN_ATTEMPTS &&
           now - failures->unknown_since >= UNKNOWN_FOR_CERTAIN;
}

/* Returns HEAP_OK to go on, or the reason to give up. Censuses outlast any trouble of snapshots. */
static enum heap_status note_failure(struct watcher *watcher, struct routine *routine,
                                     enum heap_status status)
{
    const bool is_snapshot = routine->delay_news == WATCHER_SNAPSHOT_DELAYED;
    const bool is_lasting = is_hopeless(&routine->failures, status);
    if (is_lasting && !is_snapshot)
        return status;
    if (!is_lasting && clock_now() - routine->failures.since < DELAY_WORTH_TELLING)
        return HEAP_OK;
    if (is_snapshot && status == HEAP_DISTURBED)
        status = HEAP_ALWAYS_COLLECTING;
    if (watcher->wishes.aim == AIM_ONE_SNAPSHOT)
        return status;
    const bool is_news = !is_snapshot || status >= HEAP_UNKNOWN_LAYOUT;
    if (!routine->has_told_delay && is_news)
        post(watcher, (struct watcher_report){routine->delay_news, status});
    routine->has_told_delay = routine->has_told_delay || is_news;
    if (is_lasting)
        routine->next.earliest = MAX(routine->next.earliest, clock_now() + RETRY_WITHOUT_ROOM);
    return HEAP_OK;
}

struct looks {
    struct ghc_heap *heap;
    struct walker *walker;
    struct snapshot_taker taker;
    struct routine censuses;
    struct routine snapshots;
    double time_used;
};

/* Returns HEAP_OK to go on, or the reason to give up. */
static enum heap_status look(struct watcher *watcher, struct looks *looks, struct routine *routine)
{
    const bool is_snapshot = routine == &looks->snapshots;
    struct watcher_report report = {is_snapshot ? WATCHER_SNAPSHOT : WATCHER_CENSUS};
    struct attempt attempt = {clock_now()};
    const enum heap_status result = is_snapshot ? snapshot_take(&looks->taker, &report.snapshot)
                                                : walker_take(looks->walker, &report.census);
    if (is_snapshot)
        malloc_trim(0);
    /* Afterwards, so that nothing read from another program is delivered. */
    const enum heap_status status = check_process(watcher);
    if (status != HEAP_OK) {
        watcher_report_free(&report);
        return status;
    }

    attempt.end = clock_now();
    attempt.cost = thread_time() - looks->time_used;
    looks->time_used += attempt.cost;
    attempt.has_succeeded = result == HEAP_OK;
    attempt.has_seen_objects = report.snapshot || (report.census && report.census->band_count > 0);
    ghc_heap_major_collections(looks->heap, &attempt.major_collections);
    routine->next = pace_next(&routine->pace, attempt);
    if (result != HEAP_OK)
        return note_failure(watcher, routine, result);
    routine->failures = (struct failures){0};
    post(watcher, report);
    return HEAP_OK;
}

static void set_paces(struct looks *looks, struct watcher_wishes wishes)
{
    const bool is_for_censuses = wishes.aim == AIM_CENSUSES;
    const double share = is_for_censuses               ? SIDE_SHARE
                         : wishes.aim == AIM_SNAPSHOTS ? MAIN_SHARE
                                                       : BUDGET_SHARE;
    looks->snapshots = (struct routine){
        {share, SNAPSHOT_CREDIT, is_for_censuses ? 0 : wishes.interval},
        .delay_news = WATCHER_SNAPSHOT_DELAYED,
    };
    looks->censuses = (struct routine){
        {MAIN_SHARE, 0, wishes.interval},
        .next.earliest = wishes.aim == AIM_ONE_SNAPSHOT ? HUGE_VAL : 0,
        .delay_news = WATCHER_DELAYED,
    };
}

/* Returns the reason why there can be no more, or HEAP_OK if no more were wanted. */
static enum heap_status keep_looking(struct watcher *watcher, struct looks *looks)
{
    const enum watcher_aim aim = watcher->wishes.aim;
    set_paces(looks, watcher->wishes);
    for (;;) {
        /* While there are no snapshots, their time goes to the censuses. */
        const bool has_snapshots =
            looks->snapshots.failures.since == 0 || !looks->snapshots.has_told_delay;
        looks->censuses.pace.share =
            aim == AIM_SNAPSHOTS && has_snapshots ? SIDE_SHARE : MAIN_SHARE;
        struct routine *routine = looks->censuses.next.earliest <= looks->snapshots.next.earliest
                                      ? &looks->censuses
                                      : &looks->snapshots;
        await_appointment(watcher, looks->heap, routine->next);
        const enum heap_status status = look(watcher, looks, routine);
        if (status != HEAP_OK || (aim == AIM_ONE_SNAPSHOT && routine->pace.has_looked))
            return status;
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
        const char *source = watcher->wishes.source;
        struct looks looks = {heap,
                              walker_new(heap),
                              {heap, declarations_new(source ? source : "."),
                               &watcher->process.abandoned, watcher->wishes.may_pause},
                              .time_used = thread_time()};
        status = keep_looking(watcher, &looks);
        declarations_free(looks.taker.declarations);
        walker_free(looks.walker);
        ghc_heap_free(heap);
    }
    process_free(&watcher->process);
    post(watcher, (struct watcher_report){WATCHER_ENDED, status});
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

struct watcher *watcher_start(pid_t pid, struct watcher_wishes wishes)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);
    watcher->process.pid = pid;
    watcher->wishes = wishes;
    precautions_begin();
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
        watcher_report_free(&watcher->reports[i]);
    for (size_t end = 0; end < 2; end++) {
        close(watcher->stop_pipe[end]);
        close(watcher->news_pipe[end]);
    }
    pthread_mutex_destroy(&watcher->lock);
    free(watcher);
    precautions_end();
}

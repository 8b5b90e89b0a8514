#include "watch/monitor/watcher.h"

#include <malloc.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "ghc/census/walker.h"
#include "ghc/probe.h"
#include "target/process.h"
#include "watch/monitor/pace.h"
#include "watch/monitor/precautions.h"

enum { MAX_REPORTS = 8 };

/* In seconds. */
#define PROBE_INTERVAL 0.02
#define CHECK_INTERVAL 0.25
#define MAJOR_POLL_INTERVAL 0.004
#define GAUGE_INTERVAL 0.05
#define CLOSE_GAUGE_INTERVAL 0.001
#define LEAST_URGENT_INTERVAL 0.02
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
/* Of the room under a limit. The rest is for what comes while the snapshot is being taken. */
#define URGENT_SHARE 0.25

static atomic_uint watcher_count;

struct watcher {
    struct target_process process;
    struct watcher_wishes wishes;
    struct sentry *sentry;
    double last_live; /* in bytes */
    bool is_over_limit;
    pthread_t thread;
    int stop_pipe[2];
    bool is_stopped;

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

static bool has_limit(const struct watcher *watcher)
{
    return watcher->wishes.whole_limit > 0 || watcher->wishes.part_limit > 0;
}

/* Whether only a snapshot can keep the bound on the live bytes within the budgets. */
static bool is_urgent(const struct watcher *watcher)
{
    const struct watcher_wishes *wishes = &watcher->wishes;
    const double unseen = (double)sentry_now(watcher->sentry) - watcher->last_live;
    return !watcher->is_over_limit &&
           ((wishes->whole_limit > 0 &&
             unseen > URGENT_SHARE * (wishes->whole_limit - watcher->last_live)) ||
            (wishes->part_limit > 0 && unseen > URGENT_SHARE * wishes->part_limit));
}

/*
 * Returns early if the watcher is being stopped or the process has gone; or with false, if a
 * snapshot has become urgent and may be taken by `urgent_from`.
 */
static bool await_appointment(struct watcher *watcher, const struct ghc_heap *heap,
                              struct appointment appointment, double urgent_from)
{
    const double step = has_limit(watcher) ? MAJOR_POLL_INTERVAL : CHECK_INTERVAL;
    for (double left; (left = appointment.earliest - clock_now()) > 0;) {
        if (clock_now() >= urgent_from && is_urgent(watcher))
            return false;
        if (!pause_for(watcher, MIN(left, step)) || check_process(watcher) != HEAP_OK)
            return true;
    }
    uint32_t before;
    uint32_t majors;
    if (has_limit(watcher) || !ghc_heap_major_collections(heap, &before))
        return true;
    while (clock_now() < appointment.latest && pause_for(watcher, MAJOR_POLL_INTERVAL) &&
           ghc_heap_major_collections(heap, &majors) && majors == before)
        continue;
    return true;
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
    double urgent_from; /* the earliest time for a snapshot out of turn */
};

/* What only unread objects keep is missing from a snapshot, so such a one bounds nothing. */
static void note_live(struct watcher *watcher, struct gauge_mark start,
                      const struct snapshot *snapshot)
{
    const int64_t live = snapshot->account[ACCOUNT_LIVE];
    const double limit = watcher->wishes.whole_limit;
    watcher->is_over_limit = watcher->is_over_limit || (limit > 0 && (double)live > limit);
    if (snapshot->unread > 0)
        return;
    sentry_tighten(watcher->sentry, start, (uint64_t)live);
    watcher->last_live = (double)live;
}

/* Returns HEAP_OK to go on, or the reason to give up. */
static enum heap_status look(struct watcher *watcher, struct looks *looks, struct routine *routine)
{
    const bool is_snapshot = routine == &looks->snapshots;
    struct watcher_report report = {is_snapshot ? WATCHER_SNAPSHOT : WATCHER_CENSUS};
    const struct gauge_mark mark = sentry_mark(watcher->sentry);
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
    if (is_snapshot)
        looks->urgent_from = result == HEAP_OK || result == HEAP_DISTURBED
                                 ? attempt.start + LEAST_URGENT_INTERVAL
                                 : attempt.end + RETRY_WITHOUT_ROOM;
    if (result != HEAP_OK)
        return note_failure(watcher, routine, result);
    if (is_snapshot)
        note_live(watcher, mark, &report.snapshot->snapshot);
    routine->failures = (struct failures){0};
    post(watcher, report);
    return HEAP_OK;
}

/* While there are no snapshots, their time goes to the censuses. */
static void share_time(struct looks *looks, enum watcher_aim aim)
{
    const bool has_snapshots =
        looks->snapshots.failures.since == 0 || !looks->snapshots.has_told_delay;
    const double company = MAX(atomic_load(&watcher_count), 1);
    const double share = aim == AIM_CENSUSES    ? SIDE_SHARE
                         : aim == AIM_SNAPSHOTS ? MAIN_SHARE
                                                : BUDGET_SHARE;
    looks->snapshots.pace.share = share / company;
    looks->censuses.pace.share =
        (aim == AIM_SNAPSHOTS && has_snapshots ? SIDE_SHARE : MAIN_SHARE) / company;
}

static void set_paces(struct looks *looks, struct watcher_wishes wishes)
{
    looks->snapshots = (struct routine){
        {.credit = SNAPSHOT_CREDIT, .interval = wishes.aim == AIM_CENSUSES ? 0 : wishes.interval},
        .delay_news = WATCHER_SNAPSHOT_DELAYED,
    };
    looks->censuses = (struct routine){
        {.interval = wishes.interval},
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
        share_time(looks, aim);
        struct routine *routine = looks->censuses.next.earliest <= looks->snapshots.next.earliest
                                      ? &looks->censuses
                                      : &looks->snapshots;
        if (!await_appointment(watcher, looks->heap, routine->next, looks->urgent_from))
            routine = &looks->snapshots;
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
        ghc_heap_set_source(heap, looks.taker.declarations);
        status = keep_looking(watcher, &looks);
        declarations_free(looks.taker.declarations);
        walker_free(looks.walker);
        ghc_heap_free(heap);
    }
    process_free(&watcher->process);
    atomic_fetch_sub(&watcher_count, 1);
    post(watcher, (struct watcher_report){WATCHER_ENDED, status});
    return NULL;
}

struct watcher *watcher_start(pid_t pid, struct watcher_wishes wishes, bool is_new)
{
    struct watcher *watcher = xcalloc(1, sizeof *watcher);
    watcher->process.pid = pid;
    watcher->wishes = wishes;
    precautions_begin();
    pthread_mutex_init(&watcher->lock, NULL);
    open_pipe(watcher->stop_pipe);
    open_pipe(watcher->news_pipe);
    set_nonblocking(watcher->news_pipe[0]);
    atomic_fetch_add(&watcher_count, 1);
    watcher->sentry =
        sentry_start(pid, has_limit(watcher) ? CLOSE_GAUGE_INTERVAL : GAUGE_INTERVAL, is_new);
    watcher->thread = spawn_thread(watch, watcher);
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

uint64_t watcher_take_bound(struct watcher *watcher)
{
    return sentry_take_peak(watcher->sentry);
}

void watcher_stop(struct watcher *watcher)
{
    if (watcher->is_stopped)
        return;
    watcher->is_stopped = true;
    sentry_stop(watcher->sentry);
    /* Reads now fail, so the thread ends as it would if the process had gone. */
    atomic_store(&watcher->process.abandoned, true);
    write_all(watcher->stop_pipe[1], STR("!"));
    pthread_join(watcher->thread, NULL);
}

void watcher_free(struct watcher *watcher)
{
    if (!watcher)
        return;
    watcher_stop(watcher);
    sentry_free(watcher->sentry);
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

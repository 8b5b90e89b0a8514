#include "watch/monitor/sentry.h"

#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "target/process.h"
#include "watch/tree.h"

/* In seconds. If a program ends while a reading is later than this, it may have hidden a peak. */
#define LONGEST_LAST_DELAY 0.03
/* Capabilities and the nursery seldom change, so looking for them gets this share of a core. */
#define SEARCH_SHARE 0.002

struct sentry {
    struct target_process process;
    double period;
    pthread_t thread;
    int stop_pipe[2];

    pthread_mutex_t lock; /* for the members below */
    pthread_cond_t tried;
    struct gauge gauge;
    bool has_tried;
    bool has_reading;
    bool has_begun;
    bool is_unbounded;
};

static uint64_t resident_peak(pid_t pid)
{
    struct process_tree tree = {pid, true};
    process_tree_scan(&tree);
    const int64_t peak = tree.count > 0 ? tree.items[0].peak : 0;
    process_tree_free(&tree);
    return peak > 0 ? (uint64_t)peak : UINT64_MAX;
}

static bool take_reading(struct sentry *sentry, const struct counter_places *places)
{
    struct heap_counters counters;
    if (!counters_read(places, &counters))
        return false;
    pthread_mutex_lock(&sentry->lock);
    const bool needs_peak = gauge_needs_resident_peak(&sentry->gauge, &counters);
    const bool has_read = gauge_update(&sentry->gauge, &counters,
                                       needs_peak ? resident_peak(sentry->process.pid) : 0);
    sentry->has_reading = sentry->has_reading || has_read;
    pthread_mutex_unlock(&sentry->lock);
    return has_read;
}

static void *keep_reading(void *argument)
{
    struct sentry *sentry = argument;
    const struct target target = process_target(&sentry->process);
    struct counter_places *places = xcalloc(1, sizeof *places);
    places->heap = ghc_heap_new(&target);
    process_identify(&sentry->process);
    double next_search = 0;
    double last_reading = HUGE_VAL;
    struct pollfd stop = {.fd = sentry->stop_pipe[0], .events = POLLIN};
    for (bool is_last = false; !is_last;) {
        is_last = stop.revents != 0;
        const double now = clock_now();
        const bool is_there = process_is_unchanged(&sentry->process);
        if (is_there && (now >= next_search || places->capability_count == 0)) {
            const double before = thread_time();
            counters_find(places);
            next_search = now + (thread_time() - before) / SEARCH_SHARE;
        }
        const double reading_time = clock_now();
        const bool has_read = is_there && take_reading(sentry, places);
        pthread_mutex_lock(&sentry->lock);
        if (!has_read && clock_now() - last_reading > sentry->period + LONGEST_LAST_DELAY)
            sentry->is_unbounded = true;
        sentry->has_tried = true;
        pthread_cond_signal(&sentry->tried);
        pthread_mutex_unlock(&sentry->lock);
        last_reading = has_read ? reading_time : HUGE_VAL;
        is_last = is_last || !is_there;
        if (!is_last)
            poll(&stop, 1, (int)ceil(1000 * sentry->period));
    }
    pthread_mutex_lock(&sentry->lock);
    gauge_end(&sentry->gauge);
    pthread_mutex_unlock(&sentry->lock);
    ghc_heap_free(places->heap);
    free(places);
    process_free(&sentry->process);
    return NULL;
}

struct sentry *sentry_start(pid_t pid, double period, bool is_new)
{
    struct sentry *sentry = xcalloc(1, sizeof *sentry);
    sentry->process.pid = pid;
    sentry->period = period;
    sentry->has_begun = is_new;
    pthread_mutex_init(&sentry->lock, NULL);
    pthread_cond_init(&sentry->tried, NULL);
    open_pipe(sentry->stop_pipe);
    sentry->thread = spawn_thread(keep_reading, sentry);
    return sentry;
}

void sentry_stop(struct sentry *sentry)
{
    write_all(sentry->stop_pipe[1], STR("!"));
    pthread_join(sentry->thread, NULL);
}

void sentry_free(struct sentry *sentry)
{
    close(sentry->stop_pipe[0]);
    close(sentry->stop_pipe[1]);
    pthread_cond_destroy(&sentry->tried);
    pthread_mutex_destroy(&sentry->lock);
    free(sentry);
}

struct gauge_mark sentry_mark(struct sentry *sentry)
{
    pthread_mutex_lock(&sentry->lock);
    while (!sentry->has_tried)
        pthread_cond_wait(&sentry->tried, &sentry->lock);
    const struct gauge_mark mark = gauge_mark(&sentry->gauge);
    pthread_mutex_unlock(&sentry->lock);
    return mark;
}

void sentry_tighten(struct sentry *sentry, struct gauge_mark start, uint64_t live)
{
    pthread_mutex_lock(&sentry->lock);
    gauge_tighten(&sentry->gauge, start, live);
    if (!sentry->has_begun)
        sentry->gauge.peak = sentry->gauge.now;
    sentry->has_begun = true;
    pthread_mutex_unlock(&sentry->lock);
}

uint64_t sentry_now(struct sentry *sentry)
{
    pthread_mutex_lock(&sentry->lock);
    const uint64_t now = sentry->gauge.now;
    pthread_mutex_unlock(&sentry->lock);
    return now;
}

uint64_t sentry_take_peak(struct sentry *sentry)
{
    pthread_mutex_lock(&sentry->lock);
    const bool has_bounds = sentry->has_begun && sentry->has_reading;
    const uint64_t peak = !has_bounds ? 0 : sentry->is_unbounded ? UNBOUNDED : sentry->gauge.peak;
    if (has_bounds) {
        sentry->gauge.peak = sentry->gauge.now;
        sentry->is_unbounded = false;
    }
    pthread_mutex_unlock(&sentry->lock);
    return peak;
}

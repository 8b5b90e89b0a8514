#include "watch/monitor/lanes.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/system.h"
#include "target/process.h"

/* A fork that lasts this long without calling exec is a program of its own. */
static const double lasting_seconds = 0.25;

static double age(const struct lanes *lanes, double time)
{
    return time - lanes->start_time;
}

static bool wants_one_snapshot(const struct lanes *lanes)
{
    return lanes->wishes.aim == AIM_ONE_SNAPSHOT;
}

void lanes_warn(struct lanes *lanes, pid_t pid, enum heap_status status)
{
    if (wants_one_snapshot(lanes)) {
        lanes->refusal = status;
        return;
    }
    char *text = xformat("process %jd: %s%s", (intmax_t)pid, heap_status_message(status),
                         status >= HEAP_NO_ROOM ? "; the census goes on" : "");
    recorder_warn(lanes->recorder, text);
    free(text);
}

static void record_bound(const struct lanes *lanes, const struct lane *lane)
{
    const uint64_t bound = watcher_take_bound(lane->watcher);
    if (bound > 0)
        recorder_add_bound(lane->recorder, age(lanes, clock_now()), bound);
}

/* Returns whether the watcher has ended. */
static bool record_reports(struct lanes *lanes, const struct lane *lane)
{
    for (;;) {
        struct watcher_report report = watcher_take(lane->watcher);
        if (report.news == WATCHER_CENSUS && report.census->bytes > 0) {
            recorder_add_census(lane->recorder, age(lanes, report.census->time), report.census);
            lanes->has_looked = true;
        } else if (report.news == WATCHER_SNAPSHOT) {
            recorder_add_snapshot(lane->recorder, age(lanes, report.snapshot->snapshot.time),
                                  report.snapshot);
            record_bound(lanes, lane);
            lanes->has_looked = true;
        } else if (report.status != HEAP_OK &&
                   (report.status != HEAP_EXITED || wants_one_snapshot(lanes))) {
            lanes_warn(lanes, lane->pid, report.status);
        }
        watcher_report_free(&report);
        if (report.news == WATCHER_NOTHING || report.news == WATCHER_ENDED)
            return report.news == WATCHER_ENDED;
    }
}

static void stop_watching(struct lanes *lanes, struct lane *lane)
{
    if (!lane->watcher)
        return;
    watcher_stop(lane->watcher);
    record_reports(lanes, lane);
    record_bound(lanes, lane);
    watcher_free(lane->watcher);
    lane->watcher = NULL;
}

void lanes_take_reports(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++) {
        struct lane *lane = &lanes->items[i];
        if (lane->watcher && !lane->has_given_up)
            lane->has_given_up = record_reports(lanes, lane);
    }
}

bool lanes_would_watch(const struct lanes *lanes, const struct process *process, pid_t root)
{
    if (!process->is_ghc)
        return false;
    if (lanes->wanted)
        return str_is(path_base_name(process->program), lanes->wanted) ||
               strcmp(label_printf("%jd", (intmax_t)process->pid).text, lanes->wanted) == 0;
    const enum program_role role = program_role(process->program);
    return (role != PROGRAM_BUILD_TOOL || process->pid == root) &&
           (!lanes->first_name || role >= lanes->role);
}

static bool is_in(const struct lane *lane, const struct process *process)
{
    return process && lane->pid == process->pid && lane->seen_since == process->seen_since;
}

static uint64_t identity_of(pid_t pid)
{
    struct target_process process = {.pid = pid};
    const uint64_t identity = process_identify(&process) ? process.random_hash : 0;
    process_free(&process);
    return identity;
}

/* The user's program takes the place of the compilers that built it. */
static void start_afresh(struct lanes *lanes, const struct process *process)
{
    lanes_end(lanes);
    recorder_add_census_columns(lanes->recorder);
    if (lanes->first_name)
        recorder_forget(lanes->recorder, "census");
    lanes_free(lanes);
    lanes->role = program_role(process->program);
    lanes->first_name = str_copy(path_base_name(process->program));
}

/* NULL if all are taken. */
static struct lane *free_lane(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i].pid == 0)
            return &lanes->items[i];
    }
    if (lanes->count == (wants_one_snapshot(lanes) ? 1 : MAX_LANES))
        return NULL;
    struct lane *lane = &lanes->items[lanes->count];
    *lane = (struct lane){recorder_lane(lanes->recorder, lanes->count)};
    lanes->count++;
    return lane;
}

static void take_up(struct lanes *lanes, const struct process *process, bool is_new)
{
    for (size_t i = 0; i < lanes->count; i++) {
        if (is_in(&lanes->items[i], process))
            return;
    }
    const uint64_t identity = identity_of(process->pid);
    bool is_fork = false;
    for (size_t i = 0; i < lanes->count; i++)
        is_fork = is_fork || (identity != 0 && lanes->items[i].identity == identity);
    if (is_fork && clock_now() - process->seen_since < lasting_seconds)
        return;
    struct lane *lane = free_lane(lanes);
    if (!lane) {
        if (!lanes->has_overflowed && !wants_one_snapshot(lanes)) {
            recorder_warn(lanes->recorder, "there are more GHC processes at a time than the limit "
                                           "of 64; the others are not looked into");
            lanes_note_gap(lanes);
        }
        lanes->has_overflowed = true;
        return;
    }
    char *name = xformat("%.*s (pid %jd)", STR_ARG(path_base_name(process->program)),
                         (intmax_t)process->pid);
    recorder_set_subject(lane->recorder, age(lanes, clock_now()), name);
    free(name);
    *lane = (struct lane){lane->recorder, process->pid, process->seen_since, identity,
                          watcher_start(process->pid, lanes->wishes, is_new && !is_fork)};
}

/* The user's program comes before a tool, then the one that -p names, then the largest. */
static bool ranks_above(const struct process *a, const struct process *b, pid_t root)
{
    if (program_role(a->program) != program_role(b->program))
        return program_role(a->program) > program_role(b->program);
    return a->pid == root || (b->pid != root && a->resident > b->resident);
}

void lanes_follow(struct lanes *lanes, const struct process_tree *tree, bool are_new)
{
    for (size_t i = 0; i < lanes->count; i++) {
        struct lane *lane = &lanes->items[i];
        if (!is_in(lane, process_tree_find(tree, lane->pid))) {
            stop_watching(lanes, lane);
            lane->pid = 0;
        }
    }
    const struct process *best = NULL;
    for (size_t i = 0; i < tree->count; i++) {
        const struct process *each = &tree->items[i];
        if (lanes_would_watch(lanes, each, tree->root) &&
            (!best || ranks_above(each, best, tree->root)))
            best = each;
    }
    if (!best)
        return;
    if (!lanes->first_name || program_role(best->program) > lanes->role)
        start_afresh(lanes, best);
    take_up(lanes, best, are_new);
    for (size_t i = 0; i < tree->count; i++) {
        if (lanes_would_watch(lanes, &tree->items[i], tree->root))
            take_up(lanes, &tree->items[i], are_new);
    }
}

void lanes_add_waits(const struct lanes *lanes, struct waits *waits)
{
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i].watcher)
            waits_add(waits, watcher_fd(lanes->items[i].watcher));
    }
}

bool lanes_are_watching(const struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++) {
        if (lanes->items[i].watcher && !lanes->items[i].has_given_up)
            return true;
    }
    return false;
}

void lanes_note_gap(struct lanes *lanes)
{
    recorder_add_gap(lanes->recorder, age(lanes, clock_now()));
}

void lanes_end(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++)
        stop_watching(lanes, &lanes->items[i]);
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; i < lanes->count; i++)
        watcher_free(lanes->items[i].watcher);
    lanes->count = 0;
    free(lanes->first_name);
    lanes->first_name = NULL;
}

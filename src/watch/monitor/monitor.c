#include "watch/monitor/monitor.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/system.h"
#include "ghc/probe.h"
#include "watch/monitor/thinning.h"

/* Once the other processes have grown by this much, rss is no longer the subject's alone. */
enum { NOTABLE_GROWTH_OF_OTHERS = 4 * MIB };

/* A process of this age that has no GHC heap is unlikely to get one, and is asked less often. */
static const double young_seconds = 2;
static const double old_look_seconds = 1;
/* A large tree is scanned less often, so as to use no more than this much of a core. */
static const double scan_share = 0.01;
/* A budget on a peak has to see every process early, whatever that costs. */
static const double close_scan_seconds = 0.02;
static const double close_scan_share = 0.1;
/* In a longer time between two scans, a whole program may have run. */
static const double longest_gap = 1;

/* In seconds since 1970. */
static double wall_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double age(const struct monitor *monitor)
{
    return clock_now() - monitor->start_time;
}

static bool wants_one_snapshot(const struct monitor *monitor)
{
    return monitor->setup.wishes.aim == AIM_ONE_SNAPSHOT;
}

static void look_for_heaps(struct monitor *monitor)
{
    const double now = clock_now();
    for (size_t i = 0; i < monitor->tree.count; i++) {
        struct process *process = &monitor->tree.items[i];
        if (process->is_ghc || now < process->next_look)
            continue;
        const enum heap_status status = heap_probe(process->pid);
        process->is_ghc = status == HEAP_OK;
        process->next_look = now - process->seen_since < young_seconds ? 0 : now + old_look_seconds;

        /* Any script may run a setuid program, which is no reason for a warning. */
        const bool is_refused = status == HEAP_NOT_PERMITTED || status == HEAP_NOT_ON_THIS_SYSTEM;
        const bool matters = monitor->setup.is_attached || monitor->setup.expects_census;
        if (is_refused && matters && !monitor->lanes.first_name &&
            !monitor->has_warned_of_refusal) {
            lanes_warn(&monitor->lanes, process->pid, status);
            monitor->has_warned_of_refusal = true;
        }
    }
}

/* Under a build tool, rss starts anew with the user's program. */
static void follow_processes(struct monitor *monitor, bool are_new)
{
    struct lanes *lanes = &monitor->lanes;
    const bool had_program = monitor_has_program(monitor);
    look_for_heaps(monitor);
    lanes_follow(lanes, &monitor->tree, are_new);
    if (monitor->setup.is_build_tool && !had_program && monitor_has_program(monitor)) {
        recorder_forget(monitor->recorder, "rss");
        monitor->resident_peak = 0;
    }
    if (lanes->count > 0 && lanes->items[0].pid != monitor->first_pid) {
        monitor->first_pid = lanes->items[0].pid;
        monitor->least_of_others = INT64_MAX;
        monitor->have_others_grown = false;
    }
}

static void add_resident(struct monitor *monitor, int64_t bytes)
{
    recorder_add_resident(monitor->recorder, age(monitor), bytes);
    monitor->resident_peak = MAX(monitor->resident_peak, bytes);
}

/* What a linker or a worker takes would otherwise pass for a leak outside the subject's heap. */
static void watch_other_processes(struct monitor *monitor, int64_t sum)
{
    const struct process *subject = process_tree_find(&monitor->tree, monitor->first_pid);
    if (!subject || subject->resident == 0 || monitor->have_others_grown)
        return;
    const int64_t others = sum - subject->resident;
    monitor->least_of_others = MIN(monitor->least_of_others, others);
    monitor->have_others_grown = others - monitor->least_of_others > NOTABLE_GROWTH_OF_OTHERS;
    if (monitor->have_others_grown)
        recorder_note_other_processes(monitor->recorder);
}

/* Adds the highest peak that came and went since the last scan. Two may not have coincided. */
static void measure_resident(struct monitor *monitor)
{
    int64_t sum = 0;
    int64_t passed = 0;
    for (size_t i = 0; i < monitor->tree.count; i++) {
        const struct process *process = &monitor->tree.items[i];
        if (process->pid == getpid() ||
            (monitor->setup.is_build_tool && program_role(process->program) == PROGRAM_BUILD_TOOL))
            continue;
        sum += process->resident;
        passed = MAX(passed, process->peak_is_new ? process->peak - process->resident : 0);
    }
    /* A process that is exiting reports zero, which is no measurement. */
    if (sum > 0)
        add_resident(monitor, sum + passed);
    watch_other_processes(monitor, sum);
}

static void note_gap(struct monitor *monitor)
{
    if (monitor->setup.takes_census && !monitor->setup.is_attached &&
        clock_now() - monitor->last_scan > longest_gap)
        lanes_note_gap(&monitor->lanes);
    monitor->last_scan = clock_now();
}

static void scan(struct monitor *monitor)
{
    const struct watcher_wishes *wishes = &monitor->setup.wishes;
    const bool is_close = wishes->whole_limit > 0 || wishes->part_limit > 0;
    const bool are_new =
        !monitor->setup.is_attached || monitor->tree.was_scanned || monitor->has_followed;
    const double before = thread_time();
    note_gap(monitor);
    process_tree_scan(&monitor->tree);
    const double cost = thread_time() - before;
    if (monitor->setup.takes_census)
        follow_processes(monitor, are_new);
    measure_resident(monitor);
    kill_count_update(&monitor->kills);
    /* Closely at first, so that a short run has samples too. */
    double usual = CLAMP(age(monitor) / 4, 0.01, 0.1);
    /* Each scan is drawn, and a census needs most of heaptop's tenth of a core. */
    if (lanes_are_watching(&monitor->lanes) &&
        (monitor->setup.is_attached || monitor_has_program(monitor)))
        usual = CLAMP(age(monitor) / 40, usual, 0.5);
    const double affordable =
        age(monitor) < young_seconds ? 0 : cost / (is_close ? close_scan_share : scan_share);
    monitor->next_scan =
        clock_now() + MAX(is_close ? MIN(usual, close_scan_seconds) : usual, affordable);
}

struct monitor *monitor_new(struct monitor_setup setup, struct profile *profile, struct str title)
{
    struct monitor *monitor = xcalloc(1, sizeof *monitor);
    *monitor = (struct monitor){
        .setup = setup,
        .profile = profile,
        .recorder = recorder_new(profile, title),
        .tree = {setup.root, setup.is_attached},
        .start_time = clock_now(),
    };
    monitor->last_scan = monitor->start_time;
    monitor->lanes =
        (struct lanes){monitor->recorder, setup.wishes, setup.wanted, monitor->start_time};
    recorder_set_clock(monitor->recorder, wall_clock());
    if (setup.expects_census)
        recorder_add_census_columns(monitor->recorder);
    scan(monitor);
    return monitor;
}

void monitor_free(struct monitor *monitor)
{
    if (!monitor)
        return;
    lanes_free(&monitor->lanes);
    recorder_free(monitor->recorder);
    process_tree_free(&monitor->tree);
    free(monitor);
}

bool monitor_attend(struct monitor *monitor)
{
    lanes_take_reports(&monitor->lanes);
    if (!monitor->is_over && thin_if_due(monitor->recorder, RECORDING_LIMIT))
        monitor->last_scan = clock_now();
    const bool is_due = !monitor->is_over && clock_now() >= monitor->next_scan;
    if (is_due)
        scan(monitor);
    if (wants_one_snapshot(monitor) && !lanes_are_watching(&monitor->lanes))
        monitor_end(monitor, 0, false);
    return is_due;
}

void monitor_add_waits(const struct monitor *monitor, struct waits *waits)
{
    lanes_add_waits(&monitor->lanes, waits);
    if (!monitor->is_over)
        waits_limit(waits, monitor->next_scan - clock_now());
}

void monitor_end(struct monitor *monitor, int64_t peak, bool has_program_finished)
{
    if (monitor->is_over)
        return;
    const struct lanes *lanes = &monitor->lanes;
    note_gap(monitor);
    lanes_end(&monitor->lanes);
    process_tree_scan(&monitor->tree);
    measure_resident(monitor);
    if (peak > monitor->resident_peak && !monitor->setup.is_build_tool)
        add_resident(monitor, peak);
    if (monitor->setup.wanted && !lanes->first_name) {
        char *text = xformat("--process %s: there was no such GHC process", monitor->setup.wanted);
        recorder_warn(monitor->recorder, text);
        free(text);
    }
    if (wants_one_snapshot(monitor) && !lanes->has_looked) {
        const enum heap_status refusal = lanes->refusal;
        char *text =
            xformat("no snapshot: %s", refusal != HEAP_OK   ? heap_status_message(refusal)
                                       : !lanes->first_name ? heap_status_message(HEAP_NOT_GHC)
                                                            : "it was not finished in time");
        recorder_fail(monitor->recorder, text);
        free(text);
    }
    recorder_end(monitor->recorder, has_program_finished);
    monitor->is_over = true;
}

void monitor_tell_fate(struct monitor *monitor, const char *program, int wait_status)
{
    const double now = wall_clock();
    char *text = xformat("%s %s, on %s.", program, fate_describe(wait_status, &monitor->kills).text,
                         calendar_moment(calendar_of_epoch(now), now).text);
    recorder_tell_fate(monitor->recorder, text);
    free(text);
}

/* The lanes name each GHC process. Any other program's lives are named here. */
void monitor_follow(struct monitor *monitor, pid_t root, const char *old_name, const char *name)
{
    if (!monitor->lanes.first_name && old_name) {
        if (profile_run(monitor->profile)->birth_count == 0)
            recorder_set_subject(monitor->recorder, 0, old_name);
        recorder_set_subject(monitor->recorder, age(monitor) - 0.001, name);
    }
    process_tree_free(&monitor->tree);
    monitor->tree = (struct process_tree){root, true};
    monitor->has_followed = true;
    scan(monitor);
}

size_t monitor_ghc_count(const struct monitor *monitor)
{
    size_t count = 0;
    for (size_t i = 0; i < monitor->tree.count; i++)
        count += monitor->tree.items[i].is_ghc;
    return count;
}

bool monitor_has_program(const struct monitor *monitor)
{
    return monitor->lanes.first_name &&
           (monitor->lanes.role == PROGRAM_USERS || monitor->setup.wanted);
}

#include "watch/monitor/monitor.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "ghc/probe.h"

/* Once the other processes have grown by this much, rss is no longer the subject's alone. */
enum { NOTABLE_GROWTH_OF_OTHERS = 4 * MIB };

/* A process of this age that has no GHC heap is unlikely to get one, and is asked less often. */
static const double young_seconds = 2;
static const double old_look_seconds = 1;
/* A large tree is scanned less often, so as to use no more than this much of a core. */
static const double scan_share = 0.01;

static double age(const struct monitor *monitor)
{
    return clock_now() - monitor->start_time;
}

static bool wants_one_snapshot(const struct monitor *monitor)
{
    return monitor->setup.wishes.aim == AIM_ONE_SNAPSHOT;
}

static void warn_about(struct monitor *monitor, pid_t pid, enum heap_status status)
{
    if (wants_one_snapshot(monitor)) {
        monitor->refusal = status;
        return;
    }
    char *text = xformat("process %jd: %s%s", (intmax_t)pid, heap_status_message(status),
                         status >= HEAP_NO_ROOM ? "; the census goes on" : "");
    recorder_warn(monitor->recorder, text);
    free(text);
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
        if (is_refused && matters && monitor->subject.pid == 0 && !monitor->has_warned_of_refusal) {
            warn_about(monitor, process->pid, status);
            monitor->has_warned_of_refusal = true;
        }
    }
}

static void take_reports(struct monitor *monitor)
{
    while (monitor->watcher) {
        struct watcher_report report = watcher_take(monitor->watcher);
        if (report.news == WATCHER_NOTHING)
            return;
        if (report.news == WATCHER_CENSUS && report.census->bytes > 0) {
            recorder_add_census(monitor->recorder, report.census->time - monitor->start_time,
                                report.census);
            monitor->has_census = true;
        } else if (report.news == WATCHER_SNAPSHOT) {
            recorder_add_snapshot(monitor->recorder,
                                  report.snapshot->snapshot.time - monitor->start_time,
                                  report.snapshot);
            monitor->has_census = true;
        } else if (report.status != HEAP_OK &&
                   (report.status != HEAP_EXITED || wants_one_snapshot(monitor))) {
            warn_about(monitor, monitor->subject.pid, report.status);
        }
        watcher_report_free(&report);
        if (report.news == WATCHER_ENDED) {
            watcher_stop(monitor->watcher);
            monitor->watcher = NULL;
        }
    }
}

/* Programs of a kind that run one after another share a history; any other change starts anew. */
static void change_subject(struct monitor *monitor, const struct process *process, bool is_chosen)
{
    struct subject_process *subject = &monitor->subject;
    const enum program_role role = program_role(process->program);
    const bool follows = role == subject->role && !subject_find(subject, &monitor->tree);
    take_reports(monitor);
    watcher_stop(monitor->watcher);
    recorder_add_census_columns(monitor->recorder);
    if (subject->pid != 0 && !follows)
        recorder_forget(monitor->recorder, "census");
    if (monitor->setup.is_build_tool && role == PROGRAM_USERS && subject->role != role &&
        !is_chosen) {
        recorder_forget(monitor->recorder, "rss");
        monitor->resident_peak = 0;
    }

    *subject = (struct subject_process){process->pid, process->seen_since, role, process->resident,
                                        is_chosen || monitor->setup.wanted};
    monitor->least_of_others = INT64_MAX;
    monitor->have_others_grown = false;
    free(monitor->subject_name);
    monitor->subject_name = str_copy(path_base_name(process->program));
    char *text = xformat("%s (pid %jd)", monitor->subject_name, (intmax_t)process->pid);
    recorder_set_subject(monitor->recorder, age(monitor), text);
    free(text);
    monitor->watcher = watcher_start(process->pid, monitor->setup.wishes);
}

static void follow_subject(struct monitor *monitor)
{
    look_for_heaps(monitor);
    const struct process *present = subject_find(&monitor->subject, &monitor->tree);
    if (present)
        monitor->subject.peak = MAX(monitor->subject.peak, present->resident);
    const struct process *next =
        subject_successor(&monitor->subject, &monitor->tree, monitor->setup.wanted);
    if (next)
        change_subject(monitor, next, false);
}

static void add_resident(struct monitor *monitor, int64_t bytes)
{
    recorder_add_resident(monitor->recorder, age(monitor), bytes);
    monitor->resident_peak = MAX(monitor->resident_peak, bytes);
}

/* What a linker or a worker takes would otherwise pass for a leak outside the subject's heap. */
static void watch_other_processes(struct monitor *monitor, int64_t sum)
{
    const struct process *subject = subject_find(&monitor->subject, &monitor->tree);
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

static void scan(struct monitor *monitor)
{
    const double before = thread_time();
    process_tree_scan(&monitor->tree);
    const double cost = thread_time() - before;
    if (monitor->setup.takes_census)
        follow_subject(monitor);
    measure_resident(monitor);
    /* Closely at first, so that a short run has samples too. */
    double usual = CLAMP(age(monitor) / 4, 0.01, 0.1);
    /* Each scan is drawn, and a census needs most of heaptop's tenth of a core. */
    if (monitor->watcher && (monitor->setup.is_attached || monitor->subject.role == PROGRAM_USERS))
        usual = CLAMP(age(monitor) / 40, usual, 0.5);
    monitor->next_scan =
        clock_now() + MAX(usual, age(monitor) < young_seconds ? 0 : cost / scan_share);
}

struct monitor *monitor_new(struct monitor_setup setup, struct profile *profile, struct str title)
{
    struct monitor *monitor = xcalloc(1, sizeof *monitor);
    *monitor = (struct monitor){
        .setup = setup,
        .recorder = recorder_new(profile, title),
        .tree = {setup.root, setup.is_attached},
        .start_time = clock_now(),
    };
    if (setup.expects_census)
        recorder_add_census_columns(monitor->recorder);
    scan(monitor);
    return monitor;
}

void monitor_free(struct monitor *monitor)
{
    if (!monitor)
        return;
    watcher_stop(monitor->watcher);
    recorder_free(monitor->recorder);
    process_tree_free(&monitor->tree);
    free(monitor->subject_name);
    free(monitor);
}

bool monitor_attend(struct monitor *monitor)
{
    take_reports(monitor);
    const bool is_due = !monitor->is_over && clock_now() >= monitor->next_scan;
    if (is_due)
        scan(monitor);
    if (wants_one_snapshot(monitor) && !monitor->watcher)
        monitor_end(monitor, 0, false);
    return is_due;
}

void monitor_add_waits(const struct monitor *monitor, struct waits *waits)
{
    if (monitor->watcher)
        waits_add(waits, watcher_fd(monitor->watcher));
    if (!monitor->is_over)
        waits_limit(waits, monitor->next_scan - clock_now());
}

void monitor_end(struct monitor *monitor, int64_t peak, bool has_program_finished)
{
    if (monitor->is_over)
        return;
    take_reports(monitor);
    watcher_stop(monitor->watcher);
    monitor->watcher = NULL;
    process_tree_scan(&monitor->tree);
    measure_resident(monitor);
    if (peak > monitor->resident_peak && !monitor->setup.is_build_tool)
        add_resident(monitor, peak);
    if (monitor->setup.wanted && monitor->subject.pid == 0) {
        char *text = xformat("--process %s: there was no such GHC process", monitor->setup.wanted);
        recorder_warn(monitor->recorder, text);
        free(text);
    }
    if (wants_one_snapshot(monitor) && !monitor->has_census) {
        const enum heap_status refusal = monitor->refusal;
        char *text = xformat("no snapshot: %s", refusal != HEAP_OK ? heap_status_message(refusal)
                                                : monitor->subject.pid == 0
                                                    ? heap_status_message(HEAP_NOT_GHC)
                                                    : "it was not finished in time");
        recorder_fail(monitor->recorder, text);
        free(text);
    }
    recorder_end(monitor->recorder, has_program_finished);
    monitor->is_over = true;
}

size_t monitor_ghc_count(const struct monitor *monitor)
{
    size_t count = 0;
    for (size_t i = 0; i < monitor->tree.count; i++)
        count += monitor->tree.items[i].is_ghc;
    return count;
}

void monitor_choose_next(struct monitor *monitor, struct buffer *reply)
{
    const struct process *next =
        monitor->is_over ? NULL : subject_next(&monitor->subject, &monitor->tree);
    if (!next) {
        fail(reply, "There is no other GHC process to take a census of.");
        return;
    }
    change_subject(monitor, next, true);
    fail(reply, "The census is now of %s, process %jd.", monitor->subject_name,
         (intmax_t)next->pid);
}

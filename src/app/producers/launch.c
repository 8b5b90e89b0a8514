/* A program that heaptop runs, with all that it starts. */
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/producers/compilation.h"
#include "app/producers/malloc_heap.h"
#include "app/producers/profile_files.h"
#include "app/producers/streams.h"
#include "base/system.h"
#include "input/tail.h"
#include "watch/monitor/monitor.h"

/* For a daemon to show that it is a GHC program, and for stray children to close their pipes. */
static const double stray_seconds = 0.5;
/* Once every process has ended, the pipes are sure to, unless they were handed to a stranger. */
static const double drain_seconds = 10;
/* heaptrack may still be loading the symbols of a large program. */
static const double symbol_seconds = 60;
/* After this long, --record no longer waits for a profile that the program might write. */
static const double record_seconds = 60;
/* The runtime's censuses go at about this speed, with the major collection before each. */
static const double census_bytes_a_second = 1e9;

struct launch {
    char breakdown; /* chosen by a key: a letter after -h, OUTSIDE_BREAKDOWN, or zero */

    char *path;
    struct rts_abilities abilities;
    struct run_plan plan;
    bool is_build_tool;
    bool takes_census; /* from outside */

    struct child child;
    struct monitor *monitor;
    struct profile_files files;
    struct malloc_heap malloc_heap;
    struct compilation compilation;
    int typing; /* open while there is a monitor, or -1 */
    bool has_chosen_record;
    char *interim_path; /* of the census, while it is a compiler's */
    bool has_weighed_censuses;
    uint64_t samples_weighed;
    bool is_active;  /* running, or its last output is still being read */
    double end_time; /* of the program itself; zero until then */
};

static void list(const struct settings *settings, struct words *operands)
{
    if (settings->command)
        words_add(operands, str_of(settings->command[0]));
}

static void release(struct input *input)
{
    struct launch *launch = input->state;
    if (launch->monitor)
        close_fd(&launch->typing);
    profile_files_release(&launch->files);
    heaptrack_free(&launch->malloc_heap.heaptrack);
    compilation_release(&launch->compilation, launch->child.pid > 0);
    monitor_free(launch->monitor);
    child_free(&launch->child);
    run_plan_free(&launch->plan);
    buffer_free(&launch->abilities.linked_flags);
    free(launch->path);
    free(launch->interim_path);
    *launch = (struct launch){.breakdown = launch->breakdown};
}

static bool reads(const struct input *input, const char *path)
{
    const struct launch *launch = input->state;
    bool is_read = launch->path && same_path(launch->path, path);
    for (size_t i = 0; i < launch->plan.files.count; i++)
        is_read = is_read || same_path(launch->plan.files.items[i], path);
    return is_read;
}

static bool wants_runtime_census(const struct input *input)
{
    const struct launch *launch = input->state;
    const struct settings *settings = input->settings;
    if (launch->is_build_tool || launch->breakdown)
        return !launch->is_build_tool && launch->breakdown != OUTSIDE_BREAKDOWN;
    if (settings->census != CENSUS_AUTO)
        return settings->census == CENSUS_RUNTIME;
    return !settings_name_census(settings) && !settings->process &&
           (!input->has_screen || launch->abilities.is_profiled);
}

static struct rts_wishes wishes_of(const struct input *input, bool adds_flags, char breakdown)
{
    return (struct rts_wishes){adds_flags, breakdown, input->settings->interval, getenv("GHCRTS")};
}

/* A run has one profile, which is then heaptrack's. So a GHC heap is counted from outside. */
static int prepare_for_malloc(struct input *input, struct buffer *error)
{
    struct launch *launch = input->state;
    for (char *const *word = input->settings->command; *word; word++)
        words_add(&launch->plan.arguments, str_of(*word));
    launch->takes_census = true;
    return malloc_heap_prepare(&launch->malloc_heap, launch->path, launch->is_build_tool, error)
               ? STATUS_DONE
               : STATUS_FAILED;
}

static int prepare(struct input *input, struct buffer *error)
{
    struct launch *launch = input->state;
    char *const *command = input->settings->command;
    launch->path = child_find(command[0], error);
    if (!launch->path) {
        fail(error, "%s: %s", command[0], buffer_text(error));
        return STATUS_FAILED;
    }
    launch->is_build_tool =
        program_role(launch->path) == PROGRAM_BUILD_TOOL && !str_starts(str_of(command[0]), "./");
    if (!launch->is_build_tool)
        launch->abilities = rts_inspect(launch->path);
    if (input->settings->tracks_malloc)
        return prepare_for_malloc(input, error);
    const bool uses_runtime = wants_runtime_census(input);
    if (uses_runtime)
        rts_probe(launch->path, &launch->abilities);
    launch->plan =
        rts_plan(&launch->abilities, command, wishes_of(input, uses_runtime, launch->breakdown));
    launch->takes_census = !uses_runtime || !launch->plan.has_census;
    return STATUS_DONE;
}

static struct monitor *start_monitor(const struct input *input)
{
    const struct launch *launch = input->state;
    const struct settings *settings = input->settings;
    const struct monitor_setup setup = {
        .root = launch->child.keeper,
        .is_build_tool = launch->is_build_tool,
        .takes_census = launch->takes_census,
        .expects_census =
            launch->takes_census && (launch->abilities.is_ghc || settings_name_census(settings)),
        .interval = settings->interval,
        .wanted = settings->process,
    };
    struct buffer title = {0};
    for (char *const *word = settings->command; *word; word++) {
        buffer_separate(&title, " ");
        buffer_printf(&title, strpbrk(*word, " \t$*?;&|<>\"") || !**word ? "'%s'" : "%s", *word);
    }
    struct monitor *monitor = monitor_new(setup, input->profile, buffer_str(&title));
    buffer_free(&title);
    return monitor;
}

/* Profiling costs memory, so it is left out where only memory is asked about. */
static bool may_profile_compiler(const struct input *input)
{
    const struct settings *settings = input->settings;
    const struct words *columns = &settings->view.columns;
    return !((const struct launch *)input->state)->abilities.is_ghc && !settings->tracks_malloc &&
           !settings_name_census(settings) && !settings->process && !settings->census &&
           !(columns->count == 1 && str_is_caseless(str_of(columns->items[0]), "rss"));
}

static bool start(struct input *input, struct buffer *error)
{
    struct launch *launch = input->state;
    const struct run_plan *plan = &launch->plan;
    profile_next_run(input->profile);
    if (plan->hint)
        profile_add_note(input->profile, NOTE_HINT, plan->hint);
    if (plan->hint && !input->has_screen)
        complain("%s", plan->hint);
    if (!profile_files_foresee(&launch->files, input, plan, input->record, error))
        return false;
    if (input->settings->tracks_malloc && !malloc_heap_start(&launch->malloc_heap, input, error))
        return false;

    struct child_setup setup = {launch->path, plan->arguments.items, .detached = input->has_screen};
    setup.variables = launch->malloc_heap.heaptrack.variables.items;
    launch->typing = streams_connect(&setup, input, plan);
    if (may_profile_compiler(input))
        compilation_plan(&launch->compilation, input, &setup);
    /* A census would add columns among the profile's. */
    launch->takes_census = launch->takes_census && !compilation_is_profiled(&launch->compilation);
    launch->is_active = child_start(&launch->child, &setup, error) ||
                        fail(error, "%s: %s", input->name, buffer_text(error));
    compilation_started(&launch->compilation, launch->is_active ? launch->child.pid : 0);
    streams_close(&setup);
    if (launch->is_active)
        launch->monitor = start_monitor(input);
    else
        close_fd(&launch->typing);
    return launch->is_active;
}

/* --record has the program's own profile if there is one. The census is left on disk either way. */
static void keep_measurements(struct input *input)
{
    struct launch *launch = input->state;
    const struct monitor *monitor = launch->monitor;
    const bool has_profile = launch->malloc_heap.feed || launch->files.open ||
                             (launch->abilities.is_ghc && launch->plan.format);
    const bool takes_record = input->record >= 0 && !has_profile;
    const bool is_late = monitor->is_over || clock_now() - monitor->start_time > record_seconds;
    if (launch->has_chosen_record || !(monitor->has_census || (takes_record && is_late)))
        return;
    launch->has_chosen_record = true;
    if (takes_record) {
        profile_files_release(&launch->files);
        launch->files.record = -1;
        recorder_keep_in(monitor->recorder, fcntl(input->record, F_DUPFD_CLOEXEC, 0));
        return;
    }
    char *path = xformat("%s.census", monitor->subject_name);
    const int fd = create_afresh(path);
    recorder_keep_in(monitor->recorder, fd);
    if (fd >= 0 && monitor->subject.role != PROGRAM_USERS)
        launch->interim_path = path;
    else
        free(path);
}

static void end_monitor(struct launch *launch)
{
    const struct child *child = &launch->child;
    struct monitor *monitor = launch->monitor;
    const bool was_missed = !monitor->is_over && monitor->resident_peak == 0 &&
                            child->largest_resident == 0 && child->resident_bound > 0;
    if (was_missed)
        recorder_warn(monitor->recorder, "it ended before it was measured: rss is an upper bound");
    monitor_end(monitor, was_missed ? child->resident_bound : child->largest_resident);
}

/* The compiler ran first, and the file takes the program's name once that is there. */
static void rename_census(struct launch *launch)
{
    if (!launch->interim_path || launch->monitor->subject.role != PROGRAM_USERS)
        return;
    char *path = xformat("%s.census", launch->monitor->subject_name);
    rename(launch->interim_path, path);
    free(path);
    free(launch->interim_path);
    launch->interim_path = NULL;
}

/* Ordinary collections are outside mutator time too, so the censuses must plausibly be to blame. */
static void weigh_censuses(struct input *input)
{
    struct launch *launch = input->state;
    const struct run *run = profile_run(input->profile);
    const struct process *program = process_tree_find(&launch->monitor->tree, launch->child.pid);
    const struct series *heap = run->spec.is_in_mutator_time ? run->columns[0]->series : NULL;
    if (!program || !heap || heap->samples == launch->samples_weighed ||
        launch->has_weighed_censuses)
        return;
    launch->samples_weighed = heap->samples;
    const double cpu = program->cpu_seconds;
    if (cpu < 2 || heap->end > cpu / 2 || (double)heap->sum / census_bytes_a_second < cpu / 5)
        return;
    char *text = xformat("the runtime's censuses, with the collections that they need, took %.0f%% "
                         "of the program's first %.1f s; --census outside spares it that",
                         100 * (1 - heap->end / cpu), cpu);
    profile_add_note(input->profile, NOTE_WARNING, text);
    free(text);
    launch->has_weighed_censuses = true;
}

/* A script may leave a helper behind for good, so what it leaves must be worth waiting for. */
static bool is_running(const struct input *input)
{
    const struct launch *launch = input->state;
    const struct settings *settings = input->settings;
    if (launch->child.pid > 0 || launch->child.keeper == 0)
        return launch->child.pid > 0;
    return input->has_screen || settings->duration > 0 || settings->load ||
           monitor_ghc_count(launch->monitor) > 0 || clock_now() - launch->end_time < stray_seconds;
}

static double patience_with(const struct launch *launch, const struct feed *feed)
{
    /* The filter has the rest of the profile for as long as a pager keeps it waiting. */
    if (compilation_is_profiled(&launch->compilation) && launch->child.keeper == 0 &&
        feed->mode != FEED_OUTPUT)
        return INFINITY;
    if (feed == launch->malloc_heap.feed)
        return launch->child.keeper > 0 ? drain_seconds : symbol_seconds;
    return launch->child.keeper > 0 ? stray_seconds : drain_seconds;
}

static bool has_read_all(const struct input *input)
{
    const struct launch *launch = input->state;
    const double waited = clock_now() - launch->end_time;
    for (size_t i = 0; i < input->feed_count; i++) {
        struct feed *feed = input->feeds[i];
        const bool is_patient = waited < patience_with(launch, feed);
        /* A file may have been written between the last look at it and the program's end. */
        feed_pump(feed, 0);
        if (feed->is_busy || (is_patient && !feed->is_over && source_descriptor(feed->source) >= 0))
            return false;
    }
    return true;
}

static void look_at_processes(struct input *input)
{
    struct launch *launch = input->state;
    const struct monitor *monitor = launch->monitor;
    if (compilation_is_profiled(&launch->compilation))
        return;
    if (launch->malloc_heap.feed) {
        malloc_heap_follow(&launch->malloc_heap, input, launch->path,
                           process_tree_find(&monitor->tree, launch->child.pid));
        return;
    }
    if (!launch->abilities.is_ghc || !launch->plan.format)
        profile_files_pick_up(&launch->files, input, &monitor->tree);
    if (!launch->abilities.is_ghc && !launch->is_build_tool)
        malloc_heap_suggest(&launch->malloc_heap, input, launch->path, monitor);
}

static void attend(struct input *input)
{
    struct launch *launch = input->state;
    if (!launch->is_active)
        return;
    struct monitor *monitor = launch->monitor;
    child_update(&launch->child, 0);
    if (launch->child.pid == 0 && launch->end_time == 0)
        launch->end_time = clock_now();
    if (launch->child.pid == 0)
        heaptrack_let_go(&launch->malloc_heap.heaptrack);
    profile_files_attend(&launch->files);
    if (monitor_attend(monitor)) {
        look_at_processes(input);
        weigh_censuses(input);
        rename_census(launch);
    }
    if (!monitor->is_over && !is_running(input)) {
        end_monitor(launch);
        launch->end_time = launch->child.keeper > 0 ? launch->end_time : clock_now();
    }
    if (monitor->is_over && compilation_collect(&launch->compilation, input) &&
        has_read_all(input)) {
        profile_files_attend(&launch->files);
        for (size_t i = 0; i < input->feed_count; i++)
            feed_finish(input->feeds[i]);
        malloc_heap_end(&launch->malloc_heap, input);
        compilation_end(&launch->compilation, input, launch->child.status == 0);
        launch->is_active = false;
        input->profile->revision++;
    }
    if (!monitor->is_over || !launch->is_active)
        keep_measurements(input);
}

static void add_waits(const struct input *input, struct waits *waits)
{
    const struct launch *launch = input->state;
    if (!launch->is_active)
        return;
    waits_add(waits, child_descriptor(&launch->child));
    monitor_add_waits(launch->monitor, waits);
    if (launch->monitor->is_over)
        waits_limit(waits, 0.01);
}

/* What the program does while it is being ended is no part of the run. */
static void stop(struct input *input)
{
    struct launch *launch = input->state;
    if (!launch->is_active)
        return;
    end_monitor(launch);
    child_stop(&launch->child);
    launch->end_time = clock_now();
}

static bool choose_breakdown(struct input *input, char breakdown, struct buffer *reply)
{
    struct launch *launch = input->state;
    const char *refusal = NULL;
    if (breakdown != OUTSIDE_BREAKDOWN && input->settings->tracks_malloc) {
        refusal = "Under --malloc, a GHC heap is counted only from outside.";
    } else if (breakdown != OUTSIDE_BREAKDOWN && !launch->abilities.is_ghc) {
        refusal = "heaptop can pass runtime flags only to a GHC program that it starts directly.";
    } else if (breakdown != OUTSIDE_BREAKDOWN) {
        rts_probe(launch->path, &launch->abilities);
        refusal = rts_refusal(&launch->abilities, input->settings->command,
                              wishes_of(input, true, breakdown));
    }
    if (!refusal)
        launch->breakdown = breakdown;
    return !refusal || fail(reply, "%s", refusal);
}

static bool serve(struct input *input, enum request request, struct str text, struct buffer *reply)
{
    struct launch *launch = input->state;
    if (request == REQUEST_BREAKDOWN)
        return choose_breakdown(input, text.at[0], reply);
    if (!launch->is_active)
        return fail(reply, "The program has ended.");
    if (request == REQUEST_NEXT_PROCESS) {
        monitor_choose_next(launch->monitor, reply);
        return true;
    }
    return write_all(launch->typing, text) || fail(reply, "The program is not reading its input.");
}

static pid_t running_pid(const struct launch *launch)
{
    if (launch->child.pid > 0 || launch->child.keeper == 0)
        return launch->child.pid;
    return launch->monitor->tree.count > 0 ? launch->monitor->tree.items[0].pid : 0;
}

static void describe(struct input *input, struct input_status *status)
{
    const struct launch *launch = input->state;
    const struct child *child = &launch->child;
    const struct monitor *monitor = launch->monitor;
    const bool is_watched = monitor && !monitor->is_over;
    struct tab *tab = &status->tab;
    status->is_active = launch->is_active;
    status->is_starting = is_watched && launch->is_build_tool &&
                          monitor->subject.role != PROGRAM_USERS && !monitor->subject.is_chosen;
    status->record_failed = monitor && recorder_has_failed(monitor->recorder);
    status->running = is_watched ? running_pid(launch) : child->pid;
    status->exit_status = child->status;
    status->tab.is_failed_build =
        compilation_is_profiled(&launch->compilation) && child->status != 0;

    tab->is_program = true;
    tab->is_live = launch->is_active;
    tab->is_running = status->running > 0;
    tab->is_profiled = launch->abilities.is_profiled;
    tab->takes_typing = is_watched && launch->typing >= 0;
    tab->has_other_processes = is_watched && monitor_ghc_count(monitor) > 1;
    tab->state = status->is_starting ? label_printf("building")
                 : launch->is_active ? label_printf("live")
                 : child->signal ? label_printf("ended: signal %d, exit status %d", child->signal,
                                                child->status)
                                 : label_printf("ended: exit status %d", child->status);
}

const struct producer launch_producer = {
    .list = list,
    .state_size = sizeof(struct launch),
    .is_process = true,
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .stop = stop,
    .attend = attend,
    .add_waits = add_waits,
    .serve = serve,
    .release = release,
};

/* Any program: GHC's may get runtime flags, and a profile that it writes anyway is read. */
#include <stdlib.h>

#include "base/system.h"
#include "watch/heaptrack.h"
#include "watch/launch/mode.h"
#include "watch/launch/profile_files.h"

/* The runtime's censuses go at about this speed, with the major collection before each. */
static const double census_bytes_a_second = 1e9;
/* What a program takes before then is mostly its code and its libraries. */
static const double loading_seconds = 0.25;

struct program {
    struct profile_files files;
    uint64_t samples_weighed; /* how many censuses there were when their cost was last judged */
    bool has_warned_of_cost;
    int64_t loaded_rss; /* bytes, once the program had been loaded */
    bool has_considered_malloc;
};

static enum mode_answer prepare(struct launch *launch, struct buffer *error)
{
    const struct launch_options *options = &launch->options;
    const bool adds_flags = options->census == CENSUS_RUNTIME ||
                            (options->census == CENSUS_DEFAULT &&
                             (launch->abilities.is_profiled || options->prefers_runtime_census));
    (void)error;
    if (adds_flags)
        rts_probe(launch->path, &launch->abilities);
    launch->plan =
        rts_plan(&launch->abilities, options->command,
                 (struct rts_wishes){adds_flags, options->breakdown, options->wishes.interval});
    /* The runtime's census misses a peak that is held while the program waits. */
    launch->takes_census =
        !adds_flags || !launch->plan.has_census || options->wishes.whole_limit > 0;
    launch->profile_has_record = launch->abilities.is_ghc && launch->plan.format;
    return MODE_ACCEPTS;
}

static void warn_of_no_runtime_census(const struct launch *launch)
{
    const struct rts_abilities *abilities = &launch->abilities;
    const bool writes_statistics = abilities->takes_flags && !launch->plan.format;
    run_format_note(
        profile_run(launch->options.profile), NOTE_WARNING, "--census runtime: %s %s%s",
        rts_refusal(abilities, launch->options.command, 'T'),
        abilities->is_ghc && launch->plan.format ? "Its GC statistics are read instead."
                                                 : "The heap is counted from outside instead.",
        writes_statistics ? " For GC statistics, run: PROGRAM +RTS -S 2>&1 | heaptop" : "");
}

static bool connect(struct launch *launch, struct child_setup *setup, struct buffer *error)
{
    struct program *program = launch->state;
    if (launch->plan.hint)
        profile_add_note(launch->options.profile, NOTE_HINT, launch->plan.hint);
    if (launch->options.census == CENSUS_RUNTIME && !launch->plan.has_census)
        warn_of_no_runtime_census(launch);
    setup->arguments = launch->plan.arguments.items;
    return profile_files_foresee(&program->files, launch, error);
}

/* Ordinary collections also lie outside mutator time, so the heap must be large enough to blame. */
static void warn_of_costly_censuses(struct launch *launch)
{
    struct program *program = launch->state;
    const struct run *run = profile_run(launch->options.profile);
    const struct process *process = process_tree_find(&launch->monitor->tree, launch->child.pid);
    const struct series *heap = run->spec.is_in_mutator_time ? run->columns[0]->series : NULL;
    if (!process || !heap || heap->samples == program->samples_weighed ||
        program->has_warned_of_cost)
        return;
    program->samples_weighed = heap->samples;
    const double cpu = process->cpu_seconds;
    if (cpu < 2 || heap->end > cpu / 2 || (double)heap->sum / census_bytes_a_second < cpu / 5)
        return;
    char *text = xformat("the runtime's censuses, with the collections that they need, took %.0f%% "
                         "of the program's first %.1f s; --census outside spares it that",
                         100 * (1 - heap->end / cpu), cpu);
    profile_add_note(launch->options.profile, NOTE_WARNING, text);
    free(text);
    program->has_warned_of_cost = true;
}

static void suggest_malloc(struct launch *launch)
{
    struct program *program = launch->state;
    const struct monitor *monitor = launch->monitor;
    if (program->loaded_rss == 0 || clock_now() - monitor->start_time < loading_seconds)
        program->loaded_rss = monitor->resident_peak;
    if (program->has_considered_malloc ||
        monitor->resident_peak - program->loaded_rss < MAX(MIB, program->loaded_rss / 10))
        return;
    program->has_considered_malloc = true;
    if (!program->files.open && !monitor->lanes.first_name && !heaptrack_refusal(launch->path))
        profile_add_note(launch->options.profile, NOTE_HINT,
                         "rss is rising. To see who allocates: heaptop --malloc -- PROGRAM");
}

static void attend(struct launch *launch, bool has_scanned)
{
    struct program *program = launch->state;
    profile_files_attend(&program->files);
    if (has_scanned && (!launch->abilities.is_ghc || !launch->plan.format))
        profile_files_pick_up(&program->files, launch);
    if (has_scanned && !launch->abilities.is_ghc && !launch->is_build_tool)
        suggest_malloc(launch);
    if (has_scanned)
        warn_of_costly_censuses(launch);
    launch->profile_has_record = launch->profile_has_record || program->files.open;
}

static void release(struct launch *launch)
{
    struct program *program = launch->state;
    profile_files_release(&program->files);
    program->files.record = -1;
}

const struct launch_mode program_mode = {
    .state_size = sizeof(struct program),
    .prepare = prepare,
    .connect = connect,
    .attend = attend,
    .release = release,
    .give_up_record = release,
};

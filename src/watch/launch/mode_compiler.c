/* A compiler gets the flag for a profile, which is read from its standard output or its files. */
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/compiler_files.h"
#include "watch/feed/merger.h"
#include "watch/launch/mode.h"
#include "watch/pty.h"
#include "watch/sweeper.h"

struct compilation {
    struct compiler_plan plan;
    struct stat *before; /* by file of the plan; zeroed where there was none */
    struct merger *merger;
    int sweeper; /* see sweeper_start */
    bool has_collected;
    bool has_swept;
};

static enum mode_answer prepare(struct launch *launch, struct buffer *error)
{
    const struct launch_options *options = &launch->options;
    struct compilation *compilation = launch->state;
    (void)error;
    compilation->sweeper = -1;
    if (!launch->abilities.is_ghc && options->census == CENSUS_DEFAULT &&
        !options->asks_only_for_rss)
        compilation->plan = compiler_plan(launch->path, options->command, NULL);
    return compilation->plan.format || compilation->plan.warning ? MODE_ACCEPTS : MODE_DECLINES;
}

static void add_feed(struct launch *launch, struct source *source)
{
    const struct compilation *compilation = launch->state;
    launch_add_feed(launch, source, (struct reader_options){.path = compilation->plan.source},
                    compilation->plan.format)
        ->is_shown = launch->options.has_screen;
}

static void add_file_feed(struct launch *launch, const char *path, struct source_options options)
{
    struct buffer error = {0};
    struct source *source = source_open(path, options, &error);
    if (source) {
        add_feed(launch, source);
    } else {
        fail(&error, "%s: %s", path, buffer_text(&error));
        profile_add_note(launch->options.profile, NOTE_DAMAGE, buffer_text(&error));
    }
    buffer_free(&error);
}

/* On a terminal of its own, the compiler keeps its colours and sends each line at once. */
static void filter_output(struct launch *launch, struct child_setup *setup)
{
    const struct compilation *compilation = launch->state;
    const int others = setup->output >= 0 ? setup->output : STDOUT_FILENO;
    int ends[2];
    int profile[2];
    if (!isatty(others) || !open_pty(ends, others, true))
        open_pipe(ends);
    open_pipe(profile);
    add_feed(launch, source_from_descriptor(profile[0], -1));
    output_filter_start(compilation->plan.lines, ends[0], others, profile[1]);
    close_fd(&profile[1]);
    close_fd(&ends[0]);
    close_fd(&setup->output);
    setup->output = ends[1];
}

/* A pipe that the user has named has a reader of its own. */
static void watch_files(struct launch *launch)
{
    struct compilation *compilation = launch->state;
    const struct words *files = &compilation->plan.files;
    compilation->before = compiler_files_before(&compilation->plan);
    for (size_t i = 0; i < files->count; i++) {
        const bool exists = compilation->before[i].st_mode != 0;
        if (compilation->plan.streams_file && (!exists || S_ISREG(compilation->before[i].st_mode)))
            add_file_feed(launch, files->items[i],
                          (struct source_options){.waits = true, .only_fresh = true, .record = -1});
    }
}

static bool connect(struct launch *launch, struct child_setup *setup, struct buffer *error)
{
    const struct compiler_plan *plan = &((const struct compilation *)launch->state)->plan;
    (void)error;
    if (plan->warning)
        profile_add_note(launch->options.profile, NOTE_WARNING, plan->warning);
    if (!plan->format)
        return true;
    profile_run(launch->options.profile)->is_compilation = true;
    setup->path = plan->path;
    setup->arguments = plan->arguments.items;
    setup->variables = plan->variables.items;
    watch_files(launch);
    if (plan->lines != LINES_NONE)
        filter_output(launch, setup);
    return true;
}

static void started(struct launch *launch)
{
    struct compilation *compilation = launch->state;
    compilation->sweeper = sweeper_start(&compilation->plan, launch->child.pid);
}

static bool collect(struct launch *launch)
{
    struct compilation *compilation = launch->state;
    const struct compiler_plan *plan = &compilation->plan;
    if (plan->format && !plan->streams_file && !compilation->has_collected) {
        struct found_files traces = compiler_files_written(plan, compilation->before);
        if (traces.count == 1)
            add_file_feed(launch, traces.items[0].path, (struct source_options){.record = -1});
        if (traces.count > 1)
            compilation->merger = merger_new(
                traces, (struct reader_options){.format = plan->format, .may_be_empty = true},
                launch->options.profile);
        else
            found_files_free(&traces);
    }
    compilation->has_collected = true;
    if (compilation->merger)
        merger_pump(compilation->merger, clock_now() + TURN_SECONDS);
    return !compilation->merger || compilation->merger->is_over;
}

/* heap-stdout holds the rest of the profile for as long as a pager keeps it waiting. */
static double patience(const struct launch *launch, const struct feed *feed, double usual)
{
    return launch->child.keeper == 0 && feed->mode != FEED_OUTPUT ? INFINITY : usual;
}

static void sweep(struct compilation *compilation)
{
    if (compilation->plan.directory && !compilation->has_swept)
        sweeper_finish(&compilation->plan, &compilation->sweeper);
    compilation->has_swept = true;
}

static void end(struct launch *launch)
{
    struct compilation *compilation = launch->state;
    struct profile *profile = launch->options.profile;
    const struct compiler_plan *plan = &compilation->plan;
    const bool has_succeeded = launch->child.status == 0;
    if (plan->format && !has_succeeded && launch->options.has_screen)
        profile_add_note(profile, NOTE_WARNING,
                         "the compiler did not finish; its messages are in the output view");
    if (plan->format && !has_succeeded && launch->ending.steps == 0) {
        buffer_separate(&profile_run(profile)->remark, "; ");
        buffer_printf(&profile_run(profile)->remark, "the compiler failed with exit status %d",
                      launch->child.status);
    }
    if (plan->format && !profile_run(profile)->calls && has_succeeded)
        profile_add_note(profile, NOTE_OMISSION,
                         plan->lines != LINES_NONE
                             ? "The compiler printed no profile: no step was slow enough."
                             : "The compiler left no profile where one was expected.");
    sweep(compilation);
}

/* If the compiler is left running, heap-sweeper removes its files when it ends. */
static void release(struct launch *launch)
{
    struct compilation *compilation = launch->state;
    if (launch->child.pid == 0)
        sweep(compilation);
    close_fd(&compilation->sweeper);
    merger_free(compilation->merger);
    compiler_plan_free(&compilation->plan);
    free(compilation->before);
}

const struct launch_mode compiler_mode = {
    .state_size = sizeof(struct compilation),
    .prepare = prepare,
    .connect = connect,
    .release = release,
    .started = started,
    .collect = collect,
    .patience = patience,
    .end = end,
};

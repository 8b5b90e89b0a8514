#include "app/producers/compilation.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "input/tail.h"
#include "watch/pty.h"
#include "watch/sweeper.h"

static struct reader_options reading_options(const struct compilation *compilation)
{
    return (struct reader_options){.format = compilation->plan.format, .may_be_empty = true};
}

static void add_feed(struct compilation *compilation, struct input *input, struct source *source)
{
    struct feed *feed = feed_new(source, input->profile, FEED_TAIL, reading_options(compilation));
    feed->is_shown = input->has_screen;
    input_add_feed(input, feed);
}

static void add_file_feed(struct compilation *compilation, struct input *input, const char *path,
                          struct source_options options)
{
    struct buffer error = {0};
    struct source *source = source_open(path, options, &error);
    if (source) {
        add_feed(compilation, input, source);
    } else {
        fail(&error, "%s: %s", path, buffer_text(&error));
        profile_add_note(input->profile, NOTE_DAMAGE, buffer_text(&error));
    }
    buffer_free(&error);
}

/* On a terminal of its own, the compiler keeps its colours and sends each line at once. */
static void filter_output(struct compilation *compilation, struct input *input,
                          struct child_setup *setup)
{
    const int others = setup->output >= 0 ? setup->output : STDOUT_FILENO;
    int ends[2];
    int profile[2];
    if (!isatty(others) || !open_pty(ends, others, true))
        open_pipe(ends);
    open_pipe(profile);
    add_feed(compilation, input, source_from_descriptor(profile[0], -1));
    output_filter_start(compilation->plan.lines, ends[0], others, profile[1]);
    close_fd(&profile[1]);
    close_fd(&ends[0]);
    close_fd(&setup->output);
    setup->output = ends[1];
}

/* A pipe that the user has named has a reader of its own. */
static void watch_files(struct compilation *compilation, struct input *input)
{
    const struct words *files = &compilation->plan.files;
    compilation->before = xcalloc(files->count, sizeof *compilation->before);
    for (size_t i = 0; i < files->count; i++) {
        const bool exists = stat(files->items[i], &compilation->before[i]) == 0;
        if (compilation->plan.streams_file && (!exists || S_ISREG(compilation->before[i].st_mode)))
            add_file_feed(compilation, input, files->items[i],
                          (struct source_options){.waits = true, .only_fresh = true, .record = -1});
    }
}

void compilation_plan(struct compilation *compilation, struct input *input,
                      struct child_setup *setup)
{
    const struct compiler_plan *plan = &compilation->plan;
    compilation->plan = compiler_plan(setup->path, input->settings->command);
    if (plan->warning)
        profile_add_note(input->profile, NOTE_WARNING, plan->warning);
    if (!plan->format)
        return;
    profile_run(input->profile)->is_compilation = true;
    setup->arguments = plan->arguments.items;
    setup->variables = plan->variables.items;
    watch_files(compilation, input);
    if (plan->lines != LINES_NONE)
        filter_output(compilation, input, setup);
}

void compilation_started(struct compilation *compilation, pid_t compiler)
{
    compilation->sweeper = compiler > 0 ? sweeper_start(&compilation->plan, compiler) : -1;
    compilation->has_sweeper = compilation->sweeper >= 0;
    if (compiler == 0)
        sweeper_finish(&compilation->plan, &compilation->sweeper);
}

/* When clang links, the trace of a.cpp is named after a temporary object, as in a-8be583.json. */
static void add_private_trace(struct found_files *traces, const struct found_file *file)
{
    enum { RANDOM_DIGITS = 6 };
    struct str stem = str_of(file->label);
    if (!str_take_end(&stem, ".json"))
        return;
    const char *dash = str_find_last(stem, '-');
    if (dash && dash + 1 + RANDOM_DIGITS == str_end(stem) &&
        strspn(dash + 1, "0123456789abcdef") == RANDOM_DIGITS)
        stem = str_between(stem.at, dash);
    char *label = xformat("%.*s.json", STR_ARG(stem));
    found_files_add(traces, file->path, str_of(label), true);
    free(label);
}

static struct found_files find_traces(const struct compilation *compilation)
{
    const struct compiler_plan *plan = &compilation->plan;
    struct found_files traces = {0};
    struct stat status;
    for (size_t i = 0; i < plan->files.count; i++) {
        const char *path = plan->files.items[i];
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            !same_content(&status, &compilation->before[i]))
            found_files_add(&traces, path, str_of(path), true);
    }
    if (plan->directory) {
        struct found_files private = search_files(&plan->directory, 1);
        for (size_t i = 0; i < private.count; i++)
            add_private_trace(&traces, &private.items[i]);
        found_files_free(&private);
    }
    return traces;
}

bool compilation_collect(struct compilation *compilation, struct input *input)
{
    const struct compiler_plan *plan = &compilation->plan;
    if (plan->format && !plan->streams_file && !compilation->has_collected) {
        struct found_files traces = find_traces(compilation);
        if (traces.count == 1)
            add_file_feed(compilation, input, traces.items[0].path,
                          (struct source_options){.record = -1});
        if (traces.count > 1)
            compilation->merger = merger_new(traces, reading_options(compilation), input->profile);
        else
            found_files_free(&traces);
    }
    compilation->has_collected = true;
    if (compilation->merger)
        merger_pump(compilation->merger, clock_now() + TURN_SECONDS);
    return !compilation->merger || compilation->merger->is_over;
}

static void sweep(struct compilation *compilation)
{
    if (compilation->has_sweeper)
        sweeper_finish(&compilation->plan, &compilation->sweeper);
    compilation->has_sweeper = false;
}

void compilation_end(struct compilation *compilation, struct input *input, bool has_succeeded)
{
    const struct compiler_plan *plan = &compilation->plan;
    if (plan->format && !has_succeeded && input->has_screen)
        profile_add_note(input->profile, NOTE_WARNING,
                         "the compiler did not finish; its messages are in the output view");
    if (plan->format && !profile_run(input->profile)->calls && has_succeeded)
        profile_add_note(input->profile, NOTE_OMISSION,
                         plan->lines != LINES_NONE
                             ? "The compiler printed no profile: no step was slow enough."
                             : "The compiler left no profile where one was expected.");
    sweep(compilation);
}

void compilation_release(struct compilation *compilation, bool is_running)
{
    if (!is_running)
        sweep(compilation);
    if (compilation->has_sweeper)
        close_fd(&compilation->sweeper);
    merger_free(compilation->merger);
    compiler_plan_free(&compilation->plan);
    free(compilation->before);
}

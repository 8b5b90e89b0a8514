/* A program that heaptop runs: its flags, its process, and the feeds of what it writes. */
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/producer.h"
#include "base/system.h"
#include "input/tail.h"
#include "process/child.h"
#include "process/rts.h"

struct launch {
    char *path;
    struct run_plan plan;
    struct child child;
    bool is_active; /* running, or its last output is still being read */
    double start_time;
    double end_time;
    double next_measurement;
};

/* After the program's end, children of its own may keep its pipes open for good. */
static const double last_output_seconds = 0.5;
static const double grace_seconds = 1.5;

static void add_words(struct buffer *text, char *const *words)
{
    for (; *words; words++)
        buffer_printf(text, strpbrk(*words, " \t$*?;&|<>\"") || !**words ? " '%s'" : " %s", *words);
}

/* Both tools are GHC programs themselves, and it is not their heap that the user means. */
static bool advise_on_build_tool(char *const *command, struct buffer *error)
{
    const struct str tool = path_base_name(command[0]);
    const bool is_cabal = str_is(tool, "cabal");
    if (!is_cabal && !str_is(tool, "stack"))
        return false;
    char *const *word = command + 1;
    while (*word && !str_ends(str_of(*word), "run") && !str_ends(str_of(*word), "exec"))
        word++;
    if (!*word)
        return false;

    const bool runs_target = str_ends(str_of(*word++), "run");
    while (*word && **word == '-' && !(runs_target && strcmp(*word, "--") == 0))
        word++;
    const char *target = *word && **word != '-' ? *word++ : is_cabal ? "exes" : "PROGRAM";
    while (*word && strcmp(*word, "--") == 0)
        word++;
    fail(error, "that would profile %.*s itself; type this instead: ", STR_ARG(tool));
    if (is_cabal)
        buffer_printf(error, "cabal build %s && heaptop -- \"$(cabal list-bin %s)\"", target,
                      target);
    else
        buffer_printf(error, "stack build && heaptop -- \"$(stack exec -- which %s)\"", target);
    add_words(error, word);
    return true;
}

static void list(const struct settings *settings, struct words *operands)
{
    if (settings->command)
        words_add(operands, str_of(settings->command[0]));
}

static void release(struct input *input)
{
    struct launch *launch = input->state;
    run_plan_free(&launch->plan);
    free(launch->path);
    *launch = (struct launch){0};
}

static bool reads(const struct input *input, const char *path)
{
    const struct launch *launch = input->state;
    bool is_read = launch->path && same_path(launch->path, path);
    for (size_t i = 0; i < launch->plan.files.count; i++)
        is_read = is_read || same_path(launch->plan.files.items[i], path);
    return is_read;
}

static int prepare(struct input *input, struct buffer *error)
{
    struct launch *launch = input->state;
    char *const *command = input->settings->command;
    release(input);
    if (advise_on_build_tool(command, error))
        return STATUS_USAGE;
    launch->path = child_find(command[0], error);
    if (!launch->path) {
        fail(error, "%s: %s", command[0], buffer_text(error));
        return STATUS_FAILED;
    }
    struct rts_abilities abilities = rts_probe(launch->path);
    launch->plan = rts_plan(&abilities, command, getenv("GHCRTS"));
    buffer_free(&abilities.linked_flags);
    return STATUS_DONE;
}

/* Returns the end that the program writes to. */
static int add_pipe(struct input *input, enum feed_mode mode, struct reader_options options,
                    int record)
{
    int ends[2];
    open_pipe(ends);
    input_add_feed(input,
                   feed_new(source_from_pipe(ends[0], record), input->profile, mode, options));
    return ends[1];
}

/* The runtime writes no file for these, so heaptop does. Being unable to is no reason not to run.
 */
static int add_statistics_pipe(struct input *input, struct reader_options options)
{
    const struct launch *launch = input->state;
    const int record = input->record;
    int copy = record >= 0 ? -1
                           : open(launch->plan.statistics_copy,
                                  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    const int end = add_pipe(input, FEED_TAIL, options, record >= 0 ? record : copy);
    close_fd(&copy);
    return end;
}

static void echo_all(struct str line, bool foreign)
{
    (void)foreign;
    if (write_all(STDERR_FILENO, line))
        write_all(STDERR_FILENO, STR("\n"));
}

static void echo_foreign(struct str line, bool foreign)
{
    if (foreign)
        echo_all(line, foreign);
}

static bool start(struct input *input, struct buffer *error)
{
    struct launch *launch = input->state;
    struct profile *profile = input->profile;
    struct reader_options options = settings_reader_options(input->settings);
    const bool has_screen = input->has_screen;
    const struct run_plan *plan = &launch->plan;
    struct buffer title = {0};
    add_words(&title, input->settings->command);
    profile_next_run(profile);
    profile_add_process(profile, str_from(buffer_str(&title), 1));
    buffer_free(&title);
    if (plan->hint)
        profile_add_note(profile, NOTE_HINT, plan->hint);

    if (plan->hint && !has_screen)
        complain("%s", plan->hint);
    if (plan->statistics_copy && !has_screen)
        profile->echo = plan->shows_summary ? echo_all : echo_foreign;

    options.format = plan->format;
    options.may_be_empty = true;
    for (size_t i = 0; i < plan->files.count; i++) {
        const struct source_options fresh = {
            .waits = true, .only_fresh = true, .record = input->record};
        struct source *source = source_open(plan->files.items[i], fresh, error);
        if (!source)
            return fail(error, "%s: %s", plan->files.items[i], buffer_text(error));
        input_add_feed(input, feed_new(source, profile, FEED_TAIL, options));
    }

    struct child_setup setup = {.path = launch->path,
                                .arguments = plan->arguments.items,
                                .output = -1,
                                .errors = -1,
                                .detached = has_screen};
    if (has_screen)
        setup.output = setup.errors = add_pipe(input, FEED_OUTPUT, options, -1);
    if (plan->statistics_copy)
        setup.errors = add_statistics_pipe(input, options);
    launch->is_active = child_start(&launch->child, &setup, error) ||
                        fail(error, "%s: %s", input->name, buffer_text(error));
    if (setup.errors != setup.output)
        close_fd(&setup.errors);
    close_fd(&setup.output);
    launch->start_time = launch->next_measurement = clock_now();
    return launch->is_active;
}

static bool has_read_all(const struct input *input)
{
    const struct launch *launch = input->state;
    const bool is_patient = clock_now() - launch->end_time < last_output_seconds;
    for (size_t i = 0; i < input->feed_count; i++) {
        struct feed *feed = input->feeds[i];
        /* A file may have been written between the last look at it and the program's end. */
        feed_pump(feed, 0);
        if (feed->is_busy || (is_patient && !feed->is_over && source_descriptor(feed->source) >= 0))
            return false;
    }
    return true;
}

static void attend(struct input *input)
{
    struct launch *launch = input->state;
    struct profile *profile = input->profile;
    const double now = clock_now();
    if (launch->child.pid > 0 && now >= launch->next_measurement) {
        const double age = now - launch->start_time;
        const int64_t bytes = child_resident_bytes(&launch->child);
        if (bytes >= 0)
            profile_add_resident(profile, round(age * 1e3) / 1e3, bytes);
        /* Closely at first, so that a short run has samples too. */
        launch->next_measurement = now + CLAMP(age / 4, 0.01, 0.1);
    }
    if (child_reap(&launch->child, false))
        launch->end_time = now;
    if (!launch->is_active || launch->child.pid > 0 || !has_read_all(input))
        return;
    for (size_t i = 0; i < input->feed_count; i++)
        feed_finish(input->feeds[i]);
    launch->is_active = false;
    profile->revision++;
}

static double timeout(const struct input *input)
{
    const struct launch *launch = input->state;
    if (!launch->is_active)
        return INFINITY;
    return launch->child.pid > 0 ? MAX(launch->next_measurement - clock_now(), 0) : 0.01;
}

static void stop(struct input *input)
{
    struct launch *launch = input->state;
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals) && launch->child.pid > 0; i++) {
        child_signal(&launch->child, signals[i]);
        for (const double end = clock_now() + grace_seconds;
             !child_reap(&launch->child, false) && clock_now() < end;)
            sleep_seconds(0.01);
    }
    launch->end_time = clock_now();
}

static void describe(struct input *input, struct input_status *status)
{
    const struct launch *launch = input->state;
    const struct child *child = &launch->child;
    status->tab.is_program = true;
    status->tab.is_running = child->pid > 0;
    status->tab.is_live = status->is_active = launch->is_active;
    status->tab.state = launch->is_active ? label_printf("live")
                        : child->signal   ? label_printf("ended: signal %d, exit status %d",
                                                         child->signal, child->status)
                                          : label_printf("ended: exit status %d", child->status);
    status->running = child->pid;
    status->exit_status = child->status;
}

const struct producer launch_producer = {
    .list = list,
    .state_size = sizeof(struct launch),
    .runs_program = true,
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .attend = attend,
    .timeout = timeout,
    .stop = stop,
    .release = release,
};

#include "app/launch.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "app/settings.h"
#include "base/system.h"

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

int launch_prepare(struct launch *launch, char *const *command, struct buffer *error)
{
    *launch = (struct launch){.command = command};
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

static void add_feed(struct feeds *feeds, struct feed *feed)
{
    feeds->items[feeds->count++] = feed;
}

/* Returns the end that the program writes to. */
static int add_pipe(struct feeds *feeds, struct profile *profile, enum feed_mode mode,
                    struct reader_options options, int record)
{
    int ends[2];
    open_pipe(ends);
    add_feed(feeds, feed_new(source_from_pipe(ends[0], record), profile, mode, options));
    return ends[1];
}

/* The runtime writes no file for these, so heaptop does. Being unable to is no reason not to run.
 */
static int add_statistics_pipe(const struct launch *launch, struct feeds *feeds,
                               struct profile *profile, struct reader_options options, int record)
{
    int copy = record >= 0 ? -1
                           : open(launch->plan.statistics_copy,
                                  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0666);
    const int end = add_pipe(feeds, profile, FEED_TAIL, options, record >= 0 ? record : copy);
    close_fd(&copy);
    return end;
}

bool launch_start(struct launch *launch, struct profile *profile, struct feeds *feeds,
                  struct reader_options options, int record, bool has_screen, struct buffer *error)
{
    const struct run_plan *plan = &launch->plan;
    struct buffer title = {0};
    add_words(&title, launch->command);
    profile_next_run(profile);
    profile_add_process(profile, str_from(buffer_str(&title), 1));
    buffer_free(&title);
    if (plan->hint)
        profile_add_note(profile, NOTE_HINT, plan->hint);

    options.format = plan->format;
    options.may_be_empty = true;
    for (size_t i = 0; i < plan->files.count; i++) {
        const struct source_options fresh = {.waits = true, .only_fresh = true, .record = record};
        struct source *source = source_open(plan->files.items[i], fresh, error);
        if (!source)
            return fail(error, "%s: %s", plan->files.items[i], buffer_text(error));
        add_feed(feeds, feed_new(source, profile, FEED_TAIL, options));
    }

    struct child_setup setup = {.path = launch->path,
                                .arguments = plan->arguments.items,
                                .output = -1,
                                .errors = -1,
                                .detached = has_screen};
    if (has_screen)
        setup.output = setup.errors = add_pipe(feeds, profile, FEED_OUTPUT, options, -1);
    if (plan->statistics_copy)
        setup.errors = add_statistics_pipe(launch, feeds, profile, options, record);
    launch->is_active = child_start(&launch->child, &setup, error) ||
                        fail(error, "%s: %s", launch->command[0], buffer_text(error));
    if (setup.errors != setup.output)
        close_fd(&setup.errors);
    close_fd(&setup.output);
    launch->start_time = launch->next_measurement = clock_now();
    return launch->is_active;
}

static bool has_read_all(const struct launch *launch, const struct feeds *feeds)
{
    const bool is_patient = clock_now() - launch->end_time < last_output_seconds;
    for (size_t i = 0; i < feeds->count; i++) {
        struct feed *feed = feeds->items[i];
        /* A file may have been written between the last look at it and the program's end. */
        feed_pump(feed, 0);
        if (feed->is_busy || (is_patient && !feed->is_over && source_descriptor(feed->source) >= 0))
            return false;
    }
    return true;
}

void launch_attend(struct launch *launch, struct profile *profile, const struct feeds *feeds)
{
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
    if (!launch->is_active || launch->child.pid > 0 || !has_read_all(launch, feeds))
        return;
    for (size_t i = 0; i < feeds->count; i++)
        feed_finish(feeds->items[i]);
    launch->is_active = false;
    profile->revision++;
}

double launch_timeout(const struct launch *launch)
{
    if (!launch->is_active)
        return INFINITY;
    return launch->child.pid > 0 ? MAX(launch->next_measurement - clock_now(), 0) : 0.01;
}

void launch_stop(struct launch *launch)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    for (size_t i = 0; i < COUNT_OF(signals) && launch->child.pid > 0; i++) {
        child_signal(&launch->child, signals[i]);
        for (const double end = clock_now() + grace_seconds;
             !child_reap(&launch->child, false) && clock_now() < end;)
            sleep_seconds(0.01);
    }
    launch->end_time = clock_now();
}

void launch_free(struct launch *launch)
{
    run_plan_free(&launch->plan);
    free(launch->path);
}

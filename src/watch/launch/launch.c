#include "watch/launch/launch.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "input/tail.h"
#include "watch/launch/mode.h"
#include "watch/launch/redact.h"
#include "watch/pty.h"

/* In the order in which they are asked. The last accepts any program. */
static const struct launch_mode *const modes[] = {&malloc_mode, &compiler_mode, &build_mode,
                                                  &program_mode};

/* The time for a daemon to show that it is a GHC program, or for a child to close its pipes. */
static const double stray_seconds = 0.5;
/* The pipes close when the last process ends, unless one was passed out of the tree. */
static const double drain_seconds = 10;
/* For each of SIGINT and SIGTERM. It is what Kubernetes gives. */
static const double shutdown_seconds = 30;
/* After this long, --record no longer waits for a profile that the program might write. */
static const double record_seconds = 60;

static void release_mode(struct launch *launch)
{
    if (launch->mode)
        launch->mode->release(launch);
    free(launch->state);
}

void launch_release(struct launch *launch)
{
    release_mode(launch);
    if (launch->monitor)
        close_fd(&launch->typing);
    monitor_free(launch->monitor);
    child_free(&launch->child);
    run_plan_free(&launch->plan);
    buffer_free(&launch->abilities.linked_flags);
    free(launch->path);
    free(launch->interim_path);
    *launch = (struct launch){.path = NULL};
}

bool launch_reads(const struct launch *launch, const char *path)
{
    bool is_read = launch->path && same_path(launch->path, path);
    for (size_t i = 0; i < launch->plan.files.count; i++)
        is_read = is_read || same_path(launch->plan.files.items[i], path);
    return is_read;
}

bool launch_prepare(struct launch *launch, struct buffer *error)
{
    const char *program = launch->options.command[0];
    launch->path = child_find(program, error);
    if (!launch->path)
        return fail(error, "%s: %s", program, buffer_text(error));
    launch->is_build_tool =
        program_role(launch->path) == PROGRAM_BUILD_TOOL && !str_starts(str_of(program), "./");
    if (!launch->is_build_tool)
        launch->abilities = rts_inspect(launch->path);

    enum mode_answer answer = MODE_DECLINES;
    for (size_t i = 0; i < COUNT_OF(modes) && answer == MODE_DECLINES; i++) {
        release_mode(launch);
        launch->mode = modes[i];
        launch->state = xcalloc(1, modes[i]->state_size);
        answer = modes[i]->prepare(launch, error);
    }
    return answer == MODE_ACCEPTS;
}

static struct monitor *start_monitor(const struct launch *launch)
{
    const struct launch_options *options = &launch->options;
    const struct monitor_setup setup = {
        .root = launch->child.keeper,
        .is_build_tool = launch->is_build_tool,
        .takes_census = launch->takes_census,
        .expects_census =
            launch->takes_census && (launch->abilities.is_ghc || options->asks_for_census),
        .wishes = options->wishes,
        .wanted = options->process,
    };
    return monitor_new(setup, options->profile, path_base_name(options->command[0]));
}

static int copy_of(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* On a terminal of its own, a program flushes its lines and prompts as it would on the real one. */
static void connect_to_screen(struct launch *launch, struct child_setup *setup)
{
    int ends[2];
    const bool has_terminal = open_pty(ends, STDOUT_FILENO, false);
    if (!has_terminal)
        open_pipe(ends);
    const bool takes_typing = has_terminal && isatty(STDIN_FILENO);
    if (isatty(STDIN_FILENO))
        setup->input = takes_typing ? copy_of(ends[1]) : open("/dev/null", O_RDONLY | O_CLOEXEC);
    setup->output = ends[1];
    setup->errors = copy_of(ends[1]);
    set_nonblocking(ends[0]);
    launch->typing = takes_typing ? copy_of(ends[0]) : -1;
    feeds_add(launch->options.feeds,
              feed_new(source_from_descriptor(ends[0], -1), launch->options.profile, FEED_OUTPUT,
                       (struct reader_options){0}));
}

bool launch_start(struct launch *launch, int record, struct buffer *error)
{
    const struct launch_options *options = &launch->options;
    struct child_setup setup = {launch->path, options->command, -1, -1, -1, options->has_screen};
    launch->record = record;
    launch->typing = -1;
    profile_next_run(options->profile);
    if (options->has_screen)
        connect_to_screen(launch, &setup);
    launch->is_active = launch->mode->connect(launch, &setup, error) &&
                        (child_start(&launch->child, &setup, error) ||
                         fail(error, "%s: %s", options->command[0], buffer_text(error)));
    close_fd(&setup.input);
    close_fd(&setup.output);
    close_fd(&setup.errors);
    if (!launch->is_active) {
        close_fd(&launch->typing);
        return false;
    }
    if (launch->mode->started)
        launch->mode->started(launch);
    launch->monitor = start_monitor(launch);
    return true;
}

/* --record gets the program's own profile if there is one. The census is left on disk either way.
 */
static void choose_census_file(struct launch *launch)
{
    const struct monitor *monitor = launch->monitor;
    const bool takes_record = launch->record >= 0 && !launch->profile_has_record;
    const bool is_late = monitor->is_over || clock_now() - monitor->start_time > record_seconds;
    if (launch->has_census_file || !(monitor->lanes.has_looked || (takes_record && is_late)))
        return;
    launch->has_census_file = true;
    if (takes_record) {
        if (launch->mode->give_up_record)
            launch->mode->give_up_record(launch);
        recorder_keep_in(monitor->recorder, fcntl(launch->record, F_DUPFD_CLOEXEC, 0));
        return;
    }
    char *path = xformat("%s.census", monitor->lanes.first_name);
    move_aside(path);
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    recorder_keep_in(monitor->recorder, fd);
    if (fd >= 0 && monitor->lanes.role != PROGRAM_USERS)
        launch->interim_path = path;
    else
        free(path);
}

static void end_monitor(struct launch *launch, bool has_finished)
{
    const struct child *child = &launch->child;
    struct monitor *monitor = launch->monitor;
    const bool was_missed = !monitor->is_over && monitor->resident_peak == 0 &&
                            child->largest_resident == 0 && child->resident_bound > 0;
    if (was_missed)
        recorder_warn(monitor->recorder, "it ended before it was measured: rss is an upper bound");
    monitor_end(monitor, was_missed ? child->resident_bound : child->largest_resident,
                has_finished);
}

/* Under a build tool the first census may be the compiler's, but the file is the program's. */
static void rename_census(struct launch *launch)
{
    if (!launch->interim_path || launch->monitor->lanes.role != PROGRAM_USERS)
        return;
    char *path = xformat("%s.census", launch->monitor->lanes.first_name);
    move_aside(path);
    rename(launch->interim_path, path);
    free(path);
    free(launch->interim_path);
    launch->interim_path = NULL;
}

/* A script may leave a helper behind for good, so only a GHC process is worth waiting for. */
static bool is_running(const struct launch *launch)
{
    if (launch->child.pid > 0 || launch->child.keeper == 0)
        return launch->child.pid > 0;
    return launch->options.outlasts_program || monitor_ghc_count(launch->monitor) > 0 ||
           clock_now() - launch->end_time < stray_seconds;
}

static bool has_read_all(const struct launch *launch)
{
    const struct feeds *feeds = launch->options.feeds;
    const double waited = clock_now() - launch->end_time;
    const double usual = launch->child.keeper > 0 ? stray_seconds : drain_seconds;
    for (size_t i = 0; i < feeds->count; i++) {
        struct feed *feed = feeds->items[i];
        const bool is_patient =
            waited < (launch->mode->patience ? launch->mode->patience(launch, feed, usual) : usual);
        /* A file may have been written between the last look at it and the program's end. */
        feed_pump(feed, 0);
        if (feed->is_busy || (is_patient && !feed->is_over && source_descriptor(feed->source) >= 0))
            return false;
    }
    return true;
}

/* The program has put its own arguments into the profile that --record copies. */
static void redact_record(struct launch *launch)
{
    const struct run *run = profile_run(launch->options.profile);
    if (launch->record < 0 || !launch->profile_has_record || run->command.length == 0 ||
        str_equal(buffer_str(&run->command), buffer_str(&run->title)) ||
        launch->redacted_run == run->id)
        return;
    redact_command(launch->record, buffer_str(&run->command), buffer_str(&run->title));
    launch->redacted_run = run->id;
}

static void finish(struct launch *launch)
{
    if (launch->mode->attend)
        launch->mode->attend(launch, false);
    for (size_t i = 0; i < launch->options.feeds->count; i++)
        feed_finish(launch->options.feeds->items[i]);
    if (launch->mode->end)
        launch->mode->end(launch);
    if (launch->ending.has_killed)
        profile_add_note(launch->options.profile, NOTE_WARNING,
                         "it did not shut down when it was asked to, and was killed");
    launch->is_active = false;
    launch->options.profile->revision++;
}

void launch_attend(struct launch *launch)
{
    if (!launch->is_active)
        return;
    const struct launch_mode *mode = launch->mode;
    struct monitor *monitor = launch->monitor;
    child_update(&launch->child, 0);
    ending_attend(&launch->ending, &launch->child, false);
    const bool is_ending = ending_is_under_way(&launch->ending, &launch->child);
    if (launch->end_time == 0 && (launch->child.pid == 0 || launch->ending.has_killed) &&
        !is_ending)
        launch->end_time = clock_now();
    const bool has_scanned = monitor_attend(monitor);
    if (mode->attend)
        mode->attend(launch, has_scanned);
    rename_census(launch);
    if (!monitor->is_over && !is_running(launch)) {
        const struct child *child = &launch->child;
        if (child->status != 0)
            monitor_tell_fate(monitor, path_base_name(launch->path).at,
                              child->signal ? child->signal : W_EXITCODE(child->status, 0));
        end_monitor(launch, child->signal == 0);
        launch->end_time = launch->child.keeper > 0 ? launch->end_time : clock_now();
    }
    if (monitor->is_over && !is_ending && (!mode->collect || mode->collect(launch)) &&
        has_read_all(launch))
        finish(launch);
    if (!monitor->is_over || !launch->is_active)
        choose_census_file(launch);
    redact_record(launch);
}

void launch_add_waits(const struct launch *launch, struct waits *waits)
{
    if (!launch->is_active)
        return;
    waits_add(waits, child_descriptor(&launch->child));
    monitor_add_waits(launch->monitor, waits);
    if (launch->mode->is_busy && launch->mode->is_busy(launch))
        waits_limit(waits, 0);
    if (launch->monitor->is_over)
        waits_limit(waits, 0.01);
}

/* What the program does while it is being ended is no part of the run. */
void launch_stop(struct launch *launch, int signal)
{
    if (!launch->is_active)
        return;
    end_monitor(launch, false);
    child_update(&launch->child, 0);
    ending_begin(&launch->ending, &launch->child, signal, shutdown_seconds);
    launch->end_time = ending_is_under_way(&launch->ending, &launch->child) ? 0 : clock_now();
}

const char *launch_refuse_breakdown(struct launch *launch, char breakdown)
{
    if (launch->options.tracks_malloc)
        return "Under --malloc, a GHC heap is counted only from outside.";
    rts_probe(launch->path, &launch->abilities);
    return rts_refusal(&launch->abilities, launch->options.command, breakdown);
}

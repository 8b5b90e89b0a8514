#include "app/session.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <sys/select.h>
#include <unistd.h>

#include "app/baseline_file.h"
#include "app/signals.h"
#include "base/system.h"
#include "input/tail.h"

/* Of one turn of reading, so that keys stay prompt under a flood. */
static const double turn_seconds = 0.008;
/* A replay of something other than time, such as instructions, takes this long. */
static const double untimed_replay_seconds = 20;

/* By name as well, since neither may exist yet. */
static bool is_same_path(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if ((strcmp(a, "-") == 0 ? fstat(STDIN_FILENO, &first) : stat(a, &first)) == 0 &&
        stat(b, &second) == 0)
        return same_file(&first, &second) && !S_ISCHR(first.st_mode);
    struct str left = str_of(a);
    struct str right = str_of(b);
    str_take(&left, "./");
    str_take(&right, "./");
    return str_equal(left, right) && !str_is(left, "-");
}

bool session_reads(const struct session *session, const char *path)
{
    const struct settings *settings = session->settings;
    const struct words *lists[] = {&settings->inputs, &session->launch.plan.files};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t j = 0; j < lists[i]->count; j++) {
            if (is_same_path(lists[i]->items[j], path))
                return true;
        }
    }
    const char *others[] = {settings->baseline, settings->check, settings->config,
                            session->launch.path};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (others[i] && is_same_path(others[i], path))
            return true;
    }
    return false;
}

static int check_destinations(const struct session *session, struct buffer *error)
{
    const struct settings *settings = session->settings;
    for (size_t i = 0; i <= settings->output_count; i++) {
        const char *path =
            i < settings->output_count ? settings->outputs[i].path : settings->record;
        bool is_repeated = false;
        for (size_t j = 0; path && j < i; j++)
            is_repeated = is_repeated || (settings->outputs[j].path &&
                                          is_same_path(settings->outputs[j].path, path));
        if (path && (is_repeated || session_reads(session, path))) {
            fail(error,
                 is_repeated ? "%s: it is named for two outputs"
                             : "%s: it is also an input, which writing would destroy",
                 path);
            return STATUS_USAGE;
        }
        if (!outfile_check(path, error))
            return STATUS_FAILED;
    }
    return STATUS_DONE;
}

static bool open_record(struct session *session, struct buffer *error)
{
    const char *path = session->settings->record;
    struct stat status;
    if (!path)
        return true;
    if (stat(path, &status) == 0 && S_ISFIFO(status.st_mode))
        return fail(error, "%s: cannot record into a pipe, which could stall the program", path);
    session->record = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return session->record >= 0 || fail(error, "%s: cannot write: %s", path, strerror(errno));
}

static bool load_baseline(struct session *session, struct profile_options options,
                          struct buffer *error)
{
    const char *path = session->settings->baseline;
    struct baseline *baseline = &session->baseline;
    if (path &&
        !baseline_load(baseline, path, options, settings_reader_options(session->settings), error))
        return fail(error, "the baseline %s: %s", path, buffer_text(error));
    return !baseline->run || session_report_run(session, path, baseline->run) == STATUS_DONE ||
           fail(error, "%s cannot serve as the baseline", path);
}

static bool start_program(struct session *session, struct buffer *error)
{
    struct input *input = &session->inputs[0];
    return launch_start(&session->launch, input->profile, &input->feeds,
                        settings_reader_options(session->settings), session->record,
                        session->has_screen, error);
}

static bool open_input(struct session *session, struct input *input, const char *path,
                       struct buffer *error)
{
    const struct settings *settings = session->settings;
    struct stat status;
    for (size_t i = 0; &session->inputs[i] < input; i++) {
        if (is_same_path(settings->inputs.items[i], path) && stat(path, &status) == 0 &&
            S_ISFIFO(status.st_mode))
            return fail(error, "%s: a FIFO can be read only once", path);
    }
    const struct source_options options = {
        .waits = settings->follows, .makes_fifo = settings->makes_fifo, .record = session->record};
    struct source *source = source_open(path, options, error);
    const bool is_missing =
        !source && !settings->makes_fifo && stat(path, &status) != 0 && errno == ENOENT;
    if (!source)
        return fail(error, "%s: %s%s", input->name, buffer_text(error),
                    is_missing ? " (--follow waits for it, --mkfifo creates it)" : "");
    const enum feed_mode mode = session->has_screen ? FEED_WATCH
                                : settings->follows ? FEED_TAIL
                                                    : FEED_ONCE;
    input->feeds.items[input->feeds.count++] =
        feed_new(source, input->profile, mode, settings_reader_options(settings));
    return true;
}

/* A stream has no end, so its journal needs one; a file's is smaller than the file. */
static struct profile *new_profile(const struct session *session, const char *path,
                                   struct profile_options options)
{
    struct stat status;
    if (session->has_screen &&
        (session->settings->command || stat(path, &status) != 0 || !S_ISREG(status.st_mode)))
        options.journal_budget = MAX_STREAM_JOURNAL_BYTES;
    return profile_new(&options);
}

static bool open_inputs(struct session *session, struct profile_options options,
                        struct buffer *error)
{
    const struct settings *settings = session->settings;
    const size_t count = settings->command ? 1 : settings->inputs.count;
    session->inputs = xcalloc(count, sizeof *session->inputs);
    for (size_t i = 0; i < count; i++) {
        struct input *input = &session->inputs[session->input_count++];
        const char *path = settings->command ? settings->command[0] : settings->inputs.items[i];
        input->name = xstrdup(strcmp(path, "-") == 0 ? "standard input" : path);
        input->profile = new_profile(session, path, options);
        if (!settings->command && !open_input(session, input, path, error))
            return false;
    }
    return !settings->command || start_program(session, error);
}

/* An old recording is emptied only when there is something to replace it with. */
static bool may_start_recording(const struct session *session)
{
    const struct settings *settings = session->settings;
    return settings->command || settings->follows || settings->makes_fifo ||
           strcmp(settings->inputs.items[0], "-") == 0 ||
           access(settings->inputs.items[0], R_OK) == 0;
}

int session_open(struct session *session, struct settings *settings, bool has_screen,
                 struct profile_options options)
{
    struct buffer error = {0};
    *session = (struct session){.settings = settings, .has_screen = has_screen, .record = -1};
    options.grouping.rules = settings->groups;
    options.grouping.rule_count = settings->group_count;
    options.pins = &settings->view.pins;

    int status = settings->command ? launch_prepare(&session->launch, settings->command, &error)
                                   : STATUS_DONE;
    if (status == STATUS_DONE)
        status = check_destinations(session, &error);
    if (status == STATUS_DONE &&
        !(load_baseline(session, options, &error) &&
          (!may_start_recording(session) || open_record(session, &error)) &&
          open_inputs(session, options, &error)))
        status = STATUS_FAILED;
    if (status != STATUS_DONE)
        complain("%s", buffer_text(&error));
    buffer_free(&error);
    return status;
}

static void close_feeds(struct feeds *feeds, bool cut_off)
{
    while (feeds->count > 0)
        feed_free(feeds->items[--feeds->count], cut_off);
}

void session_close(struct session *session, bool cut_off)
{
    for (size_t i = 0; i < session->input_count; i++) {
        close_feeds(&session->inputs[i].feeds, cut_off);
        profile_free(session->inputs[i].profile);
        free(session->inputs[i].name);
    }
    free(session->inputs);
    launch_free(&session->launch);
    baseline_free(&session->baseline);
    close_fd(&session->record);
}

bool session_rerun(struct session *session, struct buffer *error)
{
    struct input *input = &session->inputs[0];
    launch_stop(&session->launch);
    while (session->launch.is_active) {
        session_wait(session, -1, INFINITY);
        session_pump(session);
    }
    close_feeds(&input->feeds, false);
    struct run *before = profile_run(input->profile);
    baseline_set_run(&session->baseline, before,
                     label_printf("run %ju", (uintmax_t)before->number).text);

    profile_add_output(input->profile,
                       str_of(label_printf("--- run %ju ---", (uintmax_t)before->number + 1).text),
                       false);

    /* It has probably been built again, perhaps with other flags. */
    launch_free(&session->launch);
    return launch_prepare(&session->launch, session->settings->command, error) == STATUS_DONE &&
           start_program(session, error);
}

static void watch(fd_set *set, int fd, int *highest)
{
    if (fd >= 0 && fd < FD_SETSIZE) {
        FD_SET(fd, set);
        *highest = MAX(*highest, fd);
    }
}

/* select, since macOS cannot poll a terminal. */
bool session_wait(const struct session *session, int keyboard, double timeout)
{
    fd_set readable;
    int highest = -1;
    FD_ZERO(&readable);
    watch(&readable, signals_descriptor(), &highest);
    watch(&readable, keyboard, &highest);
    timeout = MIN(timeout, launch_timeout(&session->launch));
    for (size_t i = 0; i < session->input_count; i++) {
        for (size_t j = 0; j < session->inputs[i].feeds.count; j++) {
            const struct feed *feed = session->inputs[i].feeds.items[j];
            watch(&readable, feed->is_over ? -1 : source_descriptor(feed->source), &highest);
            timeout = MIN(timeout, feed_timeout(feed));
        }
    }

    timeout = CLAMP(timeout, 0, 3600);
    struct timeval limit = {(time_t)timeout, (suseconds_t)(fmod(timeout, 1) * 1e6)};
    if (select(highest + 1, &readable, NULL, NULL, &limit) <= 0)
        return false;
    char wakes[64];
    while (FD_ISSET(signals_descriptor(), &readable) &&
           read(signals_descriptor(), wakes, sizeof wakes) > 0)
        continue;
    return keyboard >= 0 && FD_ISSET(keyboard, &readable);
}

void session_pump(struct session *session)
{
    for (size_t i = 0; i < session->input_count; i++) {
        const struct feeds *feeds = &session->inputs[i].feeds;
        for (size_t j = 0; j < feeds->count; j++)
            feed_pump(feeds->items[j], clock_now() + turn_seconds / (double)session->input_count);
    }
    if (session->settings->command)
        launch_attend(&session->launch, session->inputs[0].profile, &session->inputs[0].feeds);
}

bool session_is_over(const struct session *session)
{
    for (size_t i = 0; i < session->input_count; i++) {
        for (size_t j = 0; j < session->inputs[i].feeds.count; j++) {
            if (!session->inputs[i].feeds.items[j]->is_over)
                return false;
        }
    }
    return !session->launch.is_active;
}

static struct time_range column_extent(const struct run *run, size_t column)
{
    const struct series *series = run->columns[column]->series;
    if (series)
        return (struct time_range){series->start, series->end};
    return (struct time_range){
        0, calls_have_clock(run->calls) ? (double)run->calls->end / NANOSECONDS_PER_SECOND : 0};
}

double input_horizon(const struct session *session, struct input *input)
{
    const struct run *run = profile_run(input->profile);
    const size_t column = run_default_column(run);
    if (session->settings->replay_speed == 0 || column == NO_COLUMN ||
        !run_column_has_data(run, column))
        return INFINITY;
    const struct time_range extent = column_extent(run, column);
    if (input->replay_start == 0)
        input->replay_start = clock_now();
    const double pace = run->spec.time_unit == UNIT_SECONDS
                            ? 1
                            : (extent.to - extent.from) / untimed_replay_seconds;
    const double horizon =
        extent.from + (clock_now() - input->replay_start) * pace * session->settings->replay_speed;
    return horizon < extent.to ? horizon : INFINITY;
}

int session_report_run(const struct session *session, const char *name, const struct run *run)
{
    const struct format *format = run->spec.format ? format_named(str_of(run->spec.format)) : NULL;
    const bool is_strict = session->settings->is_strict;
    const bool expects_others = !format || format->mixes_output;
    for (size_t i = 0; i < run->note_count; i++) {
        const struct note *note = &run->notes[i];
        struct buffer text = {0};
        if (note->kind == NOTE_SKIPPED && !(session->settings->command && expects_others))
            run_describe_skipped(run, &text);
        else if (note->kind != NOTE_SKIPPED && note->kind != NOTE_HINT)
            buffer_set(&text, str_of(note->text));
        const bool is_error =
            note->kind == NOTE_FAILURE || (is_strict && note->kind == NOTE_DAMAGE);
        if (text.length > 0)
            complain("%s: %s%s", name, is_error ? "" : "warning: ", buffer_text(&text));
        buffer_free(&text);
    }
    const bool is_flawed = run->is_damaged || (run->skipped > 0 && !expects_others);
    return run->has_failed || (is_strict && is_flawed) ? STATUS_FAILED : STATUS_DONE;
}

int session_report(const struct session *session, const struct input *input)
{
    int status = session_report_run(session, input->name, profile_run(input->profile));
    for (size_t i = 0; i < input->feeds.count; i++)
        status =
            input->feeds.items[i]->record_failed && session->record >= 0 ? STATUS_FAILED : status;
    return status;
}

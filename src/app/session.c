#include "app/session.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "app/baseline_file.h"
#include "app/report.h"
#include "app/signals.h"
#include "base/system.h"
#include "input/tail.h"

static const struct producer *const producers[] = {&pid_producer, &launch_producer, &build_producer,
                                                   &stream_producer};

static const double longest_wait = 3600;
static const double slow_seconds = 5;

bool session_reads(const struct session *session, const char *path)
{
    const struct settings *settings = session->settings;
    const char *others[] = {settings->baseline, settings->check, settings->config};
    bool is_read = false;
    for (size_t i = 0; i < session->input_count; i++)
        is_read = is_read || session->inputs[i].producer->reads(&session->inputs[i], path);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        is_read = is_read || (others[i] && same_path(others[i], path));
    return is_read || baseline_directory_holds(settings, path);
}

static int check_destinations(const struct session *session, struct buffer *error)
{
    const struct settings *settings = session->settings;
    for (size_t i = 0; i <= settings->output_count; i++) {
        const char *path =
            i < settings->output_count ? settings->outputs[i].path : settings->record;
        bool is_repeated = false;
        for (size_t j = 0; path && j < i; j++)
            is_repeated = is_repeated ||
                          (settings->outputs[j].path && same_path(settings->outputs[j].path, path));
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
    if (path && !baseline_load(baseline, session->settings, options, error))
        return fail(error, "the baseline %s: %s", path, buffer_text(error));
    return !baseline->run || report_run(&session->inputs[0], path, baseline->run) == STATUS_DONE ||
           fail(error, "%s cannot serve as the baseline", path);
}

/* The inputs are all of the first kind that the settings ask for, but any file may be a core. */
static void add_inputs(struct session *session, bool has_screen, struct profile_options options)
{
    const struct producer *producer;
    size_t kind = 0;
    do {
        producer = producers[kind++];
        producer->list(session->settings, &session->operands);
    } while (kind < COUNT_OF(producers) && session->operands.count == 0);
    /* The screen may follow a stream for ever, so its journal needs a limit. */
    if (has_screen)
        options.journal_budget = MAX_STREAM_JOURNAL_BYTES;
    session->input_count = session->operands.count;
    session->inputs = xcalloc(session->input_count, sizeof *session->inputs);
    for (size_t i = 0; i < session->input_count; i++) {
        const char *operand = session->operands.items[i];
        const bool is_core =
            producer == &stream_producer && settings_mean_core(session->settings, operand);
        const struct producer *own = is_core ? &core_producer : producer;
        session->inputs[i] = (struct input){
            .producer = own,
            .state = xcalloc(1, own->state_size),
            .settings = session->settings,
            .baseline = &session->baseline,
            .operand = operand,
            .name = xstrdup(strcmp(operand, "-") == 0 ? "standard input" : operand),
            .has_screen = has_screen,
            .profile = profile_new(&options),
        };
    }
}

static void start_limits(struct session *session)
{
    const double duration = session->settings->duration;
    session->deadline = duration > 0 ? clock_now() + duration : INFINITY;
    session->load = (struct load){0};
    session->was_stopped = session->has_reached_limit = session->has_ended_program = false;
}

static bool start_next_input(struct session *session, struct buffer *error)
{
    struct input *input = &session->inputs[session->open_end];
    input->record = session->record;
    const bool has_started = input->producer->start(input, error);
    session->open_end += has_started;
    return has_started;
}

bool session_can_take_turns(const struct session *session)
{
    const struct settings *settings = session->settings;
    return !session->inputs[session->first_open].has_screen && !settings->follows &&
           settings->duration == 0 && !settings->load && settings->replay_speed == 0;
}

/* Files that are read once can wait for their turn, so that any number of them costs as one. */
static size_t count_urgent_inputs(const struct session *session)
{
    size_t count = session->input_count;
    if (!session_can_take_turns(session))
        return count;
    struct stat status;
    while (count > 1 && strcmp(session->inputs[count - 1].operand, "-") != 0 &&
           stat(session->inputs[count - 1].operand, &status) == 0 && S_ISREG(status.st_mode))
        count--;
    return count;
}

static void allow_all_descriptors(void)
{
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static bool start_inputs(struct session *session, struct buffer *error)
{
    const size_t count = count_urgent_inputs(session);
    /* A program is always the only input, and so inherits the limit unchanged. */
    if (count > 1 || session->inputs[0].producer == &core_producer)
        allow_all_descriptors();
    start_limits(session);
    for (session->open_end = 0; session->open_end < count;) {
        if (!start_next_input(session, error))
            return false;
    }
    return true;
}

int session_open(struct session *session, struct settings *settings, bool has_screen,
                 struct profile_options options)
{
    struct buffer error = {0};
    *session = (struct session){.settings = settings, .record = -1};
    options.grouping.rules = settings->groups;
    options.grouping.rule_count = settings->group_count;
    options.pins = &settings->view.pins;
    add_inputs(session, has_screen, options);

    int status = load_baseline(session, options, &error) ? STATUS_DONE : STATUS_FAILED;
    for (size_t i = 0; i < session->input_count && status == STATUS_DONE; i++)
        status = session->inputs[i].producer->prepare(&session->inputs[i], &error);
    if (status == STATUS_DONE)
        status = check_destinations(session, &error);
    if (status == STATUS_DONE && !(open_record(session, &error) && start_inputs(session, &error)))
        status = STATUS_FAILED;
    if (status != STATUS_DONE)
        complain("%s", buffer_text(&error));
    buffer_free(&error);
    return status;
}

static void close_feeds(struct input *input, bool cut_off)
{
    while (input->feeds.count > 0)
        feed_free(input->feeds.items[--input->feeds.count], cut_off);
}

static void close_input(struct input *input, bool cut_off)
{
    /* What was refused from its start is not drained: it may have no end. */
    const bool is_refused =
        input->feeds.count > 0 && input_describe(input).is_hopeless && !input->producer->is_process;
    if (input->producer->release)
        input->producer->release(input);
    close_feeds(input, cut_off || is_refused);
    profile_free(input->profile);
    free(input->feeds.items);
    free(input->state);
    free(input->name);
}

bool session_close_first(struct session *session, struct buffer *error)
{
    close_input(&session->inputs[session->first_open++], false);
    session->inputs[session->first_open].is_paused = false;
    return session->first_open < session->open_end || start_next_input(session, error);
}

void session_close(struct session *session, bool cut_off)
{
    load_stop(&session->load);
    for (size_t i = session->first_open; i < session->input_count; i++)
        close_input(&session->inputs[i], cut_off);
    free(session->inputs);
    words_free(&session->operands);
    baseline_free(&session->baseline);
    close_fd(&session->record);
}

void session_expect_cut(struct session *session)
{
    for (size_t i = session->first_open; i < session->open_end; i++) {
        struct input *input = &session->inputs[i];
        input->was_stopped_as_asked =
            input->was_stopped_as_asked || input_describe(input).is_active;
    }
}

void session_stop(struct session *session)
{
    session->has_ended_program = input_describe(&session->inputs[session->first_open]).running > 0;
    session->was_stopped = true;
    session->stop_time = clock_now();
    for (size_t i = session->first_open; i < session->open_end; i++) {
        struct input *input = &session->inputs[i];
        if (input_describe(input).tab.is_live)
            profile_run(input->profile)->was_stopped = true;
        input->producer->stop(input);
    }
    load_stop(&session->load);
}

void session_tell_of_wait(struct session *session)
{
    struct input *input = &session->inputs[session->first_open];
    if (session->stop_time == 0 || clock_now() - session->stop_time < slow_seconds ||
        !input_describe(input).is_shutting_down)
        return;
    complain("waiting for %s to shut down; Ctrl-C hurries it", input->name);
    session->stop_time = 0;
}

static void await_end(struct session *session, bool may_tell)
{
    struct input *input = &session->inputs[session->first_open];
    while (!session_is_over(session)) {
        session_wait(session, -1, INFINITY);
        if (signals_take(SIGINT) && input->producer->pass_on)
            input->producer->pass_on(input, SIGINT);
        session_pump(session);
        if (may_tell)
            session_tell_of_wait(session);
    }
}

void session_await_end(struct session *session)
{
    await_end(session, true);
}

bool session_rerun(struct session *session, bool compares, struct buffer *error)
{
    struct input *input = &session->inputs[0];
    session_stop(session);
    await_end(session, false);
    /* An edit that does not compile must not cost the run to compare with. */
    const bool keeps_baseline = compares && input_describe(input).tab.is_failed_build;
    input->producer->release(input);
    close_feeds(input, false);
    input->was_stopped_as_asked = false;
    struct run *before = profile_run(input->profile);
    if (compares && !keeps_baseline)
        baseline_set_run(&session->baseline, before,
                         label_printf("run %ju", (uintmax_t)before->number).text);
    else if (!compares)
        baseline_free(&session->baseline);

    profile_add_output(input->profile,
                       str_of(label_printf("--- run %ju ---", (uintmax_t)before->number + 1).text));

    /* It has probably been built again, perhaps with other flags. */
    return input->producer->prepare(input, error) == STATUS_DONE && start_inputs(session, error);
}

static void add_input_waits(struct waits *waits, const struct input *input)
{
    if (input->producer->add_waits)
        input->producer->add_waits(input, waits);
    for (size_t i = 0; i < input->feeds.count && !input->is_paused; i++) {
        if (!input->feeds.items[i]->is_over)
            waits_add(waits, source_descriptor(input->feeds.items[i]->source));
        waits_limit(waits, feed_timeout(input->feeds.items[i]));
    }
}

bool session_wait(const struct session *session, int keyboard, double timeout)
{
    enum { SIGNALS, KEYBOARD };
    struct waits waits = {MIN(timeout, longest_wait)};
    waits_add(&waits, signals_descriptor());
    waits_add(&waits, keyboard);
    for (size_t i = session->first_open; i < session->open_end; i++)
        add_input_waits(&waits, &session->inputs[i]);
    load_add_waits(&session->load, &waits);
    if (!session->has_reached_limit)
        waits_limit(&waits, session->deadline - clock_now());
    poll(waits.items, (nfds_t)waits.count, (int)ceil(1000 * MAX(waits.timeout, 0)));

    char wakes[64];
    while (waits.items[SIGNALS].revents && read(signals_descriptor(), wakes, sizeof wakes) > 0)
        continue;
    const bool has_keys = waits.items[KEYBOARD].revents != 0;
    free(waits.items);
    return has_keys;
}

static void attend_to_limits(struct session *session)
{
    const char *load = session->settings->load;
    if (session->has_reached_limit || session->was_stopped)
        return;
    session->has_reached_limit =
        (load && load_attend(&session->load, load, &session->inputs[session->first_open])) ||
        clock_now() >= session->deadline;
    if (!session->has_reached_limit)
        return;
    session_expect_cut(session);
    session_stop(session);
}

void session_pump(struct session *session)
{
    for (size_t i = session->first_open; i < session->open_end; i++) {
        struct input *input = &session->inputs[i];
        for (size_t j = 0; j < input->feeds.count && !input->is_paused; j++)
            feed_pump(input->feeds.items[j],
                      clock_now() +
                          TURN_SECONDS / (double)(session->open_end - session->first_open));
        if (input->producer->attend)
            input->producer->attend(input);
    }
    attend_to_limits(session);
}

bool session_is_over(struct session *session)
{
    for (size_t i = session->first_open; i < session->open_end; i++) {
        if (input_describe(&session->inputs[i]).is_active)
            return false;
    }
    return !session->settings->load || session->was_stopped;
}

#include "app/batch.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

#include "app/report.h"
#include "app/session.h"
#include "app/signals.h"
#include "app/writing.h"
#include "base/progress.h"
#include "base/system.h"

/* After Ctrl-C, what a program has left running gets this long to write the end of its profile. */
static const double interrupted_seconds = 1;

/* So that there are outputs, and a budget that is exceeded from the start is told of, soon. */
static const double first_round_seconds = 5;

/* Past this many, a later input waits for its turn in the relay's spool. */
enum { MOST_HELD_RUNS = 100 };

struct earlier_run {
    size_t input;
    struct run *run; /* held */
};

struct batch {
    struct session session;
    struct settings *settings;
    struct writing writing;
    struct earlier_run *earlier_runs; /* of later inputs, kept until their turn */
    size_t earlier_count;
    size_t earlier_capacity;
    struct alerts alerts;
    double next_round;   /* of --every, or infinity */
    double deadline;     /* at which reading stops after SIGINT; infinity until then */
    bool is_interrupted; /* by SIGINT, so reading stops when the program has ended */
    int signal;          /* that cut the run short, or zero */
};

/* Runs are written in the order of their inputs, so only the first open one's go out at once. */
static void run_ended(void *context, struct run *run)
{
    struct batch *batch = context;
    struct session *session = &batch->session;
    for (size_t i = session->first_open; i < session->open_end; i++) {
        struct input *input = &session->inputs[i];
        if (profile_run(input->profile) != run)
            continue;
        char *name = name_of_run(input, run, false);
        writing_raise_status(&batch->writing, report_run(input, name, run));
        free(name);
        if (i == session->first_open) {
            writing_add_run(&batch->writing, run, input, false);
        } else {
            RESERVE(batch->earlier_runs, batch->earlier_capacity, batch->earlier_count + 1);
            batch->earlier_runs[batch->earlier_count++] = (struct earlier_run){i, run_hold(run)};
            input->is_paused =
                batch->earlier_count >= MOST_HELD_RUNS && session_can_take_turns(session);
        }
    }
}

static struct input *present_input(struct batch *batch)
{
    return &batch->session.inputs[batch->session.first_open];
}

static void write_present_input(struct batch *batch)
{
    struct input *input = present_input(batch);
    writing_raise_status(&batch->writing, report_input(input));
    writing_add_run(&batch->writing, profile_run(input->profile), input, true);
}

/* False if it cannot be read. */
static bool turn_to_next_input(struct batch *batch)
{
    struct session *session = &batch->session;
    struct buffer error = {0};
    if (!session_close_first(session, &error)) {
        complain("%s", buffer_text(&error));
        buffer_free(&error);
        writing_raise_status(&batch->writing, STATUS_FAILED);
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < batch->earlier_count; i++) {
        const struct earlier_run earlier = batch->earlier_runs[i];
        if (earlier.input == session->first_open) {
            writing_add_run(&batch->writing, earlier.run, present_input(batch), false);
            run_release(earlier.run);
        } else {
            batch->earlier_runs[kept++] = earlier;
        }
    }
    batch->earlier_count = kept;
    return true;
}

static bool needs_journal(const struct settings *settings)
{
    const struct view *view = &settings->view;
    bool needs = settings->check || clock_range_is_set(&view->clock_range) ||
                 settings->replay_speed > 0 || view->window > 0 || !isinf(view->range.from) ||
                 !isinf(view->range.to) || view->group != GROUP_NONE || view->kind == VIEW_GRAPH ||
                 view->kind == VIEW_FLAME;
    for (size_t i = 0; i < settings->output_count; i++)
        needs = needs || settings->outputs[i].kind->needs_journal;
    return needs;
}

static void show_progress(struct input *input)
{
    const struct label progress = input_describe(input).progress;
    if (*progress.text)
        progress_show("reading", input->name, progress.text);
}

static const int ending_signals[] = {SIGTERM, SIGHUP};

static void note_signal(struct batch *batch, int signal)
{
    batch->signal = signal;
    /* A signal is the usual end of --follow. */
    if (batch->settings->follows)
        session_expect_cut(&batch->session);
    else
        batch->writing.check.signal = signal;
}

static void pass_on(struct batch *batch, int signal)
{
    struct input *input = present_input(batch);
    if (input->producer->pass_on)
        input->producer->pass_on(input, signal);
}

static void take_signals(struct batch *batch)
{
    struct session *session = &batch->session;
    struct input *input = present_input(batch);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (!signals_take(ending_signals[i]))
            continue;
        if (session->was_stopped) {
            pass_on(batch, ending_signals[i]);
            continue;
        }
        note_signal(batch, ending_signals[i]);
        input->ending_signal = ending_signals[i];
        session_stop(session);
    }
    const bool is_again = batch->is_interrupted;
    const bool has_come = signals_take(SIGINT);
    if (has_come) {
        if (!batch->signal && !session->was_stopped)
            note_signal(batch, SIGINT);
        batch->is_interrupted = true;
        pass_on(batch, SIGINT);
    }
    /* A launched program is waited for, as a shell would wait for it. */
    const struct input_status status = input_describe(input);
    if (!batch->is_interrupted || status.is_shutting_down || (status.running && !status.has_exited))
        return;
    const bool lingers = input->producer->pass_on && !(has_come && is_again);
    batch->deadline = MIN(batch->deadline, clock_now() + (lingers ? interrupted_seconds : 0.05));
}

/* However long a round takes, the watching gets as much time. */
static void attend_to_rounds(struct batch *batch)
{
    const double start = clock_now();
    if (start >= batch->next_round && !batch->session.was_stopped) {
        writing_round(&batch->writing, present_input(batch));
        batch->next_round = MAX(start + batch->settings->every, 2 * clock_now() - start);
    }
    hooks_attend(&batch->alerts.hooks);
}

static double longest_wait(const struct batch *batch, bool is_replaying)
{
    return !isinf(batch->deadline) || is_replaying ? 0.01
           : batch->alerts.hooks.count > 0         ? 0.1
           : batch->session.was_stopped            ? INFINITY
                                                   : batch->next_round - clock_now();
}

/* The other open inputs are read meanwhile. */
static void read_present_input(struct batch *batch)
{
    struct session *session = &batch->session;
    struct input *input = present_input(batch);
    while (clock_now() < batch->deadline) {
        const struct input_status status = input_describe(input);
        const bool is_replaying = !isinf(status.tab.horizon);
        if (!status.is_active && !is_replaying && (!batch->settings->load || session->was_stopped))
            break;
        session_wait(session, -1, longest_wait(batch, is_replaying));
        /* First, since a signal to the whole group may have ended the program too. */
        take_signals(batch);
        session_pump(session);
        session_tell_of_wait(session);
        attend_to_rounds(batch);
        show_progress(input);
    }
    if (!input->producer->is_process && input_describe(input).is_active)
        input->producer->stop(input);
    for (size_t i = 0; i < input->feeds.count; i++)
        feed_finish(input->feeds.items[i]);
}

/* Reads all inputs and writes all but the last. False if that one is not reached. */
static bool read_all(struct batch *batch)
{
    struct session *session = &batch->session;
    for (read_present_input(batch); session->first_open + 1 < session->input_count;
         read_present_input(batch)) {
        write_present_input(batch);
        if (batch->signal && session->first_open + 1 == session->open_end) {
            complain("interrupted before %s", session->inputs[session->open_end].name);
            writing_raise_status(&batch->writing, STATUS_FAILED);
            return false;
        }
        if (!turn_to_next_input(batch))
            return false;
    }
    return true;
}

/* What has no end of its own is ended by these signals, and its outputs are still written. */
static void catch_signals(const struct settings *settings)
{
    const bool is_endless = settings->command || settings->pid || settings->follows;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (is_endless && !signals_ignores(ending_signals[i]))
            signals_catch(ending_signals[i]);
        else
            signals_die_of(ending_signals[i]);
    }
    signals_catch(SIGCHLD);
    signals_catch(SIGINT);
}

/* The program's exit status, unless heaptop ended it. */
static int report_program(struct batch *batch)
{
    struct session *session = &batch->session;
    const struct input_status end = input_describe(present_input(batch));
    const int status = session->has_ended_program && batch->signal != SIGINT ? 0 : end.exit_status;
    if (end.running)
        complain("%s is still running, as process %jd", end.tab.name, (intmax_t)end.running);
    else if (status != 0 && !(batch->signal == SIGINT && end.signal == SIGINT))
        complain("%s ended with exit status %d", end.tab.name, status);
    if (batch->settings->load && !batch->signal)
        writing_raise_status(&batch->writing, load_report(&session->load));
    return status;
}

int batch_run(struct settings *settings, int colours)
{
    struct batch batch = {
        .settings = settings,
        .writing = {settings,
                    &batch.session,
                    colours,
                    xcalloc(settings->output_count, sizeof(struct outfile *)),
                    {settings, settings->every > 0 ? &batch.alerts : NULL}},
        .alerts = {settings, {settings->on_finding}},
        .next_round = settings->every > 0 ? clock_now() + MIN(settings->every, first_round_seconds)
                                          : INFINITY,
        .deadline = INFINITY,
    };
    const struct profile_options options = {
        .journal_budget = needs_journal(settings) ? UINT64_MAX : 0,
        .context = &batch,
        .run_ended = run_ended,
    };
    progress_enable();
    catch_signals(settings);
    batch.writing.status = session_open(&batch.session, settings, false, options);
    int program_status = 0;
    /* A shell ends its loop only if its child died of the SIGINT. */
    bool shares_signal = false;
    if (batch.writing.status == STATUS_DONE) {
        const bool has_last = read_all(&batch);
        program_status = has_last ? report_program(&batch) : 0;
        shares_signal = batch.signal != SIGINT ||
                        (has_last && input_describe(present_input(&batch)).signal == SIGINT);
        signals_die_of(SIGINT);
        for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
            signals_die_of(ending_signals[i]);
        if (has_last)
            write_present_input(&batch);
        writing_close(&batch.writing);
        /* A column or an output that lacks its profile is the compiler's failure. */
        if (has_last && batch.writing.status == STATUS_USAGE &&
            input_describe(present_input(&batch)).tab.is_failed_build)
            batch.writing.status = STATUS_DONE;
        if (settings->check)
            batch.writing.status = check_conclude(&batch.writing.check, batch.writing.status);
    }
    progress_clear();
    alerts_free(&batch.alerts);

    for (size_t i = 0; i < batch.earlier_count; i++)
        run_release(batch.earlier_runs[i].run);
    session_close(&batch.session, false);
    free(batch.earlier_runs);
    free(batch.writing.files);
    if (batch.signal && shares_signal && !settings->check && batch.writing.status == STATUS_DONE)
        signals_pass_on(batch.signal);
    return batch.writing.status != STATUS_DONE ? batch.writing.status : program_status;
}

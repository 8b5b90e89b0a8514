#include "app/batch.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/report.h"
#include "app/session.h"
#include "app/signals.h"
#include "base/progress.h"
#include "base/system.h"
#include "query/caption.h"

/* Ctrl-C reaches the program too, which then writes the end of its profile. */
static const double interrupted_seconds = 1;

struct earlier_run {
    size_t input;
    struct run *run; /* held */
};

struct batch {
    struct session session;
    struct settings *settings;
    int colours;
    struct outfile **files;           /* by output; NULL until first written */
    struct earlier_run *earlier_runs; /* of any input but the first, kept until their turn */
    size_t earlier_count;
    size_t earlier_capacity;
    uint64_t runs_written;
    int status;
    bool is_over_budget;
    int signal; /* that cut the run short, or zero */
};

/* Wrong usage outweighs a failure, and both an exceeded budget. */
static void raise_status(struct batch *batch, int status)
{
    if (status != STATUS_DONE && batch->status != STATUS_USAGE &&
        (status != STATUS_OVER_BUDGET || batch->status == STATUS_DONE))
        batch->status = status;
}

static struct size text_size(const struct batch *batch, const struct destination *output)
{
    struct winsize window;
    if (batch->settings->size.width == 0 && !output->path && output->kind == &text_exporter &&
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && window.ws_row > 2)
        return (struct size){window.ws_col, MIN(window.ws_row - 2, 40)};
    return batch->settings->size;
}

static void write_output(struct batch *batch, size_t index, struct query *query)
{
    const struct destination *output = &batch->settings->outputs[index];
    const struct style style =
        output->kind->is_picture
            ? (struct style){batch->settings->theme, 256, false}
            : settings_style(batch->settings, output->path ? 0 : batch->colours);
    struct export_job job = {.query = query,
                             .style = &style,
                             .size = text_size(batch, output),
                             .run_number = batch->runs_written,
                             .is_first = !batch->files[index]};
    if (job.is_first)
        batch->files[index] = outfile_open(output->path);
    job.file = batch->files[index];
    output->kind->write(&job);
}

/* One run, as scripts and as people are shown it. */
struct queries {
    struct query for_scripts;
    struct query for_people;
};

/* A format that needs bands gets the census, where the default column has none. */
static struct query *query_for(struct queries *queries, const struct exporter *kind)
{
    const bool suits_scripts = !kind->accepts || kind->accepts(&queries->for_scripts);
    return kind->is_for_people || !suits_scripts ? &queries->for_people : &queries->for_scripts;
}

static bool can_write(struct batch *batch, struct queries *queries, const char *name)
{
    struct query *query = &queries->for_scripts;
    struct buffer error = {0};
    int status = STATUS_DONE;
    if (query->column_error.length > 0) {
        buffer_set(&error, buffer_str(&query->column_error));
        status = STATUS_USAGE;
    }
    for (size_t i = 0; i < batch->settings->output_count && status == STATUS_DONE; i++) {
        const struct exporter *kind = batch->settings->outputs[i].kind;
        query = query_for(queries, kind);
        if (!exporter_accepts(kind, query, &error))
            status = STATUS_USAGE;
        else if (baseline_is_set(query->subject.baseline) && query_has_data(query) &&
                 !query_comparison(query, &error))
            status = STATUS_FAILED;
    }
    if (status != STATUS_DONE)
        complain("%s: %s", name, buffer_text(&error));
    raise_status(batch, status);
    buffer_free(&error);
    return status == STATUS_DONE;
}

static void check_budgets(struct batch *batch, const struct query *query, const char *name)
{
    const struct settings *settings = batch->settings;
    const struct budget_context context = {query->run, query->columns[0],
                                           settings->view.columns.count > 0, query->scope,
                                           query->subject.baseline};
    struct buffer lines = {0};
    struct buffer errors = {0};
    if (batch->session.input_count > 1)
        buffer_printf(&lines, "%s:\n", name);
    for (size_t i = 0; i < settings->budget_count; i++) {
        const enum budget_result result =
            budget_check(&settings->budgets[i], &context, &lines, &errors);
        batch->is_over_budget = batch->is_over_budget || result == BUDGET_EXCEEDED;
        raise_status(batch, result == BUDGET_UNJUDGED   ? STATUS_FAILED
                            : result == BUDGET_EXCEEDED ? STATUS_OVER_BUDGET
                                                        : STATUS_DONE);
    }

    /* Standard output stays fit for a parser if an output goes there. */
    int fd = STDOUT_FILENO;
    for (size_t i = 0; i < settings->output_count; i++)
        fd = settings->outputs[i].path ? fd : STDERR_FILENO;
    progress_clear();
    if (!write_all(fd, buffer_str(&lines)))
        raise_status(batch, STATUS_FAILED);
    for (struct str rest = buffer_str(&errors); rest.length > 0;) {
        const struct str line = str_cut(&rest, '\n');
        complain("%.*s", STR_ARG(line));
    }
    buffer_free(&lines);
    buffer_free(&errors);
}

/* `input` is NULL for a run that is not its input's last. */
static void write_run(struct batch *batch, struct run *run, struct input *input)
{
    const struct settings *settings = batch->settings;
    const double horizon = input ? input_describe(input).tab.horizon : INFINITY;
    const char *name = input ? input->name : "an earlier run";
    const struct label place = label_printf("run %ju", (uintmax_t)run->number);
    struct subject subject = {
        .run = run,
        .name = name,
        .place = run->number > 1 ? place.text : NULL,
        .is_replaying = !isinf(horizon),
        .horizon = horizon,
        .waits = true,
        .baseline = input ? &batch->session.baseline : NULL,
    };
    struct queries queries = {{&settings->view}, {&settings->view}};
    struct query *query = &queries.for_scripts;
    query_update(query, subject);
    subject.is_for_people = true;
    query_update(&queries.for_people, subject);
    batch->runs_written++;

    const bool is_usable = query->column_count > 0 && (run_has_data(run) || !run->has_failed);
    if (is_usable && (input ? can_write(batch, &queries, name) : query->column_error.length == 0)) {
        for (size_t i = 0; i < settings->output_count; i++) {
            const struct exporter *kind = settings->outputs[i].kind;
            if (input || kind->writes_every_run)
                write_output(batch, i, query_for(&queries, kind));
        }
        if (input && !query_has_data(query) && !input->producer->is_process)
            complain("%s: %s", name, caption_empty(query));
        if (input && settings->check)
            check_budgets(batch, query, name);
    }
    query_free(query);
    query_free(&queries.for_people);
}

/* Runs are written in the order of their inputs, so only the first input's can go out at once. */
static void run_ended(void *context, struct run *run)
{
    struct batch *batch = context;
    for (size_t i = 0; i < batch->session.input_count; i++) {
        const struct input *input = &batch->session.inputs[i];
        if (profile_run(input->profile) != run)
            continue;
        char *name = xformat("%s, run %ju", input->name, (uintmax_t)run->number);
        raise_status(batch, report_run(input, name, run));
        free(name);
        if (i == 0) {
            write_run(batch, run, NULL);
        } else {
            RESERVE(batch->earlier_runs, batch->earlier_capacity, batch->earlier_count + 1);
            batch->earlier_runs[batch->earlier_count++] = (struct earlier_run){i, run_hold(run)};
        }
    }
}

static bool needs_journal(const struct settings *settings)
{
    const struct view *view = &settings->view;
    bool needs = settings->check || settings->replay_speed > 0 || view->window > 0 ||
                 !isinf(view->range.from) || !isinf(view->range.to) || view->group != GROUP_NONE ||
                 view->kind == VIEW_GRAPH || view->kind == VIEW_FLAME;
    for (size_t i = 0; i < settings->output_count; i++)
        needs = needs || settings->outputs[i].kind->needs_journal;
    return needs;
}

static bool is_replaying(struct session *session)
{
    for (size_t i = 0; i < session->input_count; i++) {
        if (!isinf(input_describe(&session->inputs[i]).tab.horizon))
            return true;
    }
    return false;
}

static void show_progress(struct session *session)
{
    for (size_t i = 0; i < session->input_count; i++) {
        const struct label progress = input_describe(&session->inputs[i]).progress;
        if (*progress.text)
            progress_show("reading", session->inputs[i].name, progress.text);
    }
}

static const int ending_signals[] = {SIGTERM, SIGHUP};

/* Returns the time at which reading is to stop; infinity for when the inputs do. */
static double take_signals(struct batch *batch, double deadline)
{
    struct session *session = &batch->session;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (signals_take(ending_signals[i]) && !session->was_stopped) {
            batch->signal = ending_signals[i];
            session_stop(session);
        }
    }
    if (!signals_take(SIGINT))
        return deadline;
    batch->signal = batch->signal || session->was_stopped ? batch->signal : SIGINT;
    const bool is_running = input_describe(&session->inputs[0]).running;
    return clock_now() + (is_running && isinf(deadline) ? interrupted_seconds : 0.05);
}

static void read_all(struct batch *batch)
{
    struct session *session = &batch->session;
    double deadline = INFINITY;
    while ((!session_is_over(session) || is_replaying(session)) && clock_now() < deadline) {
        session_wait(session, -1, isinf(deadline) && !is_replaying(session) ? INFINITY : 0.01);
        /* First, since a signal to the whole group may have ended the program too. */
        deadline = take_signals(batch, deadline);
        session_pump(session);
        show_progress(session);
    }
    for (size_t i = 0; i < session->input_count; i++) {
        for (size_t j = 0; j < session->inputs[i].feed_count; j++)
            feed_finish(session->inputs[i].feeds[j]);
    }
}

static void write_all_inputs(struct batch *batch)
{
    struct session *session = &batch->session;
    struct buffer error = {0};
    for (size_t i = 0; i < session->input_count; i++) {
        for (size_t j = 0; j < batch->earlier_count; j++) {
            if (batch->earlier_runs[j].input == i)
                write_run(batch, batch->earlier_runs[j].run, NULL);
        }
        raise_status(batch, report_input(&session->inputs[i]));
        write_run(batch, profile_run(session->inputs[i].profile), &session->inputs[i]);
    }
    for (size_t i = 0; i < batch->settings->output_count; i++) {
        if (batch->status == STATUS_USAGE) {
            outfile_discard(batch->files[i]);
        } else if (batch->files[i] && !outfile_close(batch->files[i], &error)) {
            complain("%s", buffer_text(&error));
            raise_status(batch, STATUS_FAILED);
        }
    }
    buffer_free(&error);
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
    const struct input_status end = input_describe(&session->inputs[0]);
    const int status = session->has_ended_program ? 0 : end.exit_status;
    if (end.running)
        complain("%s is still running, as process %jd", end.tab.name, (intmax_t)end.running);
    else if (status != 0)
        complain("%s ended with exit status %d", end.tab.name, status);
    if (batch->settings->load && !batch->signal)
        raise_status(batch, load_report(&session->load));
    return status;
}

/* A budget that holds for a part of a run proves nothing, but one that is exceeded stays so. */
static void judge_cut_check(struct batch *batch)
{
    if (!batch->signal || !batch->settings->check || batch->settings->follows ||
        batch->status == STATUS_USAGE)
        return;
    complain("the check was cut short by a signal (%s); to end a run and have it judged, use --for "
             "or --load",
             strsignal(batch->signal));
    batch->status = batch->is_over_budget ? STATUS_OVER_BUDGET : STATUS_FAILED;
}

int batch_run(struct settings *settings, int colours)
{
    struct batch batch = {.settings = settings,
                          .colours = colours,
                          .files = xcalloc(settings->output_count, sizeof(struct outfile *))};
    const struct profile_options options = {
        .journal_budget = needs_journal(settings) ? UINT64_MAX : 0,
        .context = &batch,
        .run_ended = run_ended,
    };
    progress_enable();
    catch_signals(settings);
    batch.status = session_open(&batch.session, settings, false, options);
    int program_status = 0;
    if (batch.status == STATUS_DONE) {
        read_all(&batch);
        program_status = report_program(&batch);
        signals_die_of(SIGINT);
        for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
            signals_die_of(ending_signals[i]);
        write_all_inputs(&batch);
        judge_cut_check(&batch);
    }
    progress_clear();

    for (size_t i = 0; i < batch.earlier_count; i++)
        run_release(batch.earlier_runs[i].run);
    session_close(&batch.session, false);
    free(batch.earlier_runs);
    free(batch.files);
    if (batch.signal && batch.signal != SIGINT && !settings->check && batch.status == STATUS_DONE)
        signals_pass_on(batch.signal);
    return batch.status != STATUS_DONE ? batch.status : program_status;
}

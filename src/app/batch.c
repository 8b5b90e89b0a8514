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

static bool can_write(struct batch *batch, struct query *query, const char *name)
{
    struct buffer error = {0};
    int status = STATUS_DONE;
    if (query->column_error.length > 0) {
        buffer_set(&error, buffer_str(&query->column_error));
        status = STATUS_USAGE;
    }
    for (size_t i = 0; i < batch->settings->output_count && status == STATUS_DONE; i++)
        status = exporter_accepts(batch->settings->outputs[i].kind, query, &error) ? STATUS_DONE
                                                                                   : STATUS_USAGE;
    if (status == STATUS_DONE && baseline_is_set(query->subject.baseline) &&
        query_has_data(query) && !query_comparison(query, &error))
        status = STATUS_FAILED;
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
    struct query query = {.view = &batch->settings->view};
    const double horizon = input ? input_describe(input).tab.horizon : INFINITY;
    const char *name = input ? input->name : "an earlier run";
    const struct label place = label_printf("run %ju", (uintmax_t)run->number);
    query_update(&query, (struct subject){
                             .run = run,
                             .name = name,
                             .place = run->number > 1 ? place.text : NULL,
                             .is_replaying = !isinf(horizon),
                             .horizon = horizon,
                             .waits = true,
                             .baseline = input ? &batch->session.baseline : NULL,
                         });
    batch->runs_written++;

    const bool is_usable = query.column_count > 0 && (run_has_data(run) || !run->has_failed);
    if (is_usable && (input ? can_write(batch, &query, name) : query.column_error.length == 0)) {
        for (size_t i = 0; i < batch->settings->output_count; i++) {
            if (input || batch->settings->outputs[i].kind->writes_every_run)
                write_output(batch, i, &query);
        }
        if (input && !query_has_data(&query) && !input->producer->runs_program)
            complain("%s: %s", name, caption_empty(&query));
        if (input && batch->settings->check)
            check_budgets(batch, &query, name);
    }
    query_free(&query);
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

/* SIGINT cuts it short. */
static void read_all(struct session *session)
{
    double deadline = INFINITY;
    while ((!session_is_over(session) || is_replaying(session)) && clock_now() < deadline) {
        session_wait(session, -1, isinf(deadline) && !is_replaying(session) ? INFINITY : 0.01);
        session_pump(session);
        show_progress(session);
        if (signals_take(SIGINT))
            deadline = clock_now() + (input_describe(&session->inputs[0]).running && isinf(deadline)
                                          ? interrupted_seconds
                                          : 0.05);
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
    signals_die_of(SIGTERM);
    signals_die_of(SIGHUP);
    signals_catch(SIGCHLD);
    signals_catch(SIGINT);
    batch.status = session_open(&batch.session, settings, false, options);
    struct input_status end = {0};
    if (batch.status == STATUS_DONE) {
        read_all(&batch.session);
        end = input_describe(&batch.session.inputs[0]);
        if (end.running)
            complain("%s is still running, as process %jd", end.tab.name, (intmax_t)end.running);
        else if (end.exit_status != 0)
            complain("%s ended with exit status %d", end.tab.name, end.exit_status);
        signals_die_of(SIGINT);
        write_all_inputs(&batch);
    }
    progress_clear();

    const int status = batch.status != STATUS_DONE ? batch.status : end.exit_status;
    for (size_t i = 0; i < batch.earlier_count; i++)
        run_release(batch.earlier_runs[i].run);
    session_close(&batch.session, false);
    free(batch.earlier_runs);
    free(batch.files);
    return status;
}

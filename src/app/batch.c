#include "app/batch.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/check.h"
#include "app/report.h"
#include "app/session.h"
#include "app/signals.h"
#include "base/progress.h"
#include "base/system.h"
#include "query/caption.h"
#include "query/remarks.h"

/* Ctrl-C reaches the program too, which then writes the end of its profile. */
static const double interrupted_seconds = 1;

/* Past this many, a later input waits for its turn in the relay's spool. */
enum { MOST_HELD_RUNS = 100 };

struct earlier_run {
    size_t input;
    struct run *run; /* held */
};

struct batch {
    struct session session;
    struct settings *settings;
    int colours;
    struct outfile **files;           /* by output; NULL until first written */
    struct earlier_run *earlier_runs; /* of later inputs, kept until their turn */
    size_t earlier_count;
    size_t earlier_capacity;
    uint64_t runs_written;
    int status;
    struct check check;
    double deadline; /* at which reading stops after SIGINT; infinity until then */
    int signal;      /* that cut the run short, or zero */
};

/* Wrong usage outweighs a failure. */
static void raise_status(struct batch *batch, int status)
{
    if (status != STATUS_DONE && batch->status != STATUS_USAGE)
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

/* The caller frees it. */
static char *name_of_run(const struct input *input, const struct run *run, bool is_last)
{
    return is_last && run->number == 1
               ? xstrdup(input->name)
               : xformat("%s, run %ju", input->name, (uintmax_t)run->number);
}

static void warn_of_view(struct query *query, const struct input *input)
{
    struct buffer text = {0};
    remarks_describe_mistaken_file(query, &text);
    if (text.length > 0)
        complain("%s: warning: %s", input->name, buffer_text(&text));
    if (!query_has_data(query) && !input->producer->is_process)
        complain("%s: %s", input->name, caption_empty(query));
    buffer_free(&text);
}

/* Without the exact record, a range would be ignored or be rough. */
static bool lacks_range(const struct query *query)
{
    const struct time_range range = query->scope.range;
    return query->run->has_lost_data && (!isinf(range.from) || !isinf(range.to));
}

static void write_run(struct batch *batch, struct run *run, struct input *input, bool is_last)
{
    const struct settings *settings = batch->settings;
    const double horizon = is_last ? input_describe(input).tab.horizon : INFINITY;
    const struct label place = label_printf("run %ju", (uintmax_t)run->number);
    struct subject subject = {
        .run = run,
        .name = is_last ? input->name : "an earlier run",
        .place = run->number > 1 ? place.text : NULL,
        .is_replaying = !isinf(horizon),
        .horizon = horizon,
        .waits = true,
        .baseline = is_last || settings->check ? &batch->session.baseline : NULL,
    };
    struct queries queries = {{&settings->view}, {&settings->view}};
    struct query *query = &queries.for_scripts;
    query_update(query, subject);
    subject.is_for_people = true;
    query_update(&queries.for_people, subject);
    batch->runs_written++;

    const bool is_usable =
        query->column_count > 0 && (run_has_data(run) || !run->has_failed) && !lacks_range(query);
    if (is_usable &&
        (is_last ? can_write(batch, &queries, input->name) : query->column_error.length == 0)) {
        for (size_t i = 0; i < settings->output_count; i++) {
            const struct exporter *kind = settings->outputs[i].kind;
            if (is_last || kind->writes_every_run)
                write_output(batch, i, query_for(&queries, kind));
        }
        if (is_last)
            warn_of_view(query, input);
        if (settings->check && (is_last || run_has_data(run) || run->is_damaged)) {
            char *name = name_of_run(input, run, is_last);
            check_run(&batch->check, query, input, name,
                      batch->session.input_count > 1 || !is_last || run->number > 1);
            free(name);
        }
    } else if (settings->check && !is_last && run_has_data(run)) {
        complain("%s, %s: cannot judge it: %s", input->name, place.text,
                 buffer_text(&query->column_error));
        raise_status(batch, STATUS_FAILED);
    }
    query_free(query);
    query_free(&queries.for_people);
}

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
        raise_status(batch, report_run(input, name, run));
        free(name);
        if (i == session->first_open) {
            write_run(batch, run, input, false);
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
    raise_status(batch, report_input(input));
    write_run(batch, profile_run(input->profile), input, true);
}

/* False if it cannot be read. */
static bool turn_to_next_input(struct batch *batch)
{
    struct session *session = &batch->session;
    struct buffer error = {0};
    if (!session_close_first(session, &error)) {
        complain("%s", buffer_text(&error));
        buffer_free(&error);
        raise_status(batch, STATUS_FAILED);
        return false;
    }
    size_t kept = 0;
    for (size_t i = 0; i < batch->earlier_count; i++) {
        const struct earlier_run earlier = batch->earlier_runs[i];
        if (earlier.input == session->first_open) {
            write_run(batch, earlier.run, present_input(batch), false);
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
    bool needs = settings->check || settings->replay_speed > 0 || view->window > 0 ||
                 !isinf(view->range.from) || !isinf(view->range.to) || view->group != GROUP_NONE ||
                 view->kind == VIEW_GRAPH || view->kind == VIEW_FLAME;
    for (size_t i = 0; i < settings->output_count; i++)
        needs = needs || settings->outputs[i].kind->needs_journal;
    return needs;
}

static bool needs_detail(const struct settings *settings)
{
    bool needs = settings->view.group == GROUP_DETAIL || settings->check;
    for (size_t i = 0; i < settings->output_count; i++)
        needs = needs || settings->outputs[i].kind->is_for_people;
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
        batch->check.signal = signal;
}

static void take_signals(struct batch *batch)
{
    struct session *session = &batch->session;
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        if (signals_take(ending_signals[i]) && !session->was_stopped) {
            note_signal(batch, ending_signals[i]);
            session_stop(session);
        }
    }
    if (!signals_take(SIGINT))
        return;
    if (!batch->signal && !session->was_stopped)
        note_signal(batch, SIGINT);
    const bool is_running = input_describe(present_input(batch)).running;
    batch->deadline =
        clock_now() + (is_running && isinf(batch->deadline) ? interrupted_seconds : 0.05);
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
        session_wait(session, -1, isinf(batch->deadline) && !is_replaying ? INFINITY : 0.01);
        /* First, since a signal to the whole group may have ended the program too. */
        take_signals(batch);
        session_pump(session);
        show_progress(input);
    }
    if (!input->producer->is_process && input_describe(input).is_active)
        input->producer->stop(input);
    for (size_t i = 0; i < input->feed_count; i++)
        feed_finish(input->feeds[i]);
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
            raise_status(batch, STATUS_FAILED);
            return false;
        }
        if (!turn_to_next_input(batch))
            return false;
    }
    return true;
}

static void close_outputs(struct batch *batch)
{
    struct buffer error = {0};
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
    const struct input_status end = input_describe(present_input(batch));
    const int status = session->has_ended_program ? 0 : end.exit_status;
    if (end.running)
        complain("%s is still running, as process %jd", end.tab.name, (intmax_t)end.running);
    else if (status != 0)
        complain("%s ended with exit status %d", end.tab.name, status);
    if (batch->settings->load && !batch->signal)
        raise_status(batch, load_report(&session->load));
    return status;
}

int batch_run(struct settings *settings, int colours)
{
    struct batch batch = {.settings = settings,
                          .colours = colours,
                          .check.settings = settings,
                          .deadline = INFINITY,
                          .files = xcalloc(settings->output_count, sizeof(struct outfile *))};
    const struct profile_options options = {
        .journal_budget = needs_journal(settings) ? UINT64_MAX : 0,
        .omits_detail = !needs_detail(settings),
        .context = &batch,
        .run_ended = run_ended,
    };
    progress_enable();
    catch_signals(settings);
    batch.status = session_open(&batch.session, settings, false, options);
    int program_status = 0;
    if (batch.status == STATUS_DONE) {
        const bool has_last = read_all(&batch);
        program_status = has_last ? report_program(&batch) : 0;
        signals_die_of(SIGINT);
        for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
            signals_die_of(ending_signals[i]);
        if (has_last)
            write_present_input(&batch);
        close_outputs(&batch);
        /* A column or an output that lacks its profile is the compiler's failure, not the user's.
         */
        if (has_last && batch.status == STATUS_USAGE &&
            input_describe(present_input(&batch)).is_failed_build)
            batch.status = STATUS_DONE;
        if (settings->check)
            batch.status = check_conclude(&batch.check, batch.status);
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

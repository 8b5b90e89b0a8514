#include "app/writing.h"

#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "app/report.h"
#include "base/progress.h"
#include "base/system.h"
#include "present/caption.h"
#include "present/remarks.h"

void writing_raise_status(struct writing *writing, int status)
{
    if (status != STATUS_DONE && writing->status != STATUS_USAGE)
        writing->status = status;
}

static struct size text_size(const struct writing *writing, const struct destination *output)
{
    struct winsize window;
    if (writing->settings->size.width == 0 && !output->path && output->kind == &text_exporter &&
        ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && window.ws_row > 2)
        return (struct size){window.ws_col, MIN(window.ws_row - 2, 40)};
    return writing->settings->size;
}

static void write_output(struct writing *writing, size_t index, struct query *query,
                         uint64_t run_number)
{
    const struct destination *output = &writing->settings->outputs[index];
    const struct style style =
        output->kind->is_picture
            ? (struct style){writing->settings->theme, 256, false}
            : settings_style(writing->settings, output->path ? 0 : writing->colours);
    struct export_job job = {.query = query,
                             .style = &style,
                             .size = text_size(writing, output),
                             .run_number = run_number,
                             .is_first = !writing->files[index]};
    if (job.is_first)
        writing->files[index] = outfile_open(output->path);
    job.file = writing->files[index];
    output->kind->write(&job);
}

static bool can_write(struct writing *writing, struct query *query, const char *name)
{
    struct buffer error = {0};
    int status = STATUS_DONE;
    if (query->column_error.length > 0) {
        buffer_set(&error, buffer_str(&query->column_error));
        status = STATUS_USAGE;
    }
    for (size_t i = 0; i < writing->settings->output_count && status == STATUS_DONE; i++) {
        const struct exporter *kind = writing->settings->outputs[i].kind;
        if (!exporter_accepts(kind, query, &error))
            status = STATUS_USAGE;
        else if (baseline_is_set(query->subject.baseline) && query_has_data(query) &&
                 !query_comparison(query, &error))
            status = STATUS_FAILED;
    }
    if (status != STATUS_DONE)
        complain("%s: %s", name, buffer_text(&error));
    writing_raise_status(writing, status);
    buffer_free(&error);
    return status == STATUS_DONE;
}

char *name_of_run(const struct input *input, const struct run *run, bool is_last)
{
    return is_last && run->number == 1
               ? xstrdup(input->name)
               : xformat("%s, run %ju", input->name, (uintmax_t)run->number);
}

static void warn_of_view(struct query *query, const struct input *input)
{
    struct buffer text = {0};
    remarks_describe_unmatched(query, &text);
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

/* The range may be in clock times, which each run has for itself. */
static void begin_query(struct writing *writing, struct query *query, struct subject subject)
{
    view_resolve_range(&writing->session->settings->view, subject.run);
    *query = (struct query){&writing->settings->view};
    query_update(query, subject);
}

/* A pipe or a terminal cannot be written anew, and gets its output at the end. */
static bool can_be_rewritten(const struct destination *output, struct query *query)
{
    struct buffer error = {0};
    const bool can = output->path && outfile_is_replaceable(output->path) &&
                     exporter_accepts(output->kind, query, &error);
    buffer_free(&error);
    return can;
}

static void rewrite_files(struct writing *writing, struct query *query)
{
    const struct settings *settings = writing->settings;
    struct buffer error = {0};
    bool has_failed = false;
    for (size_t i = 0; i < settings->output_count; i++) {
        if (!can_be_rewritten(&settings->outputs[i], query))
            continue;
        struct outfile *of_earlier_runs = writing->files[i];
        writing->files[i] = NULL;
        write_output(writing, i, query, writing->runs_written + 1);
        if (!outfile_close(writing->files[i], &error) && !writing->has_failed_round)
            complain("%s", buffer_text(&error));
        has_failed = has_failed || error.length > 0;
        writing->files[i] = of_earlier_runs;
    }
    writing->has_failed_round = has_failed;
    buffer_free(&error);
}

void writing_round(struct writing *writing, struct input *input)
{
    const struct subject subject = {
        .run = profile_run(input->profile),
        .name = input->name,
        .is_live = true,
        .horizon = INFINITY,
        .waits = true,
        .baseline = &writing->session->baseline,
    };
    struct query query;
    begin_query(writing, &query, subject);
    if (query_has_data(&query) && query.column_error.length == 0 && !subject.run->has_lost_data) {
        query_turn_to_main_process(&query);
        rewrite_files(writing, &query);
        alerts_tell_of_findings(writing->check.alerts, &query);
        query_update(&query, subject);
        if (writing->settings->check)
            check_so_far(&writing->check, &query);
    }
    query_free(&query);
}

void writing_add_run(struct writing *writing, struct run *run, struct input *input, bool is_last)
{
    const struct settings *settings = writing->settings;
    const struct tab tab = is_last ? input_describe(input).tab : (struct tab){.horizon = INFINITY};
    const struct label place = label_printf("run %ju", (uintmax_t)run->number);
    const struct subject subject = {
        .run = run,
        .name = is_last ? input->name : "an earlier run",
        .place = run->number > 1 ? place.text : NULL,
        .has_crashed = tab.has_crashed,
        .is_replaying = !isinf(tab.horizon),
        .horizon = tab.horizon,
        .waits = true,
        .baseline = is_last || settings->check ? &writing->session->baseline : NULL,
    };
    struct query *query = &(struct query){0};
    begin_query(writing, query, subject);
    writing->runs_written++;

    const bool is_usable =
        query->column_count > 0 && (run_has_data(run) || !run->has_failed) && !lacks_range(query);
    if (is_usable &&
        (is_last ? can_write(writing, query, input->name) : query->column_error.length == 0)) {
        query_turn_to_main_process(query);
        for (size_t i = 0; i < settings->output_count; i++) {
            const struct exporter *kind = settings->outputs[i].kind;
            if (is_last || kind->writes_every_run)
                write_output(writing, i, query, writing->runs_written);
        }
        if (is_last)
            warn_of_view(query, input);
        if (writing->check.alerts)
            alerts_tell_of_findings(writing->check.alerts, query);
        query_update(query, subject);
        if (settings->check && (is_last || run_has_data(run) || run->is_damaged)) {
            char *name = name_of_run(input, run, is_last);
            check_run(&writing->check, query, input, name,
                      writing->session->input_count > 1 || !is_last || run->number > 1);
            free(name);
        }
    } else if (settings->check && !is_last && run_has_data(run)) {
        complain("%s, %s: cannot judge it: %s", input->name, place.text,
                 buffer_text(&query->column_error));
        writing_raise_status(writing, STATUS_FAILED);
    } else if (is_last && query->column_count == 0 && !run->has_failed &&
               !input->producer->is_process) {
        complain("%s: nothing is written, since no column of values was found", input->name);
        writing_raise_status(writing, STATUS_FAILED);
    }
    query_free(query);
}

void writing_close(struct writing *writing)
{
    struct buffer error = {0};
    for (size_t i = 0; i < writing->settings->output_count; i++) {
        if (writing->status == STATUS_USAGE) {
            outfile_discard(writing->files[i]);
        } else if (writing->files[i] && !outfile_close(writing->files[i], &error)) {
            complain("%s", buffer_text(&error));
            writing_raise_status(writing, STATUS_FAILED);
        }
    }
    buffer_free(&error);
}

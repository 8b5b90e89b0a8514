/* Range queries on a column over time. */
#include <stdlib.h>

#include "model/range_query.h"

/* A sample takes as long to read as this many of its values. */
enum { SAMPLE_STEPS = 8 };

/* One reading of the journal. */
struct series_pass {
    struct run *run;
    const struct column *column;
    struct scope scope;
    struct grouper grouper;

    struct series *exact; /* NULL without a journal */
    struct journal_cursor cursor;
    bool has_passed_range;
    struct series *rough; /* NULL unless it is needed */
};

static struct series *series_like(const struct series *source)
{
    return series_new(source->names, source->pins, source->history.is_flow, source->history.step);
}

static bool read_journal(void *work)
{
    struct series_pass *pass = work;
    for (struct sample sample = {0}; pass->exact && !pass->has_passed_range;) {
        if (!worker_continues(SAMPLE_STEPS + sample.count))
            return false;
        const struct time_range range = pass->scope.range;
        if ((pass->scope.hides_future && journal_peek(&pass->cursor) > range.to) ||
            !journal_next(&pass->cursor, &sample))
            break;
        if (sample.time < range.from && journal_peek(&pass->cursor) < range.from)
            continue;
        const bool is_crowded = pass->exact->samples > 0 && sample.time <= range.to &&
                                sample.time - pass->exact->end < pass->scope.spacing;
        if (is_crowded)
            continue;

        sample = run_bands_of(pass->run, pass->column, &sample);
        sample = grouper_apply(&pass->grouper, &sample);
        pass->has_passed_range = sample.time > range.to;
        if (sample.time < range.from || sample.time > range.to)
            series_add_context(pass->exact, &sample);
        else
            series_add(pass->exact, &sample);
    }
    return true;
}

static void free_pass(void *work)
{
    struct series_pass *pass = work;
    series_free(pass->exact);
    series_free(pass->rough);
    journal_cursor_free(&pass->cursor);
    grouper_free(&pass->grouper);
    free(pass);
}

static const struct job_ops pass_ops = {read_journal, free_pass};

static struct series *read_history(struct series_pass *pass)
{
    const struct series *source = pass->column->series;
    const struct history *history = &source->history;
    const struct time_range range = pass->scope.range;
    struct series *rough = series_like(source);
    const size_t first = history_find(history, range.from);
    for (size_t i = first - (first > 0); i < history->count; i++) {
        struct sample sample = history_sample(history, i);
        sample.places = source->places;
        sample = grouper_apply(&pass->grouper, &sample);
        if (sample.time > range.to) {
            if (!pass->scope.hides_future)
                series_add_context(rough, &sample);
            break;
        }
        (i < first ? series_add_context : series_add)(rough, &sample);
        rough->is_approximate = rough->is_approximate || !slice_is_exact(&history->slices[i]);
    }
    return rough;
}

static struct series_pass *new_pass(struct run *run, const struct column *column,
                                    struct scope scope, bool has_journal)
{
    struct series_pass *pass = xcalloc(1, sizeof *pass);
    *pass = (struct series_pass){
        .run = run,
        .column = column,
        .scope = scope,
        .grouper = {.grouping.by = scope.group, .names = &run->names},
        .exact = has_journal ? series_like(column->series) : NULL,
        .cursor = journal_seek(&column->journal, scope.range.from),
    };
    return pass;
}

/* A range that only grows at its end needs no new start. */
static bool can_extend(const struct series_pass *pass, struct time_range range)
{
    return pass->exact && !pass->has_passed_range && range.from == pass->scope.range.from &&
           range.to >= pass->scope.range.to;
}

const struct series *range_series(struct range_query *query, struct run *run, size_t index,
                                  struct scope scope)
{
    const struct column *column = run->columns[run_column_to_group(run, index, scope.group)];
    const struct series *source = column->series;
    const bool has_journal = journal_covers(&column->journal, scope.range.to);
    scope.group = spec_has_bands(&column->spec) ? scope.group : GROUP_NONE;

    /* A band that was pinned only after it had been trimmed has to be fetched again. */
    const uint64_t pins = source->pins && source->history.has_trimmed ? source->pins->revision : 0;
    const bool lacks_pinned = has_journal && pins > source->oldest_pins_revision;
    const bool is_whole =
        scope.range.from <= source->first_step_time && scope.range.to >= source->step_time;
    if (is_whole && !lacks_pinned && scope.spacing == 0 &&
        !grouping_merges_bands(&(struct grouping){.by = scope.group})) {
        range_query_free(query);
        return source;
    }

    struct job *job = &query->job;
    struct job_key key = range_query_key(JOB_HASH(source->id, pins, has_journal), scope);
    key.version += has_journal ? 0 : source->steps;
    struct series_pass *pass = job->task ? job->task->work : NULL;
    if (pass && key.request == job->key.request && can_extend(pass, scope.range)) {
        pass->scope = scope;
        job->key = key;
    } else if (!pass || job_is_due(job, key, scope.waits)) {
        pass = new_pass(run, column, scope, has_journal);
        job_start(job, &pass_ops, key, pass);
    }

    struct series_pass *finished = range_query_ask(query, key, scope);
    if (finished && finished->exact) {
        series_free(finished->rough);
        finished->rough = NULL;
        return finished->exact;
    }
    if (!pass->rough)
        pass->rough = read_history(pass);
    return pass->rough;
}

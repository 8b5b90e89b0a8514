/* Trace Event JSON for Perfetto and speedscope: spans from trees, counters from columns over time.
 */
#include <math.h>
#include <stdlib.h>

#include "export/export.h"
#include "export/json_writer.h"
#include "present/caption.h"

struct trace {
    struct json_writer json;
    const struct export_job *job;
    uint64_t events;
};

/* One event to a line. The caller ends the object. */
static struct json_writer *begin_event(struct trace *trace, const char *phase, uint32_t thread,
                                       struct label time, struct str name)
{
    struct json_writer *json = &trace->json;
    buffer_add(&trace->job->file->text, trace->events++ > 0 ? STR(",\n") : STR("\n"));
    json_writer_restart(json);
    json_begin_object(json, NULL);
    json_text(json, "name", name);
    json_text(json, "ph", str_of(phase));
    json_number(json, "ts", time);
    json_count(json, "pid", 1);
    json_count(json, "tid", (uint64_t)thread + 1);
    return json;
}

static void add_metadata(struct trace *trace, const char *kind, uint32_t thread, struct str name)
{
    struct json_writer *json = begin_event(trace, "M", thread, format_real(0), str_of(kind));
    json_begin_object(json, "args");
    json_text(json, "name", name);
    json_end_object(json);
    json_end_object(json);
}

/* The ends and then the begins that one thread has at one time. A zeroed one is empty. */
struct moment {
    struct decimal time;
    struct str *names;
    size_t ends;
    size_t count;
    size_t capacity;
};

/*
 * At one time, speedscope takes a B before an E that has the same name and arguments, and would
 * then miss the caller's E. Empty arguments tell the two apart.
 */
static void write_moment(struct trace *trace, uint32_t thread, struct moment *moment)
{
    const struct label time = format_decimal(moment->time);
    for (size_t i = 0; i < moment->count; i++) {
        struct json_writer *json =
            begin_event(trace, i < moment->ends ? "E" : "B", thread, time, moment->names[i]);
        if (i < moment->ends && moment->ends > 1 && moment->ends < moment->count &&
            str_equal(moment->names[i], moment->names[moment->ends])) {
            json_begin_object(json, "args");
            json_end_object(json);
        }
        json_end_object(json);
    }
    moment->ends = moment->count = 0;
}

/* A span of length zero is left out: speedscope takes its E first, and never closes it. */
static void add_edge(struct trace *trace, uint32_t thread, struct moment *moment,
                     struct decimal time, struct str name, bool is_end)
{
    if (time.digits != moment->time.digits && moment->count > 0)
        write_moment(trace, thread, moment);
    moment->time = time;
    if (is_end && moment->count > moment->ends) {
        moment->count--;
        return;
    }
    RESERVE(moment->names, moment->capacity, moment->count + 1);
    moment->names[moment->count++] = name;
    moment->ends += is_end;
}

/* The spans as they happened. */
static void add_logged_spans(struct trace *trace, const struct run *run, enum group_by group)
{
    struct threads threads = {0};
    struct moment *moments = NULL; /* by thread */
    size_t capacity = 0;
    struct call_cursor cursor = call_log_start(&run->call_log, group == GROUP_DETAIL);
    for (struct call_event event; !trace->job->file->error && call_log_next(&cursor, &event);) {
        struct thread *thread = threads_get(&threads, event.thread);
        const struct decimal time = {event.time, CLOCK_PLACES};
        RESERVE(moments, capacity, (size_t)event.thread + 1);
        if (event.kind == CALL_ENTER || event.kind == CALL_ENTER_DETAIL) {
            if (thread->capacity == 0)
                add_metadata(trace, "thread_name", event.thread,
                             run_thread_name(run, event.thread));
            thread_push(thread, event.name, event.time);
            add_edge(trace, event.thread, &moments[event.thread], time,
                     names_text(&run->names, event.name), false);
        } else if (event.kind == CALL_LEAVE && thread->depth > 0) {
            add_edge(trace, event.thread, &moments[event.thread], time,
                     names_text(&run->names, thread_pop(thread)->id), true);
        }
    }
    for (uint32_t i = 0; i < capacity; i++) {
        write_moment(trace, i, &moments[i]);
        free(moments[i].names);
    }
    free(moments);
    spill_reader_free(&cursor.reader);
    threads_free(&threads);
}

/* Without times, each frame's callees follow one another from its start, and its own cost comes
 * last. */
static void add_laid_out_spans(struct trace *trace, struct tree *tree)
{
    tree_fit(tree);
    struct moment moment = {0};
    struct decimal now = {0, tree->places};
    size_t depth = 0;
    for (uint32_t node = tree_next(tree, TREE_ROOT, &depth), next; node != TREE_ROOT; node = next) {
        add_edge(trace, 0, &moment, now, tree_name(tree, node), false);
        next = tree_next(tree, node, &depth);
        const uint32_t stays_open = next == TREE_ROOT ? TREE_ROOT : tree->nodes[next].parent;
        for (; node != stays_open; node = tree->nodes[node].parent) {
            now.digits = add_saturating(now.digits, tree->nodes[node].self);
            add_edge(trace, 0, &moment, now, tree_name(tree, node), true);
        }
    }
    write_moment(trace, 0, &moment);
    free(moment.names);
}

static struct label microseconds(const struct run *run, double time)
{
    return format_real(run->spec.time_unit == UNIT_SECONDS ? round(time * 1e9) / 1e3 : time);
}

/* A viewer keeps a band's value until it is given another, so one that vanishes gets a zero. */
static void add_counters(struct trace *trace, size_t column)
{
    const struct query *query = trace->job->query;
    const struct run *run = query->run;
    struct sample_builder bands = {0};
    struct sample_walk walk = export_walk(query, column);
    for (struct sample sample; !trace->job->file->error && walk_next(&walk, &sample);) {
        if (sample.is_bracket)
            continue;
        for (size_t i = 0; i < sample.count; i++)
            *sample_builder_slot(&bands, sample.keys[i]) = sample.values[i];
        struct json_writer *json = begin_event(trace, "C", 0, microseconds(run, sample.time),
                                               str_of(run->columns[column]->spec.name));
        json_begin_object(json, "args");
        for (size_t i = 0; i < bands.count; i++) {
            json_text(json, NULL, names_text(&run->names, bands.keys[i]));
            json_number(json, NULL,
                        format_decimal((struct decimal){bands.values[i], sample.places}));
        }
        json_end_object(json);
        json_end_object(json);

        sample_builder_clear(&bands);
        for (size_t i = 0; i < sample.count; i++)
            sample_builder_slot(&bands, sample.keys[i]);
    }
    walk_end(&walk);
    sample_builder_free(&bands);
}

static void add_markers(struct trace *trace, const struct run *run, struct time_range range)
{
    for (size_t i = 0; i < run->marker_count; i++) {
        const struct marker *marker = &run->markers[i];
        if (marker->time < range.from || marker->time > range.to)
            continue;
        struct json_writer *json = begin_event(trace, "i", 0, microseconds(run, marker->time),
                                               names_text(&run->labels, marker->text));
        json_text(json, "s", STR("g"));
        json_end_object(json);
    }
}

static void write_trace(const struct export_job *job)
{
    struct query *query = job->query;
    const struct run *run = query->run;
    const struct time_range range = query->scope.range;
    struct trace trace = {.json = json_writer_new(job->file), .job = job};
    buffer_add(&job->file->text, STR("{\"traceEvents\":["));
    add_metadata(&trace, "process_name", 0, caption_given_title(query));

    const bool is_whole = range.from <= query->extent.from && range.to >= query->extent.to;
    if (query_spec(query)->kind == COLUMN_CLOCK && is_whole &&
        !group_merges_frames(query->scope.group) && run_has_call_times(run)) {
        add_logged_spans(&trace, run, query->scope.group);
    } else if (query_is_tree(query)) {
        struct tree *tree = query_new_tree(query, query->columns[0]);
        add_laid_out_spans(&trace, tree);
        tree_free(tree);
    }
    /* A trace keeps its counters unless columns were chosen. */
    const bool keeps_all = query_is_tree(query) && query->view->columns.count == 0;
    for (size_t i = 0; i < (keeps_all ? run->column_count : query->column_count); i++) {
        const size_t column = keeps_all ? i : query->columns[i];
        if (run->columns[column]->series)
            add_counters(&trace, column);
    }
    add_markers(&trace, run, range);
    buffer_add(&job->file->text, STR("\n]}\n"));
    json_writer_free(&trace.json);
}

const struct exporter trace_exporter = {
    .name = "trace",
    .extension = ".trace.json",
    .write = write_trace,
    .needs_journal = true,
};

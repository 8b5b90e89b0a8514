#include "compare/baseline.h"

#include <stdlib.h>
#include <yajl/yajl_parse.h>

#include "model/tree_source.h"

/* Follows the keys of a summary: depth 1 is its own, 2 that of "peak", 3 a band's or frame's. */
struct reading {
    struct summary *summary;
    size_t depth;
    struct buffer keys[4];
    int64_t schema;
    bool has_whole;
    bool is_done;
    struct buffer name;
    struct measure measure;
};

bool baseline_looks_like_summary(struct str start)
{
    return str_starts(str_trim(start), "{") && !str_has(start, "\"traceEvents\"") &&
           (str_has(start, "\"schema\"") || str_has(start, "\"bands\"") ||
            str_has(start, "\"columns\""));
}

static bool key_is(const struct reading *reading, size_t depth, const char *key)
{
    return str_is(buffer_str(&reading->keys[depth]), key);
}

static bool in_entry(const struct reading *reading)
{
    return reading->depth == 3 && (key_is(reading, 1, "bands") || key_is(reading, 1, "frames"));
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    struct reading *reading = context;
    if (reading->depth < COUNT_OF(reading->keys))
        buffer_set(&reading->keys[reading->depth], (struct str){(const char *)text, length});
    if (reading->depth == 1 && key_is(reading, 1, "frames"))
        reading->summary->is_tree = true;
    if (reading->depth == 1 && key_is(reading, 1, "snapshot"))
        reading->summary->has_snapshot = true;
    return 1;
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    struct reading *reading = context;
    const struct str text = {(const char *)bytes, length};
    if (in_entry(reading) && key_is(reading, 3, "name"))
        buffer_set(&reading->name, text);
    else if (in_entry(reading) && key_is(reading, 3, "class") &&
             !str_equal(text, buffer_str(&reading->name)))
        reading->measure.kind = frame_kind_of_class(text);
    else if (reading->depth == 1 && key_is(reading, 1, "unit"))
        unit_from_name(text, &reading->summary->unit);
    else if (reading->depth == 1 && key_is(reading, 1, "group"))
        reading->summary->is_detailed = str_is(text, group_by_names[GROUP_DETAIL]);
    else if (reading->depth == 1 && key_is(reading, 1, "column") && !reading->summary->column)
        reading->summary->column = str_copy(text);
    return 1;
}

static int on_number(void *context, const char *text, size_t length)
{
    struct reading *reading = context;
    struct decimal number;
    if (parse_decimal((struct str){text, length}, &number) != NUMBER_OK)
        return 1;
    if (reading->depth == 1 && key_is(reading, 1, "schema")) {
        reading->schema = number.digits;
    } else if ((reading->depth == 1 && key_is(reading, 1, "total")) ||
               (reading->depth == 2 && key_is(reading, 1, "peak") && key_is(reading, 2, "value"))) {
        reading->summary->whole = number;
        reading->has_whole = true;
    } else if (in_entry(reading) && (key_is(reading, 3, "peak") || key_is(reading, 3, "total"))) {
        reading->measure.whole = number;
    } else if (in_entry(reading) && key_is(reading, 3, "self")) {
        reading->measure.self = number;
    }
    return 1;
}

static int on_open(void *context)
{
    ((struct reading *)context)->depth++;
    return 1;
}

/* Stops after the first object; a file may hold one for each input. */
static int on_close(void *context)
{
    struct reading *reading = context;
    if (in_entry(reading)) {
        summary_add(reading->summary, buffer_str(&reading->name), reading->measure);
        reading->measure = (struct measure){0};
    }
    reading->is_done = --reading->depth == 0;
    return !reading->is_done;
}

bool baseline_read_summary(struct baseline *baseline, const char *name, struct str json,
                           struct buffer *error)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_open,
        .yajl_map_key = on_key,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    baseline->name = xstrdup(name);
    baseline->saved = summary_new();
    struct reading reading = {.summary = &baseline->saved};
    yajl_handle handle = must_have(yajl_alloc(&callbacks, NULL, &reading));
    yajl_parse(handle, (const unsigned char *)json.at, json.length);
    const size_t offset = yajl_get_bytes_consumed(handle);
    yajl_free(handle);
    for (size_t i = 0; i < COUNT_OF(reading.keys); i++)
        buffer_free(&reading.keys[i]);
    buffer_free(&reading.name);

    if (!reading.is_done)
        return fail(error, "offset %zu: the JSON is malformed or unfinished", offset);
    if (reading.schema > SUMMARY_SCHEMA)
        return fail(error, "this summary is from a later heaptop (schema %jd)",
                    (intmax_t)reading.schema);
    return (reading.schema == SUMMARY_SCHEMA && reading.has_whole && baseline->saved.column) ||
           fail(error, "this JSON is not a summary from heaptop --to json");
}

void baseline_set_run(struct baseline *baseline, struct run *run, const char *name)
{
    run_hold(run);
    baseline_free(baseline);
    baseline->run = run;
    baseline->name = xstrdup(name);
}

void baseline_free(struct baseline *baseline)
{
    run_release(baseline->run);
    summary_free(&baseline->saved);
    summary_free(&baseline->derived);
    range_query_free(&baseline->query);
    free(baseline->name);
    *baseline = (struct baseline){0};
}

static size_t column_with_data(const struct run *run, const char *name)
{
    const size_t column = run ? run_column_named(run, name) : NO_COLUMN;
    return column != NO_COLUMN && run_column_has_data(run, column) ? column : NO_COLUMN;
}

size_t baseline_column(const struct baseline *baseline, const struct column_spec *spec)
{
    size_t column = column_with_data(baseline->run, spec->name);
    if (column == NO_COLUMN)
        column = column_with_data(baseline->run, spec->stands_for);
    if (column == NO_COLUMN)
        return NO_COLUMN;
    const struct column *found = baseline->run->columns[column];
    return column_is_tree(found) == (spec->kind >= COLUMN_CLOCK) &&
                   found->spec.unit == spec->unit &&
                   found->spec.is_of_snapshots == spec->is_of_snapshots
               ? column
               : NO_COLUMN;
}

/* The runtime's statistics also have a column "live", which counts old garbage as live. */
static bool is_saved_for(const struct baseline *baseline, const struct column_spec *spec)
{
    const struct summary *saved = &baseline->saved;
    return !baseline->run && saved->is_tree == (spec->kind >= COLUMN_CLOCK) &&
           strcmp(saved->column, spec->name) == 0 && saved->names.count > 0 &&
           (strcmp(spec->name, "live") != 0 || saved->has_snapshot == spec->is_of_snapshots);
}

static bool baseline_has(const struct baseline *baseline, const struct column_spec *spec)
{
    return is_saved_for(baseline, spec) || baseline_column(baseline, spec) != NO_COLUMN;
}

const char *baseline_column_name(const struct baseline *baseline)
{
    if (!baseline->run)
        return baseline->saved.column;
    const size_t column = run_default_column(baseline->run);
    return column == NO_COLUMN ? NULL : baseline->run->columns[column]->spec.name;
}

size_t baseline_default_column(const struct baseline *baseline, const struct run *run)
{
    const size_t own = run_default_column(run);
    if (!baseline_is_set(baseline) || baseline_has(baseline, &run->columns[own]->spec))
        return own;
    const size_t theirs = run_column_named(run, baseline_column_name(baseline));
    return theirs != NO_COLUMN && !run->columns[theirs]->spec.hidden &&
                   baseline_has(baseline, &run->columns[theirs]->spec)
               ? theirs
               : own;
}

bool baseline_names_agree(const struct baseline *baseline, const struct run *run,
                          enum group_by group, struct buffer *error)
{
    if (baseline->run || !baseline->saved.is_tree)
        return true;
    if (baseline->saved.is_detailed)
        return group == GROUP_DETAIL ||
               fail(error,
                    "the baseline %s has only the names of --group detail; save it with --group %s",
                    baseline->name, group_by_names[group]);
    return group != GROUP_DETAIL || !run_has_detail(run) ||
           fail(error,
                "the baseline %s lacks the names of --group detail; save it again, or leave that "
                "option out here",
                baseline->name);
}

static void explain_missing_column(const struct baseline *baseline, const struct column_spec *spec,
                                   struct buffer *error)
{
    const char *theirs = baseline_column_name(baseline);
    fail(error, "the baseline %s has no data in a column \"%s\" to compare with", baseline->name,
         spec->name);
    if (theirs && strcmp(theirs, spec->name) != 0)
        buffer_printf(error, "; its column is \"%s\"", theirs);
    const bool has_snapshots =
        baseline->run ? baseline->run->snapshots.count > 0 : baseline->saved.has_snapshot;
    if (theirs && spec->is_measured && strcmp(theirs, "live") == 0 && !has_snapshots)
        buffer_add(error,
                   STR("; it has GC statistics, which this gives: PROGRAM +RTS -S 2>&1 | heaptop"));
}

/* True if the derived summary is of something else, and has been dropped. */
static bool is_stale(struct baseline *baseline, uint64_t version)
{
    if (baseline->derived.column && baseline->derived_version == version)
        return false;
    summary_free(&baseline->derived);
    baseline->derived_version = version;
    return true;
}

const struct summary *baseline_summary(struct baseline *baseline, const struct column_spec *spec,
                                       struct scope scope, struct buffer *error)
{
    if (is_saved_for(baseline, spec))
        return &baseline->saved;
    const size_t column = baseline_column(baseline, spec);
    if (column == NO_COLUMN) {
        explain_missing_column(baseline, spec, error);
        return NULL;
    }

    if (spec->kind >= COLUMN_CLOCK) {
        const struct calls *calls = range_calls(&baseline->query, baseline->run, scope);
        if (is_stale(baseline, JOB_HASH(column, scope.group, scope.counts_idle, calls->id,
                                        calls->revision))) {
            struct tree *tree = tree_from_calls(baseline->run, calls, column, scope, false);
            baseline->derived = summary_of_tree(spec, tree);
            tree_free(tree);
        }
    } else {
        const struct series *series = range_series(&baseline->query, baseline->run, column, scope);
        if (is_stale(baseline, JOB_HASH(column, series->id, series->steps)))
            baseline->derived = summary_of_series(spec, series);
    }
    return &baseline->derived;
}

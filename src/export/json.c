/* The summary of one input, on one line. Its keys are a promise: add to them, change none. */
#include <math.h>
#include <stdlib.h>

#include "export/export.h"
#include "export/json_finding.h"
#include "export/json_snapshot.h"
#include "present/band_notes.h"
#include "present/caption.h"
#include "present/remarks.h"

static struct label exact(const struct series *series, int64_t digits)
{
    return format_decimal((struct decimal){digits, series->places});
}

/* What is known only of a heap that is read from outside. */
static void add_census_facts(struct json_writer *json, struct query *query, name_id band)
{
    const struct band_facts *facts = run_band_facts(query->run, band);
    int64_t count;
    band_objects(query, band, &count);
    json_count(json, "objects", (uint64_t)count);
    if (facts && (facts->place.module.length > 0 || facts->place.line > 0))
        json_add_place(json, &facts->place);
    /* Only a path can say who holds something, but no key of the summary is ever removed. */
    json_begin_array(json, "holders");
    json_end_array(json);
}

static void add_bands(struct json_writer *json, struct query *query, const struct series *series)
{
    size_t count;
    size_t *bands = rank_bands(series, query->view->order, NULL, SIZE_MAX, &count);
    json_begin_array(json, "bands");
    for (size_t i = 0; i < count; i++) {
        const struct trend trend = series_band_trend(series, bands[i]);
        json_begin_object(json, NULL);
        json_text(json, "name", series_band_name(series, bands[i]));
        json_number(json, "peak", exact(series, series_band_peak(series, bands[i])));
        json_number(json, "last", exact(series, series_band_last(series, bands[i])));
        json_number(json, "area", format_real(series_band_area(series, bands[i])));
        json_number(json, "slope", json_rounded(trend.slope, 12));
        json_number(json, "r2", json_rounded(round(trend.r2 * 1e12) / 1e12, 12));
        if (query_spec(query)->counts_in)
            add_census_facts(json, query, series->bands[bands[i]].name);
        json_end_object(json);
    }
    json_end_array(json);
    free(bands);
}

static void add_markers(struct json_writer *json, const struct query *query)
{
    const struct run *run = query->run;
    json_begin_array(json, "markers");
    for (size_t i = 0; i < run->marker_count; i++) {
        if (run->markers[i].time < query->scope.range.from ||
            run->markers[i].time > query->scope.range.to)
            continue;
        json_begin_object(json, NULL);
        json_number(json, "time", format_real(run->markers[i].time));
        json_text(json, "text", names_text(&run->labels, run->markers[i].text));
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_suspects(struct json_writer *json, struct query *query)
{
    const struct verdict *verdict = query_verdict(query);
    if (verdict->why_not) {
        json_null(json, "suspects");
        return;
    }
    json_begin_array(json, "suspects");
    for (size_t i = 0; i < verdict->count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", names_text(&query->run->names, verdict->suspects[i].name));
        json_number(json, "rate", json_rounded(verdict->suspects[i].rate, 6));
        json_number(json, "since", format_real(verdict->suspects[i].since));
        json_add_clock(json, "rate_clock", query->run,
                       run_own_rate(query->run, query->columns[0], 0));
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_series(struct json_writer *json, struct query *query)
{
    const struct series *series = query_main_series(query);
    json_add_clock(json, "clock", query->run, run_own_rate(query->run, query->columns[0], 0));
    json_count(json, "samples", series->samples);
    json_number(json, "start", format_real(series->start));
    json_number(json, "end", format_real(series->end));
    json_begin_object(json, "peak");
    json_number(json, "time", format_real(series->peak_time));
    json_number(json, "value", exact(series, series->peak));
    json_end_object(json);
    json_number(json, "area", format_real((double)series->area / decimal_unit(series->places)));
    if (series->history.is_flow)
        json_number(json, "sum", exact(series, series->sum));
    add_bands(json, query, series);
    add_markers(json, query);
    add_suspects(json, query);
}

static void add_tree(struct json_writer *json, struct query *query)
{
    const struct tree *tree = query_frames(query, query_frame_order(query))->tree;
    const struct frames *frames = &query_frames(query, query_frame_order(query))->frames;
    json_number(json, "total",
                format_decimal((struct decimal){tree->nodes[TREE_ROOT].total, tree->places}));
    if (tree->is_rounded)
        json_bool(json, "approximate", true);
    if (query_hidden_frame(query) != NO_NAME && query_tree_size(query).hidden.digits > 0)
        json_number(json, "idle", format_decimal(query_tree_size(query).hidden));
    if (query->scope.group == GROUP_DETAIL && run_has_detail(query->run))
        json_text(json, "group", str_of(group_by_names[GROUP_DETAIL]));
    json_begin_array(json, "frames");
    for (size_t i = 0; i < frames->count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", frames->items[i].text);
        json_number(json, "self",
                    format_decimal((struct decimal){frames->items[i].self, tree->places}));
        json_number(json, "total",
                    format_decimal((struct decimal){frames->items[i].total, tree->places}));
        if ((query->scope.group == GROUP_DETAIL || query->run->calls->has_files) &&
            frames->items[i].class != NO_NAME)
            json_text(json, "class", names_text(tree->names, frames->items[i].class));
        if (query->scope.group == GROUP_DETAIL && tree->has_calls)
            json_count(json, "calls", frames->items[i].calls);
        if (tree_place(tree, frames->items[i].name))
            json_add_place(json, tree_place(tree, frames->items[i].name));
        const struct band_facts *facts = run_band_facts(tree->run, frames->items[i].name);
        if (facts && facts->peak_resident > 0)
            json_count(json, "peak_rss", (uint64_t)facts->peak_resident);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_side(struct json_writer *json, const char *key, struct measure side, bool is_absent)
{
    if (is_absent)
        json_null(json, key);
    else
        json_number(json, key, format_decimal(side.whole));
}

/* Lean's declarations count as commands. The key is left out where there are none. */
static void add_changes_of(struct json_writer *json, const char *key,
                           const struct comparison *comparison, enum frame_kind kind)
{
    bool has_any = false;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct change *change = &comparison->changes[i];
        if ((change->kind == FRAME_DECLARATION ? FRAME_COMMAND : change->kind) != kind)
            continue;
        if (!has_any)
            json_begin_array(json, key);
        has_any = true;
        json_begin_object(json, NULL);
        json_text(json, "name", change->name);
        add_side(json, "before", change->before, change->is_new);
        add_side(json, "after", change->after, change->is_gone);
        json_number(json, "total", format_decimal(change->difference.whole));
        json_bool(json, "noise", change->is_noise);
        json_end_object(json);
    }
    if (has_any)
        json_end_array(json);
}

static void add_change(struct json_writer *json, struct query *query,
                       const struct comparison *comparison)
{
    const bool is_tree = query_is_tree(query);
    const char *whole = is_tree ? "total" : "peak";
    json_begin_object(json, "change");
    json_number(json, whole, format_decimal(comparison->difference));
    json_begin_array(json, is_tree ? "frames" : "bands");
    for (size_t i = 0; i < comparison->count; i++) {
        json_begin_object(json, NULL);
        json_text(json, "name", comparison->changes[i].name);
        if (is_tree)
            json_number(json, "self", format_decimal(comparison->changes[i].difference.self));
        json_number(json, whole, format_decimal(comparison->changes[i].difference.whole));
        json_end_object(json);
    }
    json_end_array(json);
    add_changes_of(json, "files", comparison, FRAME_FILE);
    add_changes_of(json, "commands", comparison, FRAME_COMMAND);
    json_add_path_changes(json, query);
    json_end_object(json);
}

/* How the input was read, and what of it is not shown. */
static void add_notes(struct json_writer *json, struct query *query)
{
    const struct run *run = query->run;
    struct buffer unmatched = {0};
    json_begin_array(json, "notes");
    remarks_describe_unmatched(query, &unmatched);
    json_text_if_known(json, NULL, buffer_str(&unmatched));
    buffer_free(&unmatched);
    for (size_t i = 0; i < run->note_count; i++) {
        if (run->notes[i].kind <= NOTE_OMISSION)
            json_text(json, NULL, str_of(run->notes[i].text));
    }
    json_end_array(json);
}

static void write_json(const struct export_job *job)
{
    struct query *query = job->query;
    const struct run *run = query->run;
    struct json_writer json = json_writer_new(job->file);
    json_begin_object(&json, NULL);
    json_count(&json, "schema", SUMMARY_SCHEMA);
    json_text(&json, "format", str_of(run->spec.format));
    json_text(&json, "title", caption_title(query));
    if (query_spec(query)->is_measured)
        json_text_if_known(&json, "process", query_life(query).name);
    if (run->spec.started > 0)
        json_number(&json, "started", format_real(run->spec.started));
    json_bool(&json, "complete", !run->is_damaged);
    json_count(&json, "skipped", run->skipped);
    json_count(&json, "runs", run->number);
    json_text(&json, "column", str_of(query_spec(query)->name));
    json_begin_array(&json, "columns");
    for (size_t i = 0; i < run->column_count; i++) {
        if (!run->columns[i]->spec.hidden)
            json_text(&json, NULL, str_of(run->columns[i]->spec.name));
    }
    json_end_array(&json);
    json_text(&json, "unit", str_of(unit_name(query_spec(query)->unit)));
    json_text(&json, "time_unit",
              str_of(unit_name(query_is_tree(query) ? UNIT_MICROSECONDS : run->spec.time_unit)));
    (query_is_tree(query) ? add_tree : add_series)(&json, query);
    json_add_snapshot(&json, query);
    json_add_findings(&json, query);

    const struct comparison *comparison = query_comparison(query, NULL);
    if (comparison)
        add_change(&json, query, comparison);
    add_notes(&json, query);
    json_end_object(&json);
    json_writer_free(&json);
    buffer_add_char(&job->file->text, '\n');
}

const struct exporter json_exporter = {
    .name = "json",
    .write = write_json,
    .joins_inputs = true,
};

#include "query/query.h"

#include <math.h>
#include <stdlib.h>

#include "model/match.h"
#include "query/cache.h"
#include "query/colour_memory.h"

void query_free(struct query *query)
{
    cache_free(query->cache);
    colour_memory_free(query->colours);
    colour_memory_free(query->class_colours);
    buffer_free(&query->column_error);
}

static void choose_column(struct query *query, size_t column)
{
    for (size_t i = 0; i < query->column_count; i++) {
        if (query->columns[i] == column)
            return;
    }
    if (query->column_count < MAX_COLUMNS)
        query->columns[query->column_count++] = column;
}

static void choose_spelt(struct query *query, struct str spelling)
{
    const struct run *run = query->run;
    const size_t column = run_find_column(run, spelling);
    if (column != NO_COLUMN) {
        choose_column(query, column);
    } else if (str_is(spelling, "all")) {
        for (size_t i = 0; i < run->column_count; i++) {
            if (!run->columns[i]->spec.hidden)
                choose_column(query, i);
        }
    } else if (query->column_error.length == 0) {
        buffer_printf(&query->column_error, "there is no column \"%.*s\"; the columns are ",
                      STR_ARG(spelling));
        run_list_columns(run, &query->column_error);
    }
}

static bool profile_has_bands(const struct run *run)
{
    for (size_t i = 0; i < run->column_count; i++) {
        const struct column_spec *spec = &run->columns[i]->spec;
        if (spec_has_bands(spec) && !spec->hidden && !spec->is_measured)
            return true;
    }
    return false;
}

static void check_scale(struct query *query)
{
    const struct view *view = query->view;
    const enum unit unit = view->is_percent ? UNIT_PERCENT : query_spec(query)->unit;
    double max;
    double min;
    const bool has_max = quantity_in_unit(view->max, unit, &max);
    if (!has_max || !quantity_in_unit(view->min, unit, &min))
        buffer_printf(&query->column_error, "--%s does not fit a scale whose unit is %s",
                      has_max ? "min" : "max", unit_name(unit));
    else if (max > 0 && min >= max)
        buffer_printf(&query->column_error, "--min is not below --max");
}

static void choose_columns(struct query *query)
{
    const struct words *spellings = &query->view->columns;
    query->column_count = 0;
    buffer_truncate(&query->column_error, 0);
    if (run_default_column(query->run) == NO_COLUMN)
        return;
    for (size_t i = 0; i < spellings->count; i++) {
        /* A name may itself contain a comma. */
        struct str rest = str_of(spellings->items[i]);
        if (run_find_column(query->run, rest) != NO_COLUMN)
            choose_spelt(query, rest);
        else
            while (rest.length > 0)
                choose_spelt(query, str_trim(str_cut(&rest, ',')));
    }
    /* Where there are no bands, a number among the operands means a column. */
    for (size_t i = 0; i < query->view->selected.count && !profile_has_bands(query->run); i++) {
        const struct str word = str_of(query->view->selected.items[i]);
        if (str_all_digits(word) ||
            (!query->run->calls && run_find_column(query->run, word) != NO_COLUMN))
            choose_spelt(query, word);
    }
    if (query->column_count == 0)
        choose_column(query, baseline_default_column(query->subject.baseline, query->run));

    if (query->column_error.length == 0 && clock_range_is_set(&query->view->clock_range) &&
        run_has_data(query->run) && run_calendar(query->run).kind == CALENDAR_NONE)
        buffer_add(&query->column_error,
                   STR("--range: this input has no clock times; give times such as 2m:10m"));
    if (query->column_error.length == 0)
        check_scale(query);
}

static void find_extent(struct query *query)
{
    const struct run *run = query->run;
    struct time_range extent = {INFINITY, -INFINITY};
    for (size_t i = 0; i < query->column_count; i++) {
        const struct series *series = run->columns[query->columns[i]]->series;
        if (series && series->samples > 0) {
            extent =
                (struct time_range){MIN(extent.from, series->start), MAX(extent.to, series->end)};
        } else if (!series && calls_have_clock(run->calls) &&
                   run->calls->start <= run->calls->end) {
            extent.from = MIN(extent.from, (double)run->calls->start / NANOSECONDS_PER_SECOND);
            extent.to = MAX(extent.to, (double)run->calls->end / NANOSECONDS_PER_SECOND);
        }
    }
    query->extent = extent.from <= extent.to ? extent : (struct time_range){0, 0};
    if (query->subject.is_replaying)
        query->extent.to = CLAMP(query->subject.horizon, query->extent.from, query->extent.to);
}

static bool any_word_matches(const struct words *words, const struct series *series)
{
    bool *marks = xcalloc(series->band_count, sizeof *marks);
    size_t found = 0;
    for (size_t i = 0; i < words->count; i++)
        found += match_bands(words->items[i], series, marks);
    free(marks);
    return found > 0;
}

/* An operand such as ARR_WORDS is no owner, and asks for the kinds of object. */
static bool operands_mean_kinds(const struct query *query)
{
    const struct words *words = &query->view->selected;
    const struct run *run = query->run;
    const size_t kinds = words->count > 0 && query_has_snapshots(query)
                             ? run_column_named(run, query_spec(query)->kinds_in)
                             : NO_COLUMN;
    return kinds != NO_COLUMN &&
           !any_word_matches(words, run->columns[query->columns[0]]->series) &&
           any_word_matches(words, run->columns[kinds]->series);
}

/* A summary that was saved with plain names can only be compared under those. */
static enum group_by group_in_effect(const struct query *query)
{
    const struct baseline *baseline = query->subject.baseline;
    const bool is_saved = baseline_is_set(baseline) && !baseline->run;
    const bool has_detail = is_saved ? baseline->saved.is_detailed : run_has_detail(query->run);
    const bool is_free = !query->view->chose_group && query->view->group == GROUP_NONE;
    if (query->view->group == GROUP_OWNER)
        return GROUP_NONE;
    if (is_free && operands_mean_kinds(query))
        return GROUP_NAME;
    return is_free && has_detail ? GROUP_DETAIL : query->view->group;
}

/* Naming the idle frame brings it back. A saved summary can only be compared as it was saved. */
static bool counts_idle(const struct query *query)
{
    const struct baseline *baseline = query->subject.baseline;
    const struct words *selected = &query->view->selected;
    const char *idle = query->run->spec.idle_frame;
    if (idle && baseline_is_set(baseline) && !baseline->run)
        return summary_find(&baseline->saved, str_of(idle)) != NULL;
    for (size_t i = 0; idle && i < selected->count; i++) {
        if (strcmp(selected->items[i], idle) == 0)
            return true;
    }
    return false;
}

void query_update(struct query *query, struct subject subject)
{
    const struct view *view = query->view;
    if (!query->cache || query->run_id != subject.run->id) {
        cache_free(query->cache);
        query->cache = xcalloc(1, sizeof *query->cache);
        query->cache->run = run_hold(subject.run);
        query->run_id = subject.run->id;
    }
    if (!query->colours) {
        query->colours = colour_memory_new();
        query->class_colours = colour_memory_new();
    }
    RESERVE(query->cache->series, query->cache->series_capacity, subject.run->column_count);
    query->cache->updates++;
    query->is_working = false;
    worker_begin_frame();
    query->subject = subject;
    query->run = subject.run;
    choose_columns(query);
    find_extent(query);

    struct scope *scope = &query->scope;
    *scope = (struct scope){
        .range = view->range,
        .group = group_in_effect(query),
        .counts_idle = counts_idle(query),
        .hides_future = subject.is_replaying,
        .waits = subject.waits,
        .asked = view->range,
        .window = view->window,
    };
    if (subject.is_replaying)
        scope->range.to = MIN(view->range.to, subject.horizon);
    const double window_start = MIN(query->extent.to, view->range.to) - view->window;
    if (view->window > 0 && window_start > query->extent.from)
        scope->range.from = MAX(view->range.from, window_start);
}

bool query_has_data(const struct query *query)
{
    for (size_t i = 0; i < query->column_count; i++) {
        if (run_column_has_data(query->run, query->columns[i]))
            return true;
    }
    return false;
}

bool query_is_tree(const struct query *query)
{
    return query->column_count > 0 && column_is_tree(query->run->columns[query->columns[0]]);
}

bool query_has_bands(const struct query *query)
{
    return query->column_count > 0 && spec_has_bands(query_spec(query));
}

bool query_has_stacks(const struct query *query)
{
    return query_is_tree(query) || (query->column_count > 0 && spec_has_stacks(query_spec(query)));
}

bool query_has_snapshots(const struct query *query)
{
    return query->run->snapshots.count > 0 && query->column_count > 0 && !query_is_tree(query);
}

struct life query_life(const struct query *query)
{
    return life_at(query->run, query->scope.range.to);
}

name_id query_hidden_frame(const struct query *query)
{
    return query->scope.counts_idle ? NO_NAME : run_idle_frame(query->run);
}

const struct series *query_series(struct query *query, size_t column)
{
    struct run *run = query->run;
    struct cached_range *cached = &query->cache->series[column];
    if (cached->used_at == query->cache->updates)
        return cached->result;
    cached->used_at = query->cache->updates;
    /* The grouping of owners means nothing for the threads and the account beside them. */
    struct scope scope = query->scope;
    if (run->columns[column]->spec.judged_by && column != query->columns[0] &&
        query_has_snapshots(query))
        scope.group = GROUP_NONE;
    if (run->columns[column]->series)
        cached->result = range_series(&cached->query, run, column, scope);
    else if (column == query->columns[0] && run_has_call_times(run))
        cached->result =
            range_activity(&cached->query, run, column, query_hidden_frame(query), query->scope);
    else
        return cached->result = NULL;
    query->is_working = query->is_working || cached->query.is_working;
    return cached->result;
}

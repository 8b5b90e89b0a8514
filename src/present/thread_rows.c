#include "present/thread_rows.h"

#include <math.h>
#include <stdlib.h>

#include "present/owner_notes.h"

/* Fewer new threads than this come and go in any server. */
enum { LEAST_PILE = 20 };

static struct source_place place_of(const struct owner_paths *paths,
                                    const struct thread_group *group)
{
    struct line_place place = paths->steps[group->function].place;
    for (uint32_t step = group->stack; place.line == 0 && step != TOP_STEP;
         step = paths->steps[step].parent)
        place = paths->steps[step].place;
    return source_place_of(paths, place);
}

static size_t band_of(const struct query *query, const struct series *series, struct str name)
{
    const name_id id = names_find(&query->run->names, name);
    const size_t band =
        series && series->samples > 1 && id != NO_NAME ? series_band_of(series, id) : NO_BAND;
    return band != NO_BAND && series_band_peak(series, band) > 1 ? band : NO_BAND;
}

/* Groups that differ only in their roots or lines become one row. */
static void add_groups(struct thread_rows *rows, struct query *query)
{
    const struct snapshot *snapshot = query_snapshot(query);
    const struct pattern *filter = &query->view->filter;
    struct buffer name = {0};
    rows->items = xcalloc(snapshot->thread_count, sizeof *rows->items);
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        const struct thread_group *group = &snapshot->threads[i];
        buffer_truncate(&name, 0);
        thread_group_write_name(group, query_paths(query), &name);
        if (filter->source && !pattern_match(filter, buffer_str(&name), NULL, 0))
            continue;
        const name_id index = names_intern(&rows->names, buffer_str(&name));
        struct thread_row *row = &rows->items[index];
        rows->thread_count = add_saturating(rows->thread_count, group->count);
        if (index < rows->count) {
            row->group.count = add_saturating(row->group.count, group->count);
            row->group.retained = add_saturating(row->group.retained, group->retained);
            continue;
        }
        rows->items[rows->count++] =
            (struct thread_row){*group, names_text(&rows->names, index),
                                band_of(query, rows->series, buffer_str(&name)),
                                place_of(query_paths(query), group), .slot = SLOT_REST};
    }
    buffer_free(&name);
}

static struct label describe_change(int64_t change, double seconds)
{
    const char sign = change > 0 ? '+' : '-';
    const double rate = seconds > 0 ? fabs((double)change) / seconds : 0;
    return change == 0  ? (struct label){""}
           : rate == 0  ? label_printf("%c%s", sign, format_grouped((uint64_t)llabs(change)).text)
           : rate >= 10 ? label_printf("%c%s /s", sign, format_amount(round(rate), UNIT_COUNT).text)
           : rate >= 0.1 ? label_printf("%c%.1f /s", sign, rate)
                         : label_printf("%c%.0f /h", sign, ceil(rate * 3600));
}

static void add_changes(struct thread_rows *rows, struct query *query)
{
    const struct owner_paths *paths;
    const struct snapshot *earlier = query_earlier_snapshot(query, &paths);
    const double seconds =
        paths == query_paths(query) ? query_snapshot(query)->time - earlier->time : 0;
    int64_t *before = xcalloc(rows->count, sizeof *before);
    struct buffer name = {0};
    for (size_t i = 0; i < earlier->thread_count; i++) {
        buffer_truncate(&name, 0);
        thread_group_write_name(&earlier->threads[i], paths, &name);
        const name_id index = names_find(&rows->names, buffer_str(&name));
        if (index != NO_NAME)
            before[index] = add_saturating(before[index], earlier->threads[i].count);
    }
    for (size_t i = 0; i < rows->count; i++) {
        const int64_t change = rows->items[i].group.count - before[i];
        rows->items[i].change = describe_change(change, llabs(change) >= LEAST_PILE ? seconds : 0);
        rows->items[i].is_piling_up = change >= MAX(LEAST_PILE, before[i] / 10);
    }
    free(before);
    buffer_free(&name);
}

static int by_size(const void *left, const void *right)
{
    const struct thread_row *a = left;
    const struct thread_row *b = right;
    return a->group.retained != b->group.retained ? ORDER(b->group.retained, a->group.retained)
                                                  : str_compare(a->name, b->name);
}

static int by_number(const void *left, const void *right)
{
    const struct thread_row *a = left;
    const struct thread_row *b = right;
    return a->group.count != b->group.count ? ORDER(b->group.count, a->group.count) : by_size(a, b);
}

struct thread_rows thread_rows_new(struct query *query)
{
    const size_t column = run_column_named(query->run, "threads");
    struct thread_rows rows = {.column = column,
                               .series = column == NO_COLUMN ? NULL : query_series(query, column),
                               .is_by_size = query->view->order == SORT_LAST};
    if (!query_snapshot(query))
        return rows;
    add_groups(&rows, query);
    if (query_bytes_before(query))
        add_changes(&rows, query);
    sort_array(rows.items, rows.count, sizeof *rows.items, rows.is_by_size ? by_size : by_number);
    return rows;
}

void thread_rows_free(struct thread_rows *rows)
{
    free(rows->items);
    names_free(&rows->names);
}

/* The memory.csv of Nit's memplot. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "export/export.h"

enum { MEMPLOT_TOP = 10, COUNTERS = 6 };

static const char *const counters[COUNTERS] = {"acpt", "asiz", "dcpt", "dsiz", "cpttot", "siztot"};

struct row {
    name_id name;
    int64_t final_size;
    int64_t values[COUNTERS];
};

static bool is_memory_log(const struct query *query)
{
    return strcmp(query->run->spec.format, "memlog") == 0;
}

static int smallest_first(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    return a->final_size != b->final_size ? ORDER(a->final_size, b->final_size)
                                          : ORDER(a->name, b->name);
}

/* Every class, also one that is only ever freed, by its final size; then a row for the rest. */
static struct row *rank_classes(struct query *query, size_t *count)
{
    const struct run *run = query->run;
    const struct series *sizes = query_series(query, run_column_named(run, "siztot"));
    const struct series *allocated = query_series(query, run_column_named(run, "acpt"));
    const struct series *freed = query_series(query, run_column_named(run, "dcpt"));
    struct row *rows = xcalloc(run->names.count + 1, sizeof *rows);
    *count = 0;
    for (name_id name = 0; name < run->names.count; name++) {
        const size_t band = series_band_of(sizes, name);
        if (band != NO_BAND || series_band_of(allocated, name) != NO_BAND ||
            series_band_of(freed, name) != NO_BAND)
            rows[(*count)++] = (struct row){
                name, .final_size = band == NO_BAND ? 0 : series_band_last(sizes, band)};
    }
    sort_array(rows, *count, sizeof *rows, smallest_first);
    rows[*count].name = NO_NAME;
    return rows;
}

/* memplot quotes nothing, so a comma in a name cannot stay. */
static void add_row(const struct export_job *job, double seconds, struct row *row)
{
    struct buffer *out = &job->file->text;
    const struct str name =
        row->name == NO_NAME ? STR("other") : names_text(&job->query->run->names, row->name);
    const struct label time = format_real(round(seconds * 1e9) / 1e6);
    buffer_printf(out, "%s%s, %s", time.text, strchr(time.text, '.') ? "" : ".0",
                  starts_like_formula(name) ? "'" : "");
    const size_t start = out->length;
    utf8_add_safe(out, name);
    buffer_replace(out, start, ",", '_');
    for (size_t i = 0; i < COUNTERS; i++)
        buffer_printf(out, ", %" PRId64, row->values[i]);
    buffer_add_char(out, '\n');
    memset(row->values, 0, sizeof row->values);
    outfile_flush_if_full(job->file);
}

static void write_memplot(const struct export_job *job)
{
    struct query *query = job->query;
    size_t rest;
    struct row *rows = rank_classes(query, &rest);
    const size_t first = rest - MIN(rest, query->view->top > 0 ? query->view->top : MEMPLOT_TOP);
    size_t *row_after = xcalloc(query->run->names.count, sizeof *row_after);
    for (size_t i = first; i < rest; i++)
        row_after[rows[i].name] = i + 1;

    struct sample_walk walks[COUNTERS];
    for (size_t i = 0; i < COUNTERS; i++)
        walks[i] = export_walk(query, run_column_named(query->run, counters[i]));
    buffer_add(&job->file->text, STR("time, class, acpt, asiz, dcpt, dsiz, cpttot, siztot\n"));
    for (double time; !isinf(time = walk_peek(&walks[0])) && !job->file->error;) {
        for (size_t counter = 0; counter < COUNTERS; counter++) {
            struct sample sample = {0};
            walk_next(&walks[counter], &sample);
            for (size_t i = 0; i < sample.count; i++) {
                const size_t after = row_after[sample.keys[i]];
                int64_t *value = &rows[after > 0 ? after - 1 : rest].values[counter];
                *value = add_saturating(*value, sample.values[i]);
            }
        }
        for (size_t i = first; i <= rest; i++)
            add_row(job, time, &rows[i]);
    }
    for (size_t i = 0; i < COUNTERS; i++)
        walk_end(&walks[i]);
    free(row_after);
    free(rows);
}

const struct exporter memplot_exporter = {
    .name = "memplot",
    .write = write_memplot,
    .accepts = is_memory_log,
    .needs_journal = true,
};

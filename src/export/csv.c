/* Every band of every sample, or every stack of a tree, in RFC 4180. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "export/export.h"
#include "export/path_walk.h"

static void add_cell(struct buffer *out, struct str text)
{
    bool needs_quotes = false;
    for (size_t i = 0; i < text.length; i++)
        needs_quotes |=
            text.at[i] == ',' || text.at[i] == '"' || text.at[i] == '\n' || text.at[i] == '\r';
    if (needs_quotes)
        buffer_add_char(out, '"');
    if (starts_like_formula(text))
        buffer_add_char(out, '\'');
    for (const char *quote; needs_quotes && (quote = memchr(text.at, '"', text.length));) {
        utf8_add_field(out, str_between(text.at, quote));
        buffer_add(out, STR("\"\""));
        text = str_between(quote + 1, str_end(text));
    }
    utf8_add_field(out, text);
    if (needs_quotes)
        buffer_add_char(out, '"');
}

static void add_number(struct buffer *out, int64_t digits, int places)
{
    buffer_add_char(out, ',');
    buffer_add(out, str_of(format_decimal((struct decimal){digits, places}).text));
}

static void add_sample(const struct export_job *job, size_t column, const struct sample *sample)
{
    const struct run *run = job->query->run;
    struct buffer *out = &job->file->text;
    struct buffer start = {0};
    buffer_printf(&start, "%" PRIu64 ",%s,", job->run_number, format_real(sample->time).text);
    add_cell(&start, str_of(run->columns[column]->spec.name));
    buffer_add_char(&start, ',');
    for (size_t i = 0; i < sample->count; i++) {
        buffer_add(out, buffer_str(&start));
        add_cell(out, names_text(&run->names, sample->keys[i]));
        add_number(out, sample->values[i], sample->places);
        buffer_add_char(out, '\n');
        outfile_flush_if_full(job->file);
    }
    buffer_free(&start);
}

/* The columns are merged by time, and take turns within one time. */
static void add_samples(const struct export_job *job)
{
    const struct query *query = job->query;
    struct sample_walk *walks = xcalloc(query->column_count, sizeof *walks);
    for (size_t i = 0; i < query->column_count; i++)
        walks[i] = export_walk(query, query->columns[i]);
    while (!job->file->error) {
        double earliest = INFINITY;
        for (size_t i = 0; i < query->column_count; i++)
            earliest = MIN(earliest, walk_peek(&walks[i]));
        if (isinf(earliest))
            break;
        for (size_t i = 0; i < query->column_count; i++) {
            struct sample sample;
            if (walk_peek(&walks[i]) == earliest && walk_next(&walks[i], &sample))
                add_sample(job, query->columns[i], &sample);
        }
    }
    for (size_t i = 0; i < query->column_count; i++)
        walk_end(&walks[i]);
    free(walks);
}

static void add_frame_name(struct buffer *path, struct str name, size_t depth)
{
    if (depth > 1)
        buffer_add_char(path, ';');
    buffer_add(path, name);
    buffer_replace(path, path->length - name.length, ";", ':');
}

static void add_stacks(const struct export_job *job, size_t column)
{
    struct buffer *out = &job->file->text;
    struct tree *tree = query_new_tree(job->query, column);
    for (struct path_walk walk = {.tree = tree, .add_name = add_frame_name};
         path_walk_next(&walk);) {
        add_cell(out, buffer_str(&walk.path));
        buffer_add_char(out, ',');
        add_cell(out, str_of(tree->run->columns[column]->spec.name));
        add_number(out, tree->nodes[walk.node].self, tree->places);
        add_number(out, tree->nodes[walk.node].total, tree->places);
        buffer_add_char(out, '\n');
        outfile_flush_if_full(job->file);
    }
    tree_free(tree);
}

static void write_csv(const struct export_job *job)
{
    const struct query *query = job->query;
    if (job->is_first)
        buffer_add(&job->file->text, query_is_tree(query) ? STR("path,column,self,total\n")
                                                          : STR("run,time,column,band,value\n"));
    if (!query_is_tree(query))
        add_samples(job);
    for (size_t i = 0; i < query->column_count && query_is_tree(query); i++) {
        if (column_is_tree(query->run->columns[query->columns[i]]))
            add_stacks(job, query->columns[i]);
    }
}

const struct exporter csv_exporter = {
    .name = "csv",
    .write = write_csv,
    .needs_journal = true,
    .writes_every_run = true,
    .joins_inputs = true,
};

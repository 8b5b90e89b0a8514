/* A heap profile within what hp2ps accepts. */
#include <math.h>
#include <time.h>

#include "base/utf8.h"
#include "export/export.h"
#include "present/caption.h"

/* hp2ps reads names and strings into buffers of 5000 bytes. */
enum { LONGEST_TEXT = 1200 };

static void add_header(struct buffer *out, const struct query *query)
{
    struct buffer job = {0};
    utf8_add_safe(&job, str_head(caption_given_title(query), LONGEST_TEXT));
    buffer_add(out, STR("JOB \""));
    for (size_t i = 0; i < job.length; i++)
        buffer_add(out, job.bytes[i] == '"' ? STR("\"\"") : (struct str){&job.bytes[i], 1});
    buffer_free(&job);

    char date[64] = "";
    struct tm parts;
    const time_t now = time(NULL);
    if (localtime_r(&now, &parts))
        strftime(date, sizeof date, "%a %b %e %H:%M %Y", &parts);
    const enum unit time_unit = query->run->spec.time_unit;
    buffer_printf(out, "\"\nDATE \"%s\"\nSAMPLE_UNIT \"%s\"\nVALUE_UNIT \"%s\"\n", date,
                  time_unit == UNIT_SECONDS ? "seconds" : unit_name(time_unit),
                  unit_name(query_spec(query)->unit));
}

/* hp2ps ends a name at a blank, and takes some beginnings for a number, a string or a keyword. */
static void add_name(struct buffer *out, struct str name)
{
    static const char *const keywords[] = {"JOB",  "DATE",         "SAMPLE_UNIT", "VALUE_UNIT",
                                           "MARK", "BEGIN_SAMPLE", "END_SAMPLE"};
    bool needs_prefix = name.length == 0 || is_digit(name.at[0]) || name.at[0] == '"';
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        needs_prefix = needs_prefix || str_is(name, keywords[i]);
    if (needs_prefix)
        buffer_add_char(out, '_');

    const size_t start = out->length;
    utf8_add_safe(out, str_head(name, LONGEST_TEXT));
    if (name.length > LONGEST_TEXT)
        buffer_printf(out, "...%08x", (unsigned)hash_bytes(name));
    buffer_replace(out, start, " ", '_');
}

static void add_sample(const struct export_job *job, const struct sample *sample)
{
    struct buffer *out = &job->file->text;
    const double time = MAX(sample->time, 0);
    const bool has_nanoseconds = time < 1e6 && fabs(time * 1e6 - round(time * 1e6)) > 1e-4;
    const struct label stamp = label_printf("%.*f", has_nanoseconds ? 9 : 6, time);
    buffer_printf(out, "BEGIN_SAMPLE %s\n", stamp.text);
    for (size_t i = 0; i < sample->count; i++) {
        int64_t value = sample->values[i];
        rescale_digits(&value, sample->places, 0);
        add_name(out, names_text(&job->query->run->names, sample->keys[i]));
        buffer_add_char(out, '\t');
        buffer_add(out, str_of(format_decimal((struct decimal){MAX(value, 0), 0}).text));
        buffer_add_char(out, '\n');
        outfile_flush_if_full(job->file);
    }
    buffer_printf(out, "END_SAMPLE %s\n", stamp.text);
}

static void write_hp(const struct export_job *job)
{
    const struct run *run = job->query->run;
    add_header(&job->file->text, job->query);
    struct sample_walk walk = export_walk(job->query, job->query->columns[0]);
    struct sample sample = {0};
    /* hp2ps refuses a header without samples. */
    if (isinf(walk_peek(&walk)))
        add_sample(job, &sample);
    double end = -INFINITY;
    while (!job->file->error && walk_next(&walk, &sample)) {
        add_sample(job, &sample);
        end = sample.time;
    }
    /* Last, because eventlog2html stops reading at the first one. */
    for (size_t i = 0; i < run->marker_count && run->markers[i].time <= end; i++) {
        if (run->markers[i].time >= MAX(walk.range.from, 0))
            buffer_printf(&job->file->text, "MARK %.6f\n", run->markers[i].time);
    }
    walk_end(&walk);
}

const struct exporter hp_exporter = {
    .name = "hp",
    .write = write_hp,
    .accepts = query_has_bands,
    .needs_journal = true,
};

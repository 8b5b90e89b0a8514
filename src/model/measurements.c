#include "model/measurements.h"

static struct sink *profile_sink(struct sink *sink)
{
    return &((struct measurements *)sink)->profile->sink;
}

static struct run *run_of(struct sink *sink)
{
    return profile_run(((struct measurements *)sink)->profile);
}

#define FORWARD(sink, call, ...) profile_sink(sink)->ops->call(profile_sink(sink), __VA_ARGS__)

static size_t index_in_run(struct sink *sink, size_t column)
{
    const struct run *run = run_of(sink);
    size_t first = 0;
    while (first < run->column_count && !run->columns[first]->spec.is_measured)
        first++;
    return first + column;
}

static struct run_keys begin_run(struct sink *sink)
{
    struct run *run = run_of(sink);
    run->awaits_profile = !run->spec.format;
    return (struct run_keys){&run->names, &run->stacks};
}

static void describe_run(struct sink *sink, const struct run_spec *spec)
{
    if (run_of(sink)->awaits_profile)
        FORWARD(sink, describe_run, spec);
}

static void set_title(struct sink *sink, struct str title)
{
    if (run_of(sink)->title.length == 0)
        FORWARD(sink, set_title, title);
}

static void set_subject(struct sink *sink, struct str subject)
{
    FORWARD(sink, set_subject, subject);
}

static void end_run(struct sink *sink)
{
    if (run_of(sink)->awaits_profile)
        profile_sink(sink)->ops->end_run(profile_sink(sink));
}

static void define_column(struct sink *sink, size_t column, const struct column_spec *spec)
{
    FORWARD(sink, define_column, index_in_run(sink, column), spec);
}

static void clear_column(struct sink *sink, size_t column)
{
    FORWARD(sink, clear_column, index_in_run(sink, column));
}

static void add_sample(struct sink *sink, size_t column, const struct sample *sample)
{
    FORWARD(sink, add_sample, index_in_run(sink, column), sample);
}

static void describe_band(struct sink *sink, name_id band, const struct band_facts *facts)
{
    FORWARD(sink, describe_band, band, facts);
}

/* A run has one set of markers, and beside a profile they are the profile's, on its clock. */
static void add_marker(struct sink *sink, double time, struct str text, bool is_tick)
{
    if (run_of(sink)->awaits_profile)
        FORWARD(sink, add_marker, time, text, is_tick);
}

static void clear_ticks(struct sink *sink)
{
    if (run_of(sink)->awaits_profile)
        run_clear_ticks(run_of(sink));
}

static void add_note(struct sink *sink, enum note_kind kind, const char *text)
{
    FORWARD(sink, add_note, kind, text);
}

struct measurements measurements_of(struct profile *profile)
{
    /* All that the format "process" calls on lines that heaptop wrote. */
    static const struct sink_ops ops = {
        .begin_run = begin_run,
        .describe_run = describe_run,
        .set_title = set_title,
        .set_subject = set_subject,
        .end_run = end_run,
        .define_column = define_column,
        .clear_column = clear_column,
        .add_sample = add_sample,
        .describe_band = describe_band,
        .add_marker = add_marker,
        .clear_ticks = clear_ticks,
        .add_note = add_note,
    };
    return (struct measurements){{&ops}, profile};
}

#include "model/annex.h"

static struct sink *profile_sink(struct sink *sink)
{
    return &((struct annex *)sink)->profile->sink;
}

static struct run *run_of(struct sink *sink)
{
    return profile_run(((struct annex *)sink)->profile);
}

#define FORWARD(sink, call, ...) profile_sink(sink)->ops->call(profile_sink(sink), __VA_ARGS__)

static size_t index_in_run(struct sink *sink, size_t column)
{
    const struct run *run = run_of(sink);
    size_t first = 0;
    while (first < run->column_count && run->columns[first]->spec.is_measured)
        first++;
    return first + column;
}

static struct run_keys begin_run(struct sink *sink)
{
    return (struct run_keys){&run_of(sink)->names, &run_of(sink)->stacks};
}

static void describe_run(struct sink *sink, const struct run_spec *spec)
{
    const struct run *run = run_of(sink);
    struct run_spec joined = *spec;
    joined.format = run->spec.format;
    joined.time_unit = run->spec.time_unit;
    joined.time_label = run->spec.time_label;
    joined.default_column = run->column_count > 0 ? run->columns[0]->spec.name : NULL;
    FORWARD(sink, describe_run, &joined);
}

static void ignore_text(struct sink *sink, struct str text)
{
    (void)sink;
    (void)text;
}

static void ignore_end(struct sink *sink)
{
    (void)sink;
}

static void define_column(struct sink *sink, size_t column, const struct column_spec *spec)
{
    if (index_in_run(sink, column) < MAX_COLUMNS)
        FORWARD(sink, define_column, index_in_run(sink, column), spec);
    else
        FORWARD(sink, add_note, NOTE_DAMAGE, "there are more columns than the limit");
}

static bool has_column(struct sink *sink, size_t column)
{
    return index_in_run(sink, column) < run_of(sink)->column_count;
}

static void clear_column(struct sink *sink, size_t column)
{
    if (has_column(sink, column))
        FORWARD(sink, clear_column, index_in_run(sink, column));
}

static void add_sample(struct sink *sink, size_t column, const struct sample *sample)
{
    if (has_column(sink, column))
        FORWARD(sink, add_sample, index_in_run(sink, column), sample);
}

static void add_cost(struct sink *sink, uint32_t thread, size_t column, struct decimal cost)
{
    if (has_column(sink, column))
        FORWARD(sink, add_cost, thread, index_in_run(sink, column), cost);
}

static void describe_band(struct sink *sink, name_id band, const struct band_facts *facts)
{
    FORWARD(sink, describe_band, band, facts);
}

static void name_thread(struct sink *sink, uint32_t thread, struct str name)
{
    FORWARD(sink, name_thread, thread, name);
}

static void enter(struct sink *sink, uint32_t thread, name_id name, name_id class, int64_t time)
{
    FORWARD(sink, enter, thread, name, class, time);
}

static void leave(struct sink *sink, uint32_t thread, int64_t time)
{
    FORWARD(sink, leave, thread, time);
}

static void enter_about(struct sink *sink, uint32_t thread, name_id name, name_id class,
                        name_id subject, int64_t time)
{
    FORWARD(sink, enter_about, thread, name, class, subject, time);
}

static void enter_detail(struct sink *sink, uint32_t thread, const struct detail_frame *frame,
                         int64_t time)
{
    FORWARD(sink, enter_detail, thread, frame, time);
}

static void leave_detail(struct sink *sink, uint32_t thread, int64_t time)
{
    FORWARD(sink, leave_detail, thread, time);
}

static void add_detail(struct sink *sink, uint32_t thread, name_id name, int64_t time,
                       int64_t calls)
{
    FORWARD(sink, add_detail, thread, name, time, calls);
}

/* The compiler's other lines have gone to the user already. */
static void add_note(struct sink *sink, enum note_kind kind, const char *text)
{
    if (kind != NOTE_CHATTER)
        FORWARD(sink, add_note, kind, text);
}

static void set_remark(struct sink *sink, const char *text)
{
    FORWARD(sink, set_remark, text);
}

struct annex annex_of(struct profile *profile)
{
    /* All that the formats of compilers call. */
    static const struct sink_ops ops = {
        .begin_run = begin_run,
        .describe_run = describe_run,
        .set_title = ignore_text,
        .end_run = ignore_end,
        .define_column = define_column,
        .clear_column = clear_column,
        .add_sample = add_sample,
        .describe_band = describe_band,
        .name_thread = name_thread,
        .enter = enter,
        .leave = leave,
        .enter_about = enter_about,
        .enter_detail = enter_detail,
        .leave_detail = leave_detail,
        .add_cost = add_cost,
        .add_detail = add_detail,
        .add_output = ignore_text,
        .add_note = add_note,
        .set_remark = set_remark,
    };
    return (struct annex){{&ops}, profile};
}

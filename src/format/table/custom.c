/*
 * A line format from the configuration. Lines with the same time make one sample, and a band keeps
 * its value until a line gives another.
 */
#include <stdlib.h>

#include "format/table/counters.h"
#include "format/table/instant.h"

/* Below this many bands, or above this share of them changed, listing changes saves nothing. */
enum { MANY_BANDS = 256, CHANGED_FRACTION = 8 };

/* parser->sample is never cleared: it holds every band's latest value. */
struct custom {
    uint64_t *given_in; /* by name: the sample, from 1 */
    size_t given_capacity;
    uint32_t *changed; /* places in the open sample */
    size_t changed_count;
    size_t changed_capacity;
    int places_sent;
    uint64_t samples;
    double time;
    struct date_cache dates;
    struct calendar calendar;
    bool has_origin;
    int64_t origin;           /* of times that are dates */
    struct counters counters; /* these two are by name, for --rate */
    uint64_t *line_counts;
    size_t line_count_capacity;
};

static void begin_run(struct parser *parser)
{
    const struct custom_format *format = parser->custom;
    const struct run_spec run = {
        .format = format->name,
        .time_unit = format->time_group ? UNIT_SECONDS : UNIT_ROWS,
        .time_label = format->time_group ? "time" : "row",
        .calendar = ((const struct custom *)parser->state)->calendar,
    };
    const struct column_spec column = {
        .name = format->name,
        .unit = parser->table.is_rate ? counters_unit(format->unit, run.time_unit) : format->unit,
        .key = format->band_group > 0 ? KEYED_BY_NAME : KEYED_BY_NOTHING,
    };
    parser_begin_run(parser, &run, &column, 1);
}

static void send_sample(struct parser *parser)
{
    struct custom *custom = parser->state;
    if (custom->changed_count == 0)
        return;
    const struct sample_changes changes = {custom->changed, custom->changed_count};
    struct sample sample = sample_built(&parser->sample, custom->time);
    if (sample.count > MANY_BANDS && changes.count < sample.count / CHANGED_FRACTION &&
        sample.places == custom->places_sent)
        sample.changes = &changes;
    if (parser->sample.overflowed)
        parser_send_sample(parser, 0, custom->time);
    else
        TELL(parser, add_sample, 0, &sample);
    custom->places_sent = sample.places;
    custom->changed_count = 0;
    custom->samples++;
}

static void set_band(struct parser *parser, name_id name, struct decimal value)
{
    struct custom *custom = parser->state;
    struct sample_builder *bands = &parser->sample;
    int64_t *slot = sample_builder_slot(bands, name);
    bands->overflowed |= __builtin_sub_overflow(bands->total, *slot, &bands->total);
    *slot = 0;
    sample_builder_add_decimal(bands, name, value);
    RESERVE(custom->changed, custom->changed_capacity, custom->changed_count + 1);
    custom->changed[custom->changed_count++] = bands->place_of[name];
    custom->given_in[name] = custom->samples + 1;
}

static bool read_time(struct custom *custom, struct str text, double *time)
{
    struct instant instant;
    if (parse_real(text, time))
        return true;
    if (!instant_parse(text, &custom->dates, &instant))
        return false;
    if (!custom->has_origin) {
        custom->origin = instant.seconds;
        custom->calendar = instant_calendar(&instant);
        custom->calendar.origin -= instant.fraction;
    }
    custom->has_origin = true;
    *time = instant.fraction + (double)(instant.seconds - custom->origin);
    return true;
}

/* Without times, each of a band's own lines is one step. */
static bool to_rate(struct parser *parser, name_id name, struct decimal *value)
{
    struct custom *custom = parser->state;
    RESERVE(custom->line_counts, custom->line_count_capacity, (size_t)name + 1);
    const double step = (double)++custom->line_counts[name];
    return counters_to_rate(&custom->counters, parser, name,
                            parser->custom->time_group ? custom->time : step, value);
}

static void read_line(struct parser *parser, struct str line)
{
    struct custom *custom = parser->state;
    const struct custom_format *format = parser->custom;
    struct str groups[MAX_PATTERN_GROUPS];
    struct decimal value;
    double time = custom->time;
    if (!pattern_match(&format->pattern, line, groups, COUNT_OF(groups)) ||
        !parser_decimal(parser, groups[format->value_group], &value) ||
        (format->time_group && !read_time(custom, groups[format->time_group], &time))) {
        parser_pass_over(parser, line);
        return;
    }
    if (!parser->names)
        begin_run(parser);
    const name_id name =
        parser_band(parser, format->band_group ? groups[format->band_group] : str_of(format->name));
    if (name == NO_NAME)
        return;

    RESERVE(custom->given_in, custom->given_capacity, (size_t)name + 1);
    if (time != custom->time || custom->given_in[name] > custom->samples)
        send_sample(parser);
    custom->time = format->time_group ? time : (double)custom->samples + 1;
    if (parser->table.is_rate && !to_rate(parser, name, &value))
        return;
    set_band(parser, name, value);
    if (!format->band_group)
        send_sample(parser);
}

static void settle(struct parser *parser)
{
    if (parser->names)
        TELL(parser, settle, 0);
}

static void finish(struct parser *parser)
{
    send_sample(parser);
    settle(parser);
}

static void release(struct parser *parser)
{
    struct custom *custom = parser->state;
    free(custom->given_in);
    free(custom->changed);
    free(custom->line_counts);
    counters_clear(&custom->counters);
}

const struct format custom_line_format = {
    .name = "custom",
    .state_size = sizeof(struct custom),
    .line = read_line,
    .after_lines = settle,
    .finish = finish,
    .release = release,
    .mixes_output = true,
    .needs_finish = true,
};

/*
 * A line format from the configuration. Lines with the same time make one sample, and a band keeps
 * its value until a line gives another.
 */
#include <stdlib.h>

#include "format/parser.h"
#include "format/table/fields.h"

struct level {
    struct decimal value;
    uint64_t sample; /* the one in which it was last given, from 1 */
};

struct custom {
    struct level *levels; /* by name */
    size_t level_count;
    size_t level_capacity;
    uint64_t samples;
    bool is_open;
    double time;
    bool has_origin;
    int64_t origin; /* of times that are dates */
};

static void begin_run(struct parser *parser)
{
    const struct custom_format *format = parser->custom;
    const struct run_spec run = {
        .format = format->name,
        .time_unit = format->time_group ? UNIT_SECONDS : UNIT_ROWS,
        .time_label = format->time_group ? "time" : "row",
    };
    const struct column_spec column = {
        .name = format->name,
        .unit = format->unit,
        .key = format->band_group > 0 ? KEYED_BY_NAME : KEYED_BY_NOTHING,
    };
    parser_begin_run(parser, &run, &column, 1);
}

static void send_sample(struct parser *parser)
{
    struct custom *custom = parser->state;
    if (!custom->is_open)
        return;
    int places = 0;
    for (size_t i = 0; i < custom->level_count; i++)
        places = MAX(places, custom->levels[i].value.places);
    for (size_t i = 0; i < custom->level_count; i++) {
        int64_t digits = 0;
        if (!decimal_rescale(custom->levels[i].value, places, &digits))
            parser->sample.overflowed = true;
        if (custom->levels[i].sample > 0)
            sample_builder_add(&parser->sample, (name_id)i, digits);
    }

    parser_send_scaled(parser, 0, custom->time, places);
    custom->is_open = false;
    custom->samples++;
}

static bool read_time(struct custom *custom, struct str text, double *time)
{
    int64_t seconds;
    if (parse_real(text, time))
        return true;
    if (!field_instant(text, &seconds, time))
        return false;
    if (!custom->has_origin)
        custom->origin = seconds;
    custom->has_origin = true;
    *time += (double)(seconds - custom->origin);
    return true;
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
        parser_skip(parser, line);
        return;
    }
    if (!parser->names)
        begin_run(parser);
    const name_id name =
        parser_band(parser, format->band_group ? groups[format->band_group] : str_of(format->name));
    if (name == NO_NAME)
        return;

    custom->level_count = MAX(custom->level_count, name + (size_t)1);
    RESERVE(custom->levels, custom->level_capacity, custom->level_count);
    if (time != custom->time || custom->levels[name].sample > custom->samples)
        send_sample(parser);
    custom->levels[name] = (struct level){value, custom->samples + 1};
    custom->time = format->time_group ? time : (double)custom->samples + 1;
    custom->is_open = true;
    if (!format->band_group)
        send_sample(parser);
}

static void release(struct parser *parser)
{
    free(((struct custom *)parser->state)->levels);
}

const struct format custom_line_format = {
    .name = "custom",
    .state_size = sizeof(struct custom),
    .line = read_line,
    .finish = send_sample,
    .release = release,
    .mixes_output = true,
    .needs_finish = true,
};

#include "format/trace/trace_counters.h"

#include <math.h>

#include "base/scan.h"

enum { COUNTER_PLACES = 9, NO_ROOM = MAX_COLUMNS, QUOTED_BYTES = 60 };

static struct str kept_text(struct counters *counters, struct str text)
{
    const name_id id = names_intern(&counters->texts, text);
    return names_text(&counters->texts, id);
}

/* The first counter of a name keeps it, and the others add what tells them from that one. */
static void add_counter(struct counters *counters, struct parser *parser,
                        const struct trace_fields *fields, size_t column)
{
    struct trace_counter *counter = &counters->items[column];
    counter->column = column;
    counter->process = kept_text(counters, trace_fields_value(fields, KEY_PROCESS));
    counter->id = kept_text(counters, trace_fields_value(fields, KEY_ID));
    struct buffer *label = &counters->label;
    buffer_set(label, trace_fields_value(fields, KEY_NAME));

    struct trace_counter **first =
        &counters->firsts[names_intern(&counters->names, buffer_str(label))];
    if (!*first) {
        *first = counter;
    } else {
        counter->namesake = (*first)->namesake;
        (*first)->namesake = counter;
        if (!str_equal((*first)->process, counter->process))
            buffer_printf(label, " (pid %.*s)", STR_ARG(counter->process));
        if (counter->id.length > 0)
            buffer_printf(label, " (id %.*s)", STR_ARG(counter->id));
        else if ((*first)->id.length > 0)
            buffer_add(label, STR(" (no id)"));
    }
    const struct column_spec spec = {
        .name = buffer_text(label),
        .key = KEYED_BY_NAME,
        .stepped = true,
    };
    TELL(parser, define_column, column, &spec);
}

static size_t find_column(struct counters *counters, struct parser *parser,
                          const struct trace_fields *fields, size_t *column_count)
{
    const name_id name = names_find(&counters->names, trace_fields_value(fields, KEY_NAME));
    for (const struct trace_counter *each = name == NO_NAME ? NULL : counters->firsts[name]; each;
         each = each->namesake) {
        if (str_equal(each->process, trace_fields_value(fields, KEY_PROCESS)) &&
            str_equal(each->id, trace_fields_value(fields, KEY_ID)))
            return each->column;
    }
    if (*column_count == MAX_COLUMNS)
        return NO_ROOM;
    add_counter(counters, parser, fields, *column_count);
    return (*column_count)++;
}

static void warn_once(struct parser *parser, const struct trace_fields *fields, bool *has_warned,
                      const char *fault)
{
    if (!*has_warned)
        parser_note(parser, NOTE_WARNING, "the counter \"%.*s\" %s",
                    STR_ARG(str_head(trace_fields_value(fields, KEY_NAME), QUOTED_BYTES)), fault);
    *has_warned = true;
}

/* Keeps the members that are numbers. Returns their count; *size is the sum of their sizes. */
static size_t read_members(const struct trace_fields *fields, int *places, double *size)
{
    size_t count = 0;
    for (size_t i = 0; i < fields->member_count; i++) {
        struct trace_member member = fields->members[i];
        const struct str text = trace_fields_text(fields, member.value);
        const bool is_whole =
            scan_count(text.at, str_end(text), &member.number.digits) == str_end(text);
        const enum number_status status =
            is_whole ? NUMBER_OK : parse_decimal(text, &member.number);
        if (status == NUMBER_BAD)
            continue;
        *size += status == NUMBER_OK ? fabs(decimal_value(member.number)) : INFINITY;
        *places = MIN(MAX(*places, member.number.places), COUNTER_PLACES);
        fields->members[count++] = member;
    }
    return count;
}

void counters_take(struct counters *counters, struct parser *parser, struct nesting *nesting,
                   const struct trace_fields *fields, int64_t time, size_t *column_count)
{
    int wanted = 0;
    double size = 0;
    const size_t count = read_members(fields, &wanted, &size);
    if (count == 0 && fields->has_arguments) {
        parser_note(parser, NOTE_SKIPPED, "a counter without a number among its arguments");
        return;
    }
    const size_t column = find_column(counters, parser, fields, column_count);
    if (column == NO_ROOM) {
        warn_once(
            parser, fields, &counters->warned_of_count,
            "and further new ones are left out: there are more than the limit of 256 columns");
        return;
    }
    if (size >= 0x1p63) {
        warn_once(parser, fields, &counters->warned_of_size,
                  "overflows the limit of 63 bits; such values are left out");
        return;
    }
    struct trace_event event = {
        .time = time,
        .costs = {-1, -1},
        .phase = TRACE_LAST_COUNTER,
        .thread = (uint32_t)column,
        .name = NO_NAME,
        .detail = NO_NAME,
        .places = wanted,
    };
    while (size * decimal_unit(event.places) >= 0x1p63)
        event.places--;
    if (event.places < wanted)
        warn_once(parser, fields, &counters->warned_of_rounding,
                  "has a large value beside a fraction, which is rounded to fit 63 bits");

    if (count == 0)
        nesting_add(nesting, &event, NULL, 0);
    for (size_t i = 0; i < count; i++) {
        const struct trace_member *member = &fields->members[i];
        event.phase = i + 1 < count ? TRACE_COUNTER : TRACE_LAST_COUNTER;
        event.name = parser_band(parser, trace_fields_text(fields, member->key));
        event.length = member->number.digits;
        if (member->number.places != event.places)
            rescale_digits(&event.length, member->number.places, event.places);
        if (!parser->failed)
            nesting_add(nesting, &event, NULL, 0);
    }
}

void counters_free(struct counters *counters)
{
    names_free(&counters->names);
    names_free(&counters->texts);
    buffer_free(&counters->label);
}

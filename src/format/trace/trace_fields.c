#include "format/trace/trace_fields.h"

#include <stdlib.h>

#include "format/trace/coq.h"

struct key_name {
    const char *text;
    enum trace_key key;
};

static const struct key_name event_keys[] = {
    {"name", KEY_NAME},   {"ph", KEY_PHASE},           {"ts", KEY_TIME},
    {"pid", KEY_PROCESS}, {"tid", KEY_THREAD},         {"args", KEY_ARGUMENTS},
    {"dur", KEY_LENGTH},  {"tdur", KEY_THREAD_LENGTH}, {"id", KEY_ID},
};

static const struct key_name argument_keys[] = {
    {"subtimes", KEY_SUBTIMES}, {"major_words", KEY_MAJOR}, {"minor_words", KEY_MINOR},
    {"major", KEY_MAJOR},       {"minor", KEY_MINOR},       {"cmd", KEY_COMMAND},
    {"line", KEY_LINE},         {"detail", KEY_DETAIL},     {"name", KEY_ARGUMENT_NAME},
};

/* Once the loop is unrolled, each memcmp compiles to comparisons of integers. */
static inline enum trace_key find_key(const struct key_name *keys, size_t count, struct str text)
{
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        const size_t length = strlen(keys[i].text);
        if (text.length == length && memcmp(text.at, keys[i].text, length) == 0)
            return keys[i].key;
    }
    return KEY_OTHER;
}

enum trace_key trace_event_key(struct str text)
{
    return find_key(event_keys, COUNT_OF(event_keys), text);
}

enum trace_key trace_argument_key(struct str text)
{
    return find_key(argument_keys, COUNT_OF(argument_keys), text);
}

void trace_fields_clear(struct trace_fields *fields)
{
    static const struct text_span none[KEPT_KEYS];
    memcpy(fields->values, none, sizeof none);
    fields->member_count = fields->subtime_count = 0;
    fields->has_arguments = false;
}

void trace_fields_free(struct trace_fields *fields)
{
    free(fields->members);
    free(fields->subtimes);
}

void trace_fields_add_member(struct trace_fields *fields, struct text_span key,
                             struct text_span value)
{
    if (fields->member_count == MAX_BANDS)
        return;
    RESERVE(fields->members, fields->member_capacity, fields->member_count + 1);
    fields->members[fields->member_count++] = (struct trace_member){.key = key, .value = value};
}

void trace_fields_add_subtime(struct trace_fields *fields, struct parser *parser, struct str name,
                              struct str value)
{
    RESERVE(fields->subtimes, fields->subtime_capacity, fields->subtime_count + 1);
    struct trace_subtime *subtime = &fields->subtimes[fields->subtime_count];
    subtime->name = parser_frame(parser, name);
    fields->subtime_count += coq_subtime(value, &subtime->nanoseconds, &subtime->calls);
}

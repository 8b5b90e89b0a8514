/* What is kept of one trace event while its JSON is read, by yajl or by trace_scan. */
#ifndef HEAPTOP_FORMAT_TRACE_TRACE_FIELDS_H
#define HEAPTOP_FORMAT_TRACE_TRACE_FIELDS_H

#include "format/trace/trace_nesting.h"

/* The values that are kept, then the keys that lead to them. */
enum trace_key {
    KEY_NAME,
    KEY_PHASE,
    KEY_TIME,
    KEY_LENGTH,
    KEY_THREAD_LENGTH,
    KEY_PROCESS,
    KEY_THREAD,
    KEY_ID,
    KEY_ARGUMENT_NAME,
    KEY_COMMAND,
    KEY_LINE,
    KEY_DETAIL,
    KEY_MINOR,
    KEY_MAJOR,
    KEPT_KEYS,
    KEY_ARGUMENTS = KEPT_KEYS,
    KEY_SUBTIMES,
    KEY_OTHER,
};

/* A piece of the event's text, which may move as it grows. */
struct text_span {
    uint32_t start;
    uint32_t length;
};

/* A number among the arguments. Only the phase, which may come later, tells if it is a counter. */
struct trace_member {
    struct text_span key;
    struct text_span value;
    struct decimal number;
};

struct trace_fields {
    const char *text; /* borrowed */
    struct text_span values[KEPT_KEYS];
    struct trace_member *members;
    size_t member_count;
    size_t member_capacity;
    bool has_arguments;
    struct trace_subtime *subtimes;
    size_t subtime_count;
    size_t subtime_capacity;
};

enum trace_key trace_event_key(struct str text);
enum trace_key trace_argument_key(struct str text);

void trace_fields_clear(struct trace_fields *fields);
void trace_fields_free(struct trace_fields *fields);
void trace_fields_add_member(struct trace_fields *fields, struct text_span key,
                             struct text_span value);
void trace_fields_add_subtime(struct trace_fields *fields, struct parser *parser, struct str name,
                              struct str value);

static inline struct str trace_fields_text(const struct trace_fields *fields,
                                           struct text_span extent)
{
    return (struct str){fields->text + extent.start, extent.length};
}

static inline struct str trace_fields_value(const struct trace_fields *fields, enum trace_key key)
{
    return trace_fields_text(fields, fields->values[key]);
}

/* Bazel writes a counter's numbers as strings. */
static inline bool trace_may_be_number(struct str string)
{
    return string.length > 0 && (is_digit(string.at[0]) || string.at[0] == '-');
}

#endif

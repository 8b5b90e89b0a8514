#include "format/trace/trace_scan.h"

#include "base/scan.h"

enum { LONGEST_EVENT = MIB };
enum level { IN_EVENT, IN_ARGUMENTS, IN_SUBTIMES };

struct cursor {
    const char *at;
    const char *end;
};

/* Skips white space, and tells the byte after it; NUL at the end. */
static inline char peek(struct cursor *cursor)
{
    for (; cursor->at < cursor->end; cursor->at++) {
        const char next = *cursor->at;
        if (next > ' ' || !(next == ' ' || next == '\n' || next == '\r' || next == '\t'))
            return next;
    }
    return '\0';
}

static inline bool take(struct cursor *cursor, char expected)
{
    if (peek(cursor) != expected)
        return false;
    cursor->at++;
    return true;
}

/* From after the opening quote. */
static inline bool take_string(struct cursor *cursor, struct str *text)
{
    const char *stop = scan_until(cursor->at, cursor->end, '"', '\\');
    if (stop == cursor->end || *stop != '"')
        return false;
    *text = str_between(cursor->at, stop);
    cursor->at = stop + 1;
    return true;
}

static inline bool take_digits(struct cursor *cursor)
{
    int64_t unused;
    const char *start = cursor->at;
    cursor->at = scan_count(start, cursor->end, &unused);
    return cursor->at > start;
}

static inline bool take_number(struct cursor *cursor, struct str *text)
{
    const char *start = cursor->at;
    cursor->at += peek(cursor) == '-';
    const char *whole = cursor->at;
    if (!take_digits(cursor) || (*whole == '0' && cursor->at > whole + 1))
        return false;
    if (cursor->at < cursor->end && *cursor->at == '.') {
        cursor->at++;
        if (!take_digits(cursor))
            return false;
    }
    *text = str_between(start, cursor->at);
    return true;
}

static inline struct text_span extent_of(const struct trace_fields *fields, struct str text)
{
    return (struct text_span){(uint32_t)(text.at - fields->text), (uint32_t)text.length};
}

/* From after the event's opening brace. Returns where it ends, or NULL. */
static const char *take_event(struct parser *parser, struct cursor cursor,
                              struct trace_fields *fields)
{
    for (enum level level = IN_EVENT;;) {
        struct str name;
        struct str value;
        if (!take(&cursor, '"') || !take_string(&cursor, &name) || !take(&cursor, ':'))
            return NULL;
        const enum trace_key key = level == IN_EVENT       ? trace_event_key(name)
                                   : level == IN_ARGUMENTS ? trace_argument_key(name)
                                                           : KEY_OTHER;
        if (key == KEY_ARGUMENTS || key == KEY_SUBTIMES) {
            if (!take(&cursor, '{'))
                return NULL;
            level++;
            if (peek(&cursor) != '}')
                continue;
        } else {
            const bool is_string = take(&cursor, '"');
            if (is_string ? !take_string(&cursor, &value) : !take_number(&cursor, &value))
                return NULL;
            if (key < KEPT_KEYS)
                fields->values[key] = extent_of(fields, value);
            fields->has_arguments |= level == IN_ARGUMENTS;
            if (level == IN_ARGUMENTS &&
                (!is_string || (key == KEY_OTHER && trace_may_be_number(value))))
                trace_fields_add_member(fields, extent_of(fields, name), extent_of(fields, value));
            if (level == IN_SUBTIMES)
                trace_fields_add_subtime(fields, parser, name, value);
        }

        for (; !take(&cursor, ','); level--) {
            if (!take(&cursor, '}'))
                return NULL;
            if (level == IN_EVENT)
                return cursor.at;
        }
    }
}

size_t trace_scan_event(struct parser *parser, struct str bytes, struct trace_fields *fields)
{
    struct cursor cursor = {bytes.at, str_end(str_head(bytes, LONGEST_EVENT))};
    if (!take(&cursor, ',') || !take(&cursor, '{'))
        return 0;
    trace_fields_clear(fields);
    fields->text = bytes.at;
    const char *end = take_event(parser, cursor, fields);
    return end ? (size_t)(end - bytes.at) : 0;
}

/* Trace Event JSON, from Coq, clang, Node and Chrome: reads the events and hands them to nesting.
 */
#include <stdlib.h>

#include "base/scan.h"
#include "format/json_stream.h"
#include "format/trace/coq.h"
#include "format/trace/trace_counters.h"
#include "format/trace/trace_scan.h"

enum { NANOSECOND_PLACES = 3 };

struct trace {
    struct json_stream stream;
    struct nesting *nesting;
    bool in_object;      /* the document is {"traceEvents": ...} rather than an array */
    bool expects_events; /* the next array holds the events */
    size_t event_depth;  /* zero outside that array */

    struct trace_fields fields;
    /* Of an event that yajl is reading. */
    struct buffer text;
    enum trace_key keys[2]; /* the present one of the event, and of its arguments */
    struct text_span inner_key;

    uint32_t last_thread;
    struct str last_ids[2]; /* its pid and tid, within its name */
    struct names threads;   /* "pid/tid" */
    struct counters counters;
    struct coq_source source;
    struct trace_event *includes; /* begun and not yet ended */
    size_t include_count;
    size_t include_capacity;
    size_t column_count;
    bool has_costs;
    uint64_t undrawn_events;
    struct buffer label;
};

static const struct run_spec run = {
    .format = "trace",
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
    .empty_hint = "No span yet. Coq writes its trace 64 KiB at a time, and clang at its end.",
    .empty_end_hint = "The trace has no spans.",
};

static bool has_key(struct str fragment, const char *quoted)
{
    const char *at = str_find(fragment, str_of(quoted));
    return at && str_starts(str_trim(str_between(at + strlen(quoted), str_end(fragment))), ":");
}

static bool claims_fragment(struct str fragment)
{
    return has_key(fragment, "\"traceEvents\"") || has_key(fragment, "\"ph\"");
}

static struct str value_of(const struct trace *trace, enum trace_key key)
{
    return trace_fields_value(&trace->fields, key);
}

static struct text_span keep(struct parser *parser, struct str text)
{
    struct trace *trace = parser->state;
    if (trace->text.length + text.length > MAX_TRACE_EVENT_BYTES) {
        parser_note(parser, NOTE_FAILURE, "an event is longer than the limit of %d MiB",
                    MAX_TRACE_EVENT_BYTES / MIB);
        return (struct text_span){0};
    }
    const struct text_span extent = {(uint32_t)trace->text.length, (uint32_t)text.length};
    buffer_add(&trace->text, text);
    trace->fields.text = buffer_text(&trace->text);
    return extent;
}

static void begin_run(struct parser *parser)
{
    static const struct column_spec clock = {"time", UNIT_MICROSECONDS, .kind = COLUMN_CLOCK};
    struct trace *trace = parser->state;
    parser_begin_run(parser, &run, &clock, 1);
    trace->column_count = 1;
    trace->nesting = nesting_new(parser);
}

/* Ids are so short that a loop is faster than memcmp. */
static bool is_same_id(struct str a, struct str b)
{
    size_t i = 0;
    while (i < a.length && i < b.length && a.at[i] == b.at[i])
        i++;
    return i == a.length && i == b.length;
}

static uint32_t event_thread(struct parser *parser)
{
    struct trace *trace = parser->state;
    const struct str pid = value_of(trace, KEY_PROCESS);
    const struct str tid = value_of(trace, KEY_THREAD);
    if (trace->threads.count > 0 && is_same_id(pid, trace->last_ids[0]) &&
        is_same_id(tid, trace->last_ids[1]))
        return trace->last_thread;

    buffer_set(&trace->label, pid);
    buffer_add_char(&trace->label, '/');
    buffer_add(&trace->label, tid);
    const size_t known = trace->threads.count;
    const uint32_t thread = names_intern(&trace->threads, buffer_str(&trace->label));
    if (thread >= MAX_THREADS) {
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d threads", MAX_THREADS);
    } else if (thread == known) {
        char *name = xformat("thread %s", buffer_text(&trace->label));
        TELL(parser, name_thread, thread, str_of(name));
        free(name);
    }
    trace->last_thread = thread;
    trace->last_ids[0] = str_head(names_text(&trace->threads, thread), pid.length);
    trace->last_ids[1] = str_from(names_text(&trace->threads, thread), pid.length + 1);
    return thread;
}

static void take_metadata(struct parser *parser)
{
    struct trace *trace = parser->state;
    const struct str name = value_of(trace, KEY_ARGUMENT_NAME);
    if (str_is(value_of(trace, KEY_NAME), "process_name"))
        TELL(parser, set_title, name);
    if (!str_is(value_of(trace, KEY_NAME), "thread_name"))
        return;
    const uint32_t thread = event_thread(parser);
    char *label =
        xformat("%.*s (thread %s)", STR_ARG(name), names_text(&trace->threads, thread).at);
    if (!parser->failed)
        TELL(parser, name_thread, thread, str_of(label));
    free(label);
}

static void read_costs(struct parser *parser, struct trace_event *event)
{
    static const struct column_spec costs[TRACE_COSTS] = {
        {.name = "minor", .unit = UNIT_BYTES, .kind = COLUMN_TOTAL_COST},
        {.name = "major", .unit = UNIT_BYTES, .kind = COLUMN_TOTAL_COST},
    };
    struct trace *trace = parser->state;
    event->costs[0] = coq_allocated_bytes(value_of(trace, KEY_MINOR));
    event->costs[1] = coq_allocated_bytes(value_of(trace, KEY_MAJOR));
    if (trace->has_costs || (event->costs[0] < 0 && event->costs[1] < 0))
        return;
    if (trace->column_count + TRACE_COSTS > MAX_COLUMNS) {
        parser_note(parser, NOTE_FAILURE, "more than the limit of %d columns", MAX_COLUMNS);
        return;
    }
    nesting_set_cost_column(trace->nesting, trace->column_count);
    for (size_t i = 0; i < TRACE_COSTS; i++)
        TELL(parser, define_column, trace->column_count++, &costs[i]);
    trace->has_costs = true;
}

static bool read_nanoseconds(const struct trace *trace, enum trace_key key, int64_t *nanoseconds)
{
    /* Half the range, so that no difference of two times overflows. */
    const int64_t limit = INT64_MAX / 2;
    const struct str text = value_of(trace, key);
    int64_t whole;
    if (text.length > 0 && scan_count(text.at, str_end(text), &whole) == str_end(text) &&
        whole < limit / 1000) {
        *nanoseconds = whole * 1000;
        return true;
    }
    return parse_scaled(text, NANOSECOND_PLACES, nanoseconds) == NUMBER_OK &&
           *nanoseconds < limit && *nanoseconds >= -limit;
}

/* clang appends a sum for each name, on an invented thread. Up to clang 10, one such tid is the
 * pid. */
static bool is_clang_total(const struct trace *trace, const struct trace_event *event)
{
    const struct trace_fields *fields = &trace->fields;
    if (event->phase != TRACE_COMPLETE || event->time != 0 ||
        !str_starts(value_of(trace, KEY_NAME), "Total "))
        return false;
    for (size_t i = 0; i < fields->member_count; i++) {
        if (str_is(trace_fields_text(fields, fields->members[i].key), "avg ms"))
            return true;
    }
    return !str_equal(value_of(trace, KEY_PROCESS), value_of(trace, KEY_THREAD));
}

/* Chrome leaves out the duration of a span that it did not finish. */
static bool read_length(const struct trace *trace, int64_t *length)
{
    const enum trace_key key =
        value_of(trace, KEY_LENGTH).length > 0 ? KEY_LENGTH : KEY_THREAD_LENGTH;
    return value_of(trace, key).length == 0 || read_nanoseconds(trace, key, length);
}

static void take_span(struct parser *parser, struct trace_event *event)
{
    struct trace *trace = parser->state;
    const struct str name = value_of(trace, KEY_NAME);
    if (is_clang_total(trace, event))
        return;
    if (event->phase == TRACE_COMPLETE && !read_length(trace, &event->length)) {
        parser_note(parser, NOTE_SKIPPED, "a span whose \"dur\" is no number");
        return;
    }
    event->length = MAX(event->length, 0);
    event->thread = event_thread(parser);

    if (name.length > 0 || event->phase != TRACE_END)
        event->name = parser_frame(parser, name.length > 0 ? name : STR("(unnamed)"));
    event->label = event->name;
    if (trace->fields.values[KEY_COMMAND].length > 0 && str_is(name, "command")) {
        coq_command_label(&trace->label, value_of(trace, KEY_COMMAND), value_of(trace, KEY_LINE));
        event->label = parser_frame(parser, buffer_str(&trace->label));
        const struct coq_sentence sentence =
            coq_source_find(&trace->source, parser, value_of(trace, KEY_COMMAND));
        if (sentence.line > 0)
            nesting_set_lemma(trace->nesting, event->label, sentence);
    }
    if (trace->fields.values[KEY_DETAIL].length > 0)
        event->detail = parser_frame(parser, value_of(trace, KEY_DETAIL));
    if (event->phase != TRACE_BEGIN)
        read_costs(parser, event);
    if (!parser->failed)
        nesting_add(trace->nesting, event, trace->fields.subtimes, trace->fields.subtime_count);
}

/* From version 19, clang writes the time in a header as a pair of asynchronous events. */
static void take_include(struct parser *parser, struct trace_event *event, bool is_begin)
{
    struct trace *trace = parser->state;
    if (is_begin && trace->include_count < MAX_DEPTH) {
        event->phase = TRACE_INCLUDE;
        event->thread = event_thread(parser);
        event->name = event->label = parser_frame(parser, value_of(trace, KEY_NAME));
        if (trace->fields.values[KEY_DETAIL].length > 0)
            event->detail = parser_frame(parser, value_of(trace, KEY_DETAIL));
        RESERVE(trace->includes, trace->include_capacity, trace->include_count + 1);
        trace->includes[trace->include_count++] = *event;
    } else if (!is_begin && trace->include_count > 0) {
        struct trace_event *include = &trace->includes[--trace->include_count];
        include->length = MAX(event->time - include->time, 0);
        nesting_add(trace->nesting, include, NULL, 0);
    } else {
        trace->undrawn_events++;
    }
}

static void take_event(struct parser *parser)
{
    struct trace *trace = parser->state;
    const struct str phase = value_of(trace, KEY_PHASE);
    const char letter = phase.length == 1 ? phase.at[0] : '\0';
    const bool is_include =
        (letter == 'b' || letter == 'e') && str_is(value_of(trace, KEY_NAME), "Source");
    const bool drawn =
        is_include || letter == 'B' || letter == 'E' || letter == 'X' || letter == 'C';
    struct trace_event event = {.costs = {-1, -1}, .name = NO_NAME, .detail = NO_NAME};
    if (letter == 'M') {
        take_metadata(parser);
    } else if (phase.length == 1 && !drawn) {
        trace->undrawn_events++;
    } else if (!drawn || !read_nanoseconds(trace, KEY_TIME, &event.time)) {
        parser_note(parser, NOTE_SKIPPED, "an event without a usable \"ph\" and \"ts\"");
    } else if (letter == 'C') {
        counters_take(&trace->counters, parser, trace->nesting, &trace->fields, event.time,
                      &trace->column_count);
    } else if (is_include) {
        take_include(parser, &event, letter == 'b');
    } else {
        event.phase = letter == 'B' ? TRACE_BEGIN : letter == 'E' ? TRACE_END : TRACE_COMPLETE;
        take_span(parser, &event);
    }
}

static size_t take_plain_events(struct parser *parser, struct str bytes)
{
    struct trace *trace = parser->state;
    size_t used = 0;
    while (!parser->failed) {
        const size_t length = trace_scan_event(parser, str_from(bytes, used), &trace->fields);
        if (length == 0)
            break;
        used += length;
        parser->offset = trace->stream.offset + used;
        take_event(parser);
    }
    return used;
}

/* 0 among an event's keys, 1 among its arguments, 2 among subtimes; more elsewhere. */
static size_t level_in_event(const struct trace *trace)
{
    const size_t level = trace->stream.depth - trace->event_depth;
    if (trace->event_depth == 0 || (level > 0 && trace->keys[0] != KEY_ARGUMENTS) ||
        (level > 1 && trace->keys[1] != KEY_SUBTIMES))
        return SIZE_MAX;
    return level;
}

static int on_key(void *context, const unsigned char *bytes, size_t length)
{
    struct trace *trace = ((struct parser *)context)->state;
    const struct str text = json_text(bytes, length);
    const size_t level = level_in_event(trace);
    if (level == 0)
        trace->keys[0] = trace_event_key(text);
    else if (level == 1)
        trace->keys[1] = trace_argument_key(text);
    else if (trace->stream.depth == 1)
        trace->expects_events = str_is(text, "traceEvents");
    trace->fields.has_arguments |= level == 1;
    if (level == 1 || level == 2)
        trace->inner_key = keep(context, text);
    return 1;
}

static int take_value(void *context, struct str text, bool is_number)
{
    struct trace *trace = ((struct parser *)context)->state;
    struct trace_fields *fields = &trace->fields;
    const size_t level = level_in_event(trace);
    if (level == 1 && (is_number || (trace->keys[1] == KEY_OTHER && trace_may_be_number(text))))
        trace_fields_add_member(fields, trace->inner_key, keep(context, text));
    if (level < 2 && trace->keys[level] < KEPT_KEYS)
        fields->values[trace->keys[level]] = keep(context, text);
    else if (level == 2)
        trace_fields_add_subtime(fields, context, trace_fields_text(fields, trace->inner_key),
                                 text);
    return 1;
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    return take_value(context, json_text(bytes, length), false);
}

static int on_number(void *context, const char *text, size_t length)
{
    return take_value(context, (struct str){text, length}, true);
}

/* Only a duration that is null differs from one that is absent. */
static int on_null(void *context)
{
    const struct trace *trace = ((struct parser *)context)->state;
    const bool is_length = level_in_event(trace) == 0 && trace->keys[0] == KEY_LENGTH;
    return !is_length || take_value(context, STR("null"), false);
}

static int on_boolean(void *context, int value)
{
    (void)value;
    return on_null(context);
}

static int on_map(void *context)
{
    struct trace *trace = ((struct parser *)context)->state;
    if (trace->stream.depth == 0)
        trace->in_object = true;
    if (trace->stream.depth + 1 == trace->event_depth) {
        buffer_truncate(&trace->text, 0);
        trace_fields_clear(&trace->fields);
        trace->fields.text = buffer_text(&trace->text);
        trace->keys[0] = trace->keys[1] = KEY_OTHER;
        trace->inner_key = (struct text_span){0};
    }
    return json_stream_open(&trace->stream);
}

static int on_array(void *context)
{
    struct parser *parser = context;
    struct trace *trace = parser->state;
    if (trace->stream.depth == 0)
        trace->in_object = false;
    if (trace->stream.depth == 0 ||
        (trace->stream.depth == 1 && trace->in_object && trace->expects_events)) {
        trace->event_depth = trace->stream.depth + 2;
        if (!parser->names)
            begin_run(parser);
    } else if (trace->stream.depth + 1 == trace->event_depth) {
        trace->keys[0] = KEY_OTHER;
    }
    return json_stream_open(&trace->stream);
}

static int on_map_end(void *context)
{
    struct trace *trace = ((struct parser *)context)->state;
    if (trace->stream.depth == trace->event_depth) {
        json_stream_end_record(&trace->stream);
        take_event(context);
    }
    return json_stream_close(&trace->stream);
}

static int on_array_end(void *context)
{
    struct trace *trace = ((struct parser *)context)->state;
    if (trace->stream.depth + 1 == trace->event_depth) {
        trace->event_depth = 0;
        parser_end_run(context);
    }
    return json_stream_close(&trace->stream);
}

/* Between events a fault is another program's line, or a stray comma. */
static const char *restart(struct parser *parser)
{
    struct trace *trace = parser->state;
    const size_t event_depth = trace->event_depth;
    trace->event_depth = 0;
    if (parser->names && trace->stream.depth >= event_depth && event_depth > 0)
        parser_note(parser, NOTE_DAMAGE,
                    "malformed JSON; reading resumes at the next line that "
                    "starts an event");
    return event_depth == 0 ? NULL : trace->in_object ? "{\"traceEvents\":[" : "[";
}

static void start(struct parser *parser, struct str text)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_map,
        .yajl_map_key = on_key,
        .yajl_end_map = on_map_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_array_end,
    };
    (void)text;
    ((struct trace *)parser->state)->stream =
        (struct json_stream){.parser = parser,
                             .callbacks = &callbacks,
                             .restart = restart,
                             .take_records = take_plain_events};
}

static void feed(struct parser *parser, struct str bytes)
{
    json_stream_feed(&((struct trace *)parser->state)->stream, bytes);
}

static void flush(struct parser *parser)
{
    nesting_flush(((struct trace *)parser->state)->nesting);
}

static void finish(struct parser *parser)
{
    struct trace *trace = parser->state;
    /* The array form may end after any event, without its closing bracket. */
    const bool may_end = !trace->in_object && trace->stream.depth <= 1;
    const bool is_closed = json_stream_finish(&trace->stream) || may_end;
    if (!trace->nesting)
        return;
    trace->undrawn_events += trace->include_count;
    const size_t open = nesting_finish(trace->nesting);
    if (open > 0)
        parser_note(parser, NOTE_DAMAGE,
                    "the input ends with %s open, counted up to the last event",
                    format_plural(open, "span").text);
    else if (!is_closed)
        parser_note(parser, NOTE_DAMAGE, "the input ends before the JSON does");
    else if (may_end)
        parser_end_run(parser);
    if (trace->undrawn_events > 0)
        parser_note(parser, NOTE_OMISSION,
                    "Not drawn: %s of the instant, asynchronous and other kinds.",
                    format_plural(trace->undrawn_events, "event").text);
}

static void release(struct parser *parser)
{
    struct trace *trace = parser->state;
    json_stream_free(&trace->stream);
    nesting_free(trace->nesting);
    names_free(&trace->threads);
    coq_source_free(&trace->source);
    counters_free(&trace->counters);
    trace_fields_free(&trace->fields);
    free(trace->includes);
    buffer_free(&trace->text);
    buffer_free(&trace->label);
}

const struct format trace_format = {
    .name = "trace",
    .state_size = sizeof(struct trace),
    .claims_fragment = claims_fragment,
    .start = start,
    .feed = feed,
    .flush = flush,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};

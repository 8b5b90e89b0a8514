#include "format/trace/trace_nesting.h"

#include <stdlib.h>

#include "base/sorter.h"
#include "format/resend.h"
#include "format/trace/clang.h"

enum { SEARCHED_FRAMES = 64 };

struct thread {
    struct trace_event *open; /* begins; or, when nesting sorted spans, the spans */
    size_t depth;
    size_t capacity;
    int64_t latest;
    /* An end that matches no open span waits for one event: its begin may have the same time. */
    bool has_stray_end;
    struct trace_event stray_end;
    struct inner_times inner_times;
};

struct nesting {
    struct parser *parser;
    size_t cost_column;
    struct clang_names clang;
    struct subtimes subtimes;
    struct coq_sentence *sentences; /* by label; zeroed where nothing is known */
    size_t sentence_capacity;
    struct thread *threads;
    size_t thread_count;
    size_t thread_capacity;
    int64_t latest_counts[MAX_COLUMNS];
    bool is_counter[MAX_COLUMNS];

    struct spill_log spill;
    uint64_t count;
    int64_t logged_time;
    int64_t origin;
    int64_t end;
    bool is_out_of_order;
    bool has_subtimes;
    uint64_t count_when_resent;

    struct sorter spans; /* filled instead of the sink while sending again */
    uint64_t unmatched_ends;
    uint64_t clipped_spans;
};

static bool is_complete(const struct trace_event *event)
{
    return event->phase == TRACE_COMPLETE || event->phase == TRACE_INCLUDE;
}

static int by_time(const void *left, const void *right)
{
    const struct trace_event *a = left;
    const struct trace_event *b = right;
    return a->time != b->time ? ORDER(a->time, b->time) : ORDER(a->serial, b->serial);
}

static int parents_first(const void *left, const void *right)
{
    const struct trace_event *a = left;
    const struct trace_event *b = right;
    return a->time == b->time && a->length != b->length ? ORDER(b->length, a->length)
                                                        : by_time(a, b);
}

struct nesting *nesting_new(struct parser *parser)
{
    struct nesting *nesting = xcalloc(1, sizeof *nesting);
    nesting->parser = parser;
    nesting->spans =
        (struct sorter){.record_size = sizeof(struct trace_event), .compare = parents_first};
    return nesting;
}

void nesting_free(struct nesting *nesting)
{
    if (!nesting)
        return;
    for (size_t i = 0; i < nesting->thread_count; i++) {
        free(nesting->threads[i].open);
        free(nesting->threads[i].inner_times.items);
    }
    clang_names_free(&nesting->clang);
    subtimes_free(&nesting->subtimes);
    free(nesting->sentences);
    free(nesting->threads);
    spill_free(&nesting->spill);
    free(nesting);
}

void nesting_set_cost_column(struct nesting *nesting, size_t column)
{
    nesting->cost_column = column;
}

void nesting_set_lemma(struct nesting *nesting, name_id label, struct coq_sentence sentence)
{
    RESERVE(nesting->sentences, nesting->sentence_capacity, (size_t)label + 1);
    /* A span with that label may be open, and must be left as it was entered. */
    if (nesting->sentences[label].line == 0)
        nesting->sentences[label] = sentence;
}

static bool has_lemma(const struct nesting *nesting, const struct trace_event *span)
{
    return span->label < nesting->sentence_capacity && nesting->sentences[span->label].line > 0 &&
           nesting->sentences[span->label].lemma != NO_NAME;
}

static int64_t since_origin(const struct nesting *nesting, int64_t time)
{
    return add_saturating(time, -nesting->origin);
}

static bool push_open(struct nesting *nesting, const struct trace_event *event)
{
    struct thread *thread = &nesting->threads[event->thread];
    if (thread->depth == MAX_DEPTH) {
        parser_fail_depth(nesting->parser);
        return false;
    }
    RESERVE(thread->open, thread->capacity, thread->depth + 1);
    thread->open[thread->depth++] = *event;
    return true;
}

static void send_enter(struct nesting *nesting, const struct trace_event *span)
{
    struct parser *parser = nesting->parser;
    const int64_t time = since_origin(nesting, span->time);
    const name_id subject = span->detail == NO_NAME
                                ? NO_NAME
                                : clang_subject(&nesting->clang, parser, span->name, span->detail);
    if (has_lemma(nesting, span)) {
        const struct detail_frame lemma = coq_lemma_frame(parser, nesting->sentences[span->label]);
        TELL(parser, enter_detail, span->thread, &lemma, time);
    }
    if (subject != NO_NAME)
        TELL(parser, enter_about, span->thread, span->label, span->name, subject, time);
    else
        TELL(parser, enter, span->thread, span->label, span->name, time);
}

static void send_leave(struct nesting *nesting, const struct trace_event *span)
{
    struct parser *parser = nesting->parser;
    for (size_t i = 0; i < TRACE_COSTS; i++) {
        if (span->costs[i] >= 0)
            TELL(parser, add_cost, span->thread, nesting->cost_column + i,
                 (struct decimal){span->costs[i], 0});
    }
    if (span->detail != NO_NAME)
        TELL(parser, add_detail, span->thread, span->detail, span->length, 1);
    const int64_t end = since_origin(nesting, add_saturating(span->time, span->length));
    TELL(parser, leave, span->thread, end);
    if (has_lemma(nesting, span))
        TELL(parser, leave_detail, span->thread, end);
}

static void begin_span(struct nesting *nesting, const struct trace_event *begin)
{
    if (push_open(nesting, begin) && !nesting->is_out_of_order)
        send_enter(nesting, begin);
}

/* `end` is NULL for a span that is closed without an end event of its own. */
static void end_span(struct nesting *nesting, struct thread *thread, int64_t time,
                     const struct trace_event *end, const struct trace_subtime *subtimes,
                     size_t subtime_count)
{
    struct trace_event *span = &thread->open[--thread->depth];
    span->length = add_saturating(time, -span->time);
    if (end)
        memcpy(span->costs, end->costs, sizeof span->costs);
    if (nesting->is_out_of_order) {
        sorter_add(&nesting->spans, span);
        return;
    }
    const struct ended_span ended = {
        span->thread, thread->depth, span->name,   since_origin(nesting, time),
        span->length, subtimes,      subtime_count};
    subtimes_send(&nesting->subtimes, &thread->inner_times, nesting->parser, &ended);
    send_leave(nesting, span);
}

/* A stray end closes the innermost span, whatever that is called. */
static void release_stray_end(struct nesting *nesting, struct thread *thread)
{
    if (thread->has_stray_end && thread->depth > 0)
        end_span(nesting, thread, thread->stray_end.time, &thread->stray_end, NULL, 0);
    else if (thread->has_stray_end)
        nesting->unmatched_ends++;
    thread->has_stray_end = false;
}

/* The depth of the open span that an end names, or zero. */
static size_t depth_ended_by(const struct thread *thread, const struct trace_event *end)
{
    for (size_t depth = thread->depth; depth > 0 && thread->depth - depth < SEARCHED_FRAMES;
         depth--) {
        if (end->name == NO_NAME || thread->open[depth - 1].name == end->name)
            return depth;
    }
    return 0;
}

static void pair_event(struct nesting *nesting, const struct trace_event *event,
                       const struct trace_subtime *subtimes, size_t subtime_count)
{
    struct thread *thread = &nesting->threads[event->thread];
    if (event->phase == TRACE_BEGIN && thread->has_stray_end &&
        thread->stray_end.name == event->name && thread->stray_end.time == event->time) {
        begin_span(nesting, event);
        release_stray_end(nesting, thread);
        return;
    }
    release_stray_end(nesting, thread);
    if (event->phase == TRACE_BEGIN) {
        begin_span(nesting, event);
        return;
    }

    const size_t depth = depth_ended_by(thread, event);
    if (depth == 0) {
        thread->has_stray_end = true;
        thread->stray_end = *event;
        return;
    }
    while (thread->depth > depth)
        end_span(nesting, thread, event->time, NULL, NULL, 0);
    end_span(nesting, thread, event->time, event, subtimes, subtime_count);
}

/* The members of one counter event follow each other and share their places. */
static void add_counter_member(struct nesting *nesting, const struct trace_event *event)
{
    struct parser *parser = nesting->parser;
    if (event->name != NO_NAME)
        sample_builder_add(&parser->sample, event->name, event->length);
    if (event->phase != TRACE_LAST_COUNTER)
        return;
    const double seconds = (double)since_origin(nesting, event->time) / NANOSECONDS_PER_SECOND;
    parser_send_scaled(parser, event->thread, seconds, event->places);
}

static void write_event(struct nesting *nesting, const struct trace_event *event)
{
    struct spill_log *spill = &nesting->spill;
    spill_write_number(spill, event->phase);
    spill_write_number(spill, event->time - nesting->logged_time);
    spill_write_number(spill, event->thread);
    spill_write_number(spill, (int32_t)event->name);
    if (event->phase != TRACE_END) {
        spill_write_number(spill, event->length);
        spill_write_number(spill,
                           event->phase >= TRACE_COUNTER ? event->places : (int32_t)event->label);
        spill_write_number(spill, (int32_t)event->detail);
    }
    for (size_t i = 0; i < TRACE_COSTS; i++)
        spill_write_number(spill, event->costs[i]);
    nesting->logged_time = event->time;
}

/* `event` must hold the previous event, since times are stored as differences. */
static void read_event(struct spill_reader *reader, struct trace_event *event)
{
    event->serial++;
    event->phase = (uint32_t)spill_read_number(reader);
    event->time += spill_read_number(reader);
    event->thread = (uint32_t)spill_read_number(reader);
    event->name = (name_id)spill_read_number(reader);
    if (event->phase != TRACE_END) {
        event->length = spill_read_number(reader);
        event->places = (int32_t)spill_read_number(reader);
        event->label = (name_id)event->places;
        event->detail = (name_id)spill_read_number(reader);
    }
    for (size_t i = 0; i < TRACE_COSTS; i++)
        event->costs[i] = spill_read_number(reader);
}

/* Where the latest time of the event's thread or counter is kept. */
static int64_t *latest_time(struct nesting *nesting, const struct trace_event *event)
{
    if (event->phase >= TRACE_COUNTER) {
        if (!nesting->is_counter[event->thread])
            nesting->latest_counts[event->thread] = nesting->origin;
        nesting->is_counter[event->thread] = true;
        return &nesting->latest_counts[event->thread];
    }
    RESERVE(nesting->threads, nesting->thread_capacity, (size_t)event->thread + 1);
    while (nesting->thread_count <= event->thread)
        nesting->threads[nesting->thread_count++].latest = nesting->origin;
    return &nesting->threads[event->thread].latest;
}

void nesting_add(struct nesting *nesting, struct trace_event *event,
                 const struct trace_subtime *subtimes, size_t subtime_count)
{
    if (nesting->count++ == 0)
        nesting->origin = nesting->end = event->time;
    if (event->phase == TRACE_COMPLETE)
        clang_complete(&nesting->clang, nesting->parser, event);
    write_event(nesting, event);
    nesting->has_subtimes = nesting->has_subtimes || subtime_count > 0;

    int64_t *latest = latest_time(nesting, event);
    nesting->is_out_of_order =
        nesting->is_out_of_order || is_complete(event) || event->time < *latest;
    *latest = event->time;
    nesting->origin = MIN(nesting->origin, event->time);
    nesting->end =
        MAX(nesting->end, add_saturating(event->time, is_complete(event) ? event->length : 0));
    if (nesting->is_out_of_order)
        return;
    if (event->phase >= TRACE_COUNTER)
        add_counter_member(nesting, event);
    else
        pair_event(nesting, event, subtimes, subtime_count);
}

static size_t end_open_spans(struct nesting *nesting)
{
    size_t open = 0;
    for (size_t i = 0; i < nesting->thread_count; i++) {
        struct thread *thread = &nesting->threads[i];
        release_stray_end(nesting, thread);
        open += thread->depth;
        while (thread->depth > 0)
            end_span(nesting, thread, nesting->end, NULL, NULL, 0);
    }
    return open;
}

static void visit_event(void *context, const void *record)
{
    struct nesting *nesting = context;
    const struct trace_event *event = record;
    if (event->phase >= TRACE_COUNTER)
        add_counter_member(nesting, event);
    else
        pair_event(nesting, event, NULL, 0);
}

static int64_t end_of(const struct trace_event *span)
{
    return add_saturating(span->time, span->length);
}

static void leave_until(struct nesting *nesting, struct thread *thread, int64_t time)
{
    while (thread->depth > 0 && end_of(&thread->open[thread->depth - 1]) <= time)
        send_leave(nesting, &thread->open[--thread->depth]);
}

/*
 * clang looks one token ahead, so it enters a header before it has finished the declaration in
 * front of the #include. That span ends here, since cutting the header's would lose all of it.
 */
static void make_room_for_include(struct nesting *nesting, struct thread *thread,
                                  const struct trace_event *include)
{
    for (; thread->depth > 1; thread->depth--) {
        struct trace_event *outer = &thread->open[thread->depth - 1];
        if (outer->phase == TRACE_INCLUDE || end_of(outer) >= end_of(include))
            break;
        outer->length = include->time - outer->time;
        send_leave(nesting, outer);
    }
}

static void visit_span(void *context, const void *record)
{
    struct nesting *nesting = context;
    struct trace_event span = *(const struct trace_event *)record;
    struct thread *thread = &nesting->threads[span.thread];
    leave_until(nesting, thread, span.time);
    if (span.phase == TRACE_INCLUDE)
        make_room_for_include(nesting, thread, &span);
    if (thread->depth > 0 && end_of(&span) > end_of(&thread->open[thread->depth - 1])) {
        span.length = add_saturating(end_of(&thread->open[thread->depth - 1]), -span.time);
        /* For the same reason, a header's last declaration always ends just after the header. */
        nesting->clipped_spans += thread->open[thread->depth - 1].phase != TRACE_INCLUDE;
    }
    if (push_open(nesting, &span))
        send_enter(nesting, &span);
}

/* Begins and ends are paired in the order of time; all spans are then nested by containment. */
static size_t resend(struct nesting *nesting)
{
    TELL(nesting->parser, clear_column, TRACE_CLOCK_COLUMN);
    for (size_t i = 0; i < MAX_COLUMNS; i++) {
        if (nesting->is_counter[i])
            TELL(nesting->parser, clear_column, i);
    }
    for (size_t i = 0; i < nesting->thread_count; i++) {
        nesting->threads[i].depth = 0;
        nesting->threads[i].has_stray_end = false;
    }
    nesting->unmatched_ends = nesting->clipped_spans = 0;
    nesting->count_when_resent = nesting->count;

    spill_require_whole(&nesting->spill);
    struct sorter events = {.record_size = sizeof(struct trace_event), .compare = by_time};
    struct spill_reader reader = spill_reader_at(&nesting->spill, 0);
    for (struct trace_event event = {0}; !spill_reader_done(&reader);) {
        read_event(&reader, &event);
        sorter_add(is_complete(&event) ? &nesting->spans : &events, &event);
    }
    spill_reader_free(&reader);
    sorter_visit(&events, visit_event, nesting);
    sorter_clear(&events);
    const size_t open = end_open_spans(nesting);

    sorter_visit(&nesting->spans, visit_span, nesting);
    sorter_clear(&nesting->spans);
    for (size_t i = 0; i < nesting->thread_count; i++)
        leave_until(nesting, &nesting->threads[i], INT64_MAX);
    return open;
}

void nesting_flush(struct nesting *nesting)
{
    if (nesting->is_out_of_order && resend_is_due(nesting->count, nesting->count_when_resent))
        resend(nesting);
}

size_t nesting_finish(struct nesting *nesting)
{
    const size_t open = nesting->is_out_of_order ? resend(nesting) : end_open_spans(nesting);
    for (uint64_t i = 0; i < nesting->unmatched_ends; i++)
        parser_note(nesting->parser, NOTE_SKIPPED, "an E event, before here, that ends no span");
    if (nesting->is_out_of_order && nesting->has_subtimes)
        parser_note(nesting->parser, NOTE_OMISSION,
                    "Not shown: the subtimes, since the events are not in the order of time.");
    if (nesting->clipped_spans > 0)
        parser_note(nesting->parser, NOTE_WARNING,
                    "%s ran past the enclosing one and got cut there",
                    format_plural(nesting->clipped_spans, "span").text);
    return open;
}

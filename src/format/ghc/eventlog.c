/* The framing of GHC's eventlog: header, blocks, events, and resynchronising after damage. */
#include "format/ghc/eventlog.h"

#include <stdlib.h>

enum {
    END_MARK = 0xFFFF,
    VARIABLE_SIZE = 0xFFFF,
    EVENT_HEAD_BYTES = 10,
    BLOCK_MARKER_BYTES = 24,
    LARGEST_BLOCK = 64 * MIB,
    LONGEST_DESCRIPTION = 64 * KIB,
    INFO_TABLE_STRINGS = 6,
};

struct eventlog {
    enum { AT_START, IN_HEADER, IN_EVENTS, RESYNCING, AFTER_END } stage;
    struct buffer unread;
    /* By event id: the payload's size plus one; zero if undeclared. */
    uint32_t size_plus_one[END_MARK];
    uint64_t block_end; /* an offset */
    uint16_t capability;
    struct census_reader *census;
    struct gc_columns *gc;
    struct ticks *ticks;
};

static const struct run_spec run = {
    .format = "eventlog",
    .time_unit = UNIT_SECONDS,
    .time_label = "elapsed time",
    .marks_end = true,
    .has_command_title = true,
    .lacks_call_counts = true,
    .class_label = "module",
    .idle_frame = IDLE_FRAME,
    .empty_hint = "Only the header has come. The runtime buffers 2 MiB of events until it exits; "
                  "with -threaded, +RTS --eventlog-flush-interval=1 sends them every second.",
    .empty_end_hint = "There are no heap events. Run with +RTS -l -hT. A killed program loses what "
                      "the runtime buffers, unless it has --eventlog-flush-interval.",
};

static const struct column_spec eventlog_columns[EVENTLOG_COLUMNS] = {
    [EVENTLOG_HEAP] = {.name = "heap",
                       .unit = UNIT_BYTES,
                       .key = KEYED_BY_NAME,
                       .has_ghc_names = true},
    [EVENTLOG_LIVE] = {.name = "live",
                       .unit = UNIT_BYTES,
                       .overlay = true,
                       .samples_major_collections = true,
                       .meter = "live"},
    [EVENTLOG_SIZE] = {.name = "size", .unit = UNIT_BYTES, .overlay = true, .meter = "heap size"},
    [EVENTLOG_BLOCKS] = {.name = "blocks", .unit = UNIT_BYTES},
    [EVENTLOG_ALLOC_RATE] = {.name = "alloc-rate", .unit = UNIT_BYTES_PER_SECOND, .meter = "alloc"},
    [EVENTLOG_GC_ELAPSED] = {.name = "gc-elapsed",
                             .unit = UNIT_SECONDS,
                             .kind = COLUMN_FLOW,
                             .meter = "GC"},
};

static const char signature[] = "hdrbhetb";

static bool starts_header(struct str bytes)
{
    return str_starts(bytes, signature);
}

static void release_run(struct eventlog *log)
{
    census_reader_free(log->census);
    gc_columns_free(log->gc);
    ticks_free(log->ticks);
    log->ticks = NULL;
    log->census = NULL;
    log->gc = NULL;
}

static void end_run(struct parser *parser, bool at_end_mark)
{
    struct eventlog *log = parser->state;
    if (!log->census)
        return;
    if (census_reader_end(log->census, parser, at_end_mark))
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a census, which is left out");
    gc_columns_flush(log->gc, parser, true);
    ticks_end(log->ticks, parser);
    if (!census_reader_has_samples(log->census))
        parser_note(parser, NOTE_HINT,
                    "There is no heap census; add +RTS -hT to see what the "
                    "heap holds.");
}

static void resync(struct parser *parser)
{
    struct eventlog *log = parser->state;
    if (log->census) {
        census_reader_end(log->census, parser, false);
        log->stage = RESYNCING;
    }
}

static void report_damage(struct parser *parser, const char *cause)
{
    parser_note(parser, NOTE_DAMAGE, "%s; reading resumes at the next block", cause);
    parser_note(parser, NOTE_SKIPPED, "damaged events");
    resync(parser);
}

/* Each step returns how many bytes it used. Zero without a change of stage means it needs more. */

static size_t read_start(struct parser *parser, struct str bytes)
{
    struct eventlog *log = parser->state;
    if (bytes.length < 8)
        return 0;
    if (!starts_header(bytes)) {
        parser_note(parser, NOTE_FAILURE,
                    "there is no eventlog header, and without it the "
                    "events' sizes are unknown");
        return 0;
    }
    release_run(log);
    memset(log->size_plus_one, 0, sizeof log->size_plus_one);
    log->block_end = 0;
    log->stage = IN_HEADER;
    parser_begin_run(parser, &run, eventlog_columns, EVENTLOG_COLUMNS);
    return 8;
}

static size_t read_event_type(struct parser *parser, struct str bytes)
{
    struct eventlog *log = parser->state;
    struct str rest = bytes;
    if (bytes.length < 12)
        return 0;
    if (str_starts(bytes, "hetehdredatb")) {
        log->census = census_reader_new(&eventlog_columns[EVENTLOG_HEAP],
                                        log->size_plus_one[EVENT_SAMPLE_END] != 0);
        log->gc = gc_columns_new();
        log->ticks = ticks_new(log->census);
        log->stage = IN_EVENTS;
        return 12;
    }

    bool is_valid = take_number(&rest, 4) == 0x65746200; /* "etb" */
    const uint64_t id = take_number(&rest, 2);
    const uint64_t size = take_number(&rest, 2);
    for (int texts = 0; is_valid && texts < 2; texts++) {
        const uint64_t length = take_number(&rest, 4);
        is_valid = length <= LONGEST_DESCRIPTION;
        if (is_valid && rest.length < length + 4)
            return 0;
        rest = str_from(rest, (size_t)length);
    }
    if (!is_valid || take_number(&rest, 4) != 0x65746500 /* "ete" */ || id == END_MARK) {
        parser_note(parser, NOTE_FAILURE, "the eventlog's header is damaged");
        return 0;
    }
    log->size_plus_one[id] = (uint32_t)size + 1;
    return bytes.length - rest.length;
}

/* GHC 9.6 to 9.10 declare one byte more than they write. */
static size_t info_table_length(struct str payload, size_t declared)
{
    const struct str shorter = str_head(payload, declared - 1);
    size_t strings = 0;
    for (size_t i = sizeof(uint64_t); i < shorter.length; i++)
        strings += shorter.at[i] == '\0';
    const bool ends_early = shorter.length == declared - 1 && strings == INFO_TABLE_STRINGS &&
                            shorter.at[shorter.length - 1] == '\0';
    return ends_early ? shorter.length : declared;
}

static void take_event(struct parser *parser, struct event *event)
{
    struct eventlog *log = parser->state;
    if (event->id == EVENT_TICK || event->id == EVENT_TICKS_BEGIN) {
        ticks_take(log->ticks, parser, event);
    } else if (event->id >= EVENT_COST_CENTRE) {
        census_reader_take(log->census, parser, event);
    } else if (event->id == EVENT_BLOCK) {
        log->block_end = parser->offset + take_number(&event->payload, 4);
        take_number(&event->payload, 8);
        log->capability = (uint16_t)take_number(&event->payload, 2);
    } else if (event->id == EVENT_USER_MARKER) {
        TELL(parser, add_marker, event_seconds(event->time), event->payload, false);
    } else if (event->id == EVENT_USER_MESSAGE) {
        TELL(parser, add_output, event->payload);
    } else if (event->id == EVENT_ARGUMENTS) {
        struct buffer title = {0};
        for (struct str rest = str_from(event->payload, 4); rest.length > 0;) {
            buffer_separate(&title, " ");
            buffer_add(&title, str_cut(&rest, '\0'));
        }
        TELL(parser, set_title, buffer_str(&title));
        buffer_free(&title);
    } else {
        gc_columns_take(log->gc, parser, event);
    }
}

static size_t read_end_or_damage(struct parser *parser, struct str bytes, uint16_t id)
{
    struct eventlog *log = parser->state;
    /* Some runtimes count the end mark as part of the last block. */
    if (id == END_MARK && parser->offset + 2 >= log->block_end) {
        end_run(parser, true);
        parser_end_run(parser);
        log->stage = AFTER_END;
        return 2;
    }
    if (str_starts(bytes, "hd") && bytes.length < 8)
        return 0;
    if (starts_header(bytes)) {
        end_run(parser, false);
        log->stage = AT_START;
        return 0;
    }
    report_damage(parser, "an event of a kind that the header does not declare");
    return 0;
}

static size_t read_event(struct parser *parser, struct str bytes)
{
    struct eventlog *log = parser->state;
    struct str rest = bytes;
    if (bytes.length < 2)
        return 0;
    struct event event = {.id = (uint16_t)take_number(&rest, 2), .capability = log->capability};
    if (event.id == END_MARK || log->size_plus_one[event.id] == 0)
        return read_end_or_damage(parser, bytes, event.id);

    size_t size = log->size_plus_one[event.id] - 1;
    const size_t head = EVENT_HEAD_BYTES + (size == VARIABLE_SIZE ? 2 : 0);
    if (bytes.length < head)
        return 0;
    event.time = take_number(&rest, 8);
    if (size == VARIABLE_SIZE)
        size = (size_t)take_number(&rest, 2);
    if (event.id == EVENT_INFO_TABLE && size > 1)
        size = info_table_length(rest, size);
    if (rest.length < size)
        return 0;
    if (parser->offset < log->block_end && parser->offset + head + size > log->block_end) {
        report_damage(parser, "an event runs past the end of its block");
        return 1;
    }
    event.payload = str_head(rest, size);
    take_event(parser, &event);
    return head + size;
}

static bool is_block_marker(const struct eventlog *log, struct str bytes)
{
    if (take_number(&bytes, 2) != EVENT_BLOCK)
        return false;
    const uint64_t start = take_number(&bytes, 8);
    const uint64_t size = take_number(&bytes, 4);
    const uint64_t end = take_number(&bytes, 8);
    const uint64_t capability = take_number(&bytes, 2);
    const uint64_t next = take_number(&bytes, 2);
    return size >= BLOCK_MARKER_BYTES && size <= LARGEST_BLOCK && start <= end &&
           end < UINT64_C(1) << 56 && (capability < 4096 || capability == 0xFFFF) &&
           (next == END_MARK || log->size_plus_one[next] != 0);
}

static size_t find_block(struct parser *parser, struct str bytes)
{
    struct eventlog *log = parser->state;
    size_t skipped = 0;
    for (; skipped + BLOCK_MARKER_BYTES + 2 <= bytes.length; skipped++) {
        const struct str rest = str_from(bytes, skipped);
        if (starts_header(rest) ||
            (log->size_plus_one[EVENT_BLOCK] && is_block_marker(log, rest))) {
            log->stage = IN_EVENTS;
            log->block_end = 0;
            break;
        }
    }
    return skipped;
}

static size_t read_after_end(struct parser *parser, struct str bytes)
{
    struct eventlog *log = parser->state;
    if (bytes.length < 8)
        return 0;
    if (starts_header(bytes))
        log->stage = AT_START;
    else
        report_damage(parser, "there are bytes after the end mark");
    return 0;
}

static void feed(struct parser *parser, struct str bytes)
{
    static size_t (*const steps[])(struct parser *, struct str) = {
        [AT_START] = read_start,  [IN_HEADER] = read_event_type, [IN_EVENTS] = read_event,
        [RESYNCING] = find_block, [AFTER_END] = read_after_end,
    };
    struct eventlog *log = parser->state;
    buffer_add(&log->unread, bytes);
    struct str rest = buffer_str(&log->unread);
    for (bool moved = true; moved && !parser->failed;) {
        const unsigned stage = log->stage;
        const size_t used = steps[stage](parser, rest);
        rest = str_from(rest, used);
        parser->offset += used;
        moved = used > 0 || log->stage != stage;
    }
    buffer_drop_front(&log->unread, log->unread.length - rest.length);
}

static void flush(struct parser *parser)
{
    struct eventlog *log = parser->state;
    if (log->gc)
        gc_columns_flush(log->gc, parser, false);
}

static void finish(struct parser *parser)
{
    const struct eventlog *log = parser->state;
    if (log->stage == AFTER_END || !parser->names)
        return;
    if (log->stage != RESYNCING)
        parser_note(parser, NOTE_DAMAGE, "%s",
                    log->unread.length > 0 ? "the input ends inside an event"
                                           : "the input ends without the eventlog's end mark");
    end_run(parser, false);
}

static void release(struct parser *parser)
{
    struct eventlog *log = parser->state;
    release_run(log);
    buffer_free(&log->unread);
}

const struct format eventlog_format = {
    .name = "eventlog",
    .state_size = sizeof(struct eventlog),
    .signature = signature,
    .feed = feed,
    .flush = flush,
    .resync = resync,
    .finish = finish,
    .release = release,
    .needs_finish = true,
};

#include "format/reader.h"

#include <stdlib.h>

#include "format/decode.h"
#include "format/foreign.h"
#include "format/lines.h"

enum {
    /* A guess looks at exactly this much, so it cannot depend on where reads fall. */
    GUESS_BYTES = 64 * KIB,
    /* This much is kept, so that a claim can overrule a guess and start over. */
    HEAD_BYTES = 4 * MIB,
    FRAGMENT_OVERLAP = 256,
};

struct arrival {
    size_t end; /* in the head */
    double time;
};

struct choice {
    const struct format *format;
    const struct custom_format *custom;
};

struct reader {
    struct reader_options options;
    struct choice forced;
    struct decoder decoder;
    struct line_splitter splitter;
    struct parser parser;

    bool has_bare_returns; /* lines end in CR alone */
    struct buffer with_newlines;

    bool is_certain;
    struct buffer head; /* the input so far, until the format is certain */
    size_t probed;      /* up to a line's start */
    size_t guessed;     /* the head's length at the last guess */
    uint64_t dropped;   /* bytes that left the head unrecognised */
    struct arrival *arrivals;
    size_t arrival_count;
    size_t arrival_capacity;
    bool has_bytes;
    double first_time;
};

struct reader *reader_new(const struct reader_options *options, struct sink *sink)
{
    struct reader *reader = xcalloc(1, sizeof *reader);
    reader->options = *options;
    reader->parser =
        (struct parser){.sink = sink, .table = options->table, .slice = options->slice};
    if (!options->format)
        return reader;

    reader->forced.format = format_named(str_of(options->format));
    for (size_t i = 0; i < options->custom_count; i++) {
        if (strcmp(options->customs[i].name, options->format) == 0)
            reader->forced = (struct choice){&custom_line_format, &options->customs[i]};
    }
    if (reader->forced.format && reader->forced.format->signature)
        reader->decoder.encoding = ENCODING_BINARY;
    return reader;
}

static void stop_parser(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    if (parser->format && parser->format->release)
        parser->format->release(parser);
    free(parser->state);
    parser_free(parser);
    buffer_free(&reader->splitter.partial);
    *parser = (struct parser){.sink = parser->sink, .table = parser->table, .slice = parser->slice};
}

static void forget_head(struct reader *reader)
{
    buffer_free(&reader->head);
    reader->probed = reader->guessed = reader->arrival_count = 0;
}

void reader_free(struct reader *reader)
{
    if (!reader)
        return;
    stop_parser(reader);
    forget_head(reader);
    decoder_free(&reader->decoder);
    buffer_free(&reader->with_newlines);
    free(reader->arrivals);
    free(reader);
}

static void deliver(struct reader *reader, struct str bytes, double time)
{
    struct parser *parser = &reader->parser;
    parser->arrival = time - reader->first_time;
    if (parser->failed || bytes.length == 0)
        return;
    if (parser->format->feed)
        parser->format->feed(parser, bytes);
    else
        lines_feed(&reader->splitter, parser, bytes);
}

static bool looks_binary(struct str bytes)
{
    return memchr(bytes.at, '\0', bytes.length) != NULL;
}

/* Up to the last whole line, unless the input has ended. */
static struct str guess_text(const struct reader *reader, bool ended)
{
    const struct str start = str_head(buffer_str(&reader->head), GUESS_BYTES);
    const char *newline = str_find_last(start, '\n');
    if (ended && start.length == reader->head.length)
        return start;
    if (newline)
        return str_between(start.at, newline + 1);
    /* One very long line. */
    struct str rest = buffer_str(&reader->head);
    const struct str line = str_cut(&rest, '\n');
    return ended || line.length < reader->head.length ? line : STR("");
}

static void start_parser(struct reader *reader, struct choice choice, bool certain, bool ended)
{
    struct parser *parser = &reader->parser;
    if (parser->format) {
        stop_parser(reader);
        parser->sink->ops->discard_run(parser->sink);
    }
    parser->format = choice.format;
    parser->custom = choice.custom;
    parser->path = reader->options.path;
    parser->is_monitored = reader->options.is_monitored;
    parser->state = xcalloc(1, choice.format->state_size);
    if (parser->table.is_rate && choice.format != &columns_format && !choice.custom)
        parser_note(parser, NOTE_FAILURE,
                    "--rate is for tables and line formats, and this is read as %s",
                    choice.format->name);
    if (choice.format->start)
        choice.format->start(parser, guess_text(reader, ended));

    size_t done = 0;
    for (size_t i = 0; i < reader->arrival_count; i++) {
        const struct arrival arrival = reader->arrivals[i];
        deliver(reader, str_from(str_head(buffer_str(&reader->head), arrival.end), done),
                arrival.time);
        done = arrival.end;
    }
    reader->is_certain = certain;
    if (certain)
        forget_head(reader);
}

static struct choice claiming_format(const struct reader *reader, struct str text,
                                     bool is_whole_line)
{
    for (size_t i = 0; is_whole_line && i < reader->options.custom_count; i++) {
        if (pattern_match(&reader->options.customs[i].pattern, text, NULL, 0))
            return (struct choice){&custom_line_format, &reader->options.customs[i]};
    }
    const struct str unstamped = is_whole_line ? stamps_remove(&(struct stamps){0}, text) : text;
    for (const struct format *const *each = formats; *each; each++) {
        const struct format *format = *each;
        if ((format->signature && str_starts(text, format->signature)) ||
            (is_whole_line && format->claims_line &&
             format->claims_line(format->may_be_stamped ? unstamped : text)) ||
            (format->claims_fragment && format->claims_fragment(text)))
            return (struct choice){format, NULL};
    }
    return (struct choice){0};
}

/* `fresh` bytes have come since the last call. */
static struct choice find_claim(struct reader *reader, size_t fresh, bool ended)
{
    const struct str head = buffer_str(&reader->head);
    const char *newline = str_find_last(str_from(head, head.length - fresh), '\n');
    const char *whole_end = ended     ? str_end(head)
                            : newline ? newline + 1
                                      : head.at + reader->probed;
    for (struct str rest = str_between(head.at + reader->probed, whole_end); rest.length > 0;) {
        const struct choice choice = claiming_format(reader, lines_take(&rest), true);
        if (choice.format)
            return choice;
    }
    reader->probed = (size_t)(whole_end - head.at);
    const struct str open_line = str_from(head, reader->probed);
    const size_t unseen = fresh + FRAGMENT_OVERLAP;
    return claiming_format(
        reader, str_from(open_line, open_line.length - MIN(open_line.length, unseen)), false);
}

static void fail_unrecognised(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    const struct str start = str_head(buffer_str(&reader->head), GUESS_BYTES);
    const char *advice = format_foreign(start) ? format_foreign(start) : foreign_report(start);
    struct buffer text = {0};
    if (!reader->has_bytes)
        buffer_printf(&text,
                      "it is empty; a GHC program writes its profile when run with +RTS -hT");
    else if (parser->format)
        buffer_printf(&text, "nothing in it was recognised as %s",
                      parser->custom ? parser->custom->name : parser->format->name);
    else if (advice)
        buffer_printf(&text, "%s", advice);
    else
        buffer_printf(&text,
                      "it seems to be %s in no format that heaptop reads; see "
                      "heaptop-formats(7), name the format with --format, or describe its lines "
                      "under formats in heaptop.yaml(5)",
                      looks_binary(start) ? "binary data" : "text");
    TELL(parser, add_note, NOTE_FAILURE, buffer_text(&text));
    parser->failed = true;
    buffer_free(&text);
}

static void guess(struct reader *reader, bool ended)
{
    const struct str start = guess_text(reader, ended);
    if (reader->parser.format || start.length == 0 || (!ended && start.length == reader->guessed))
        return;
    reader->guessed = start.length;
    if (reader->forced.format) {
        if (reader->forced.format->twin && !ended && reader->head.length < GUESS_BYTES)
            return;
        const struct format *twin = reader->forced.format->twin;
        start_parser(reader,
                     twin && twin->claims_fragment(start) ? (struct choice){twin, NULL}
                                                          : reader->forced,
                     true, ended);
        return;
    }
    if (format_foreign(start) || looks_binary(start))
        return;
    /* --time, --by and --rate say that it is a table, where it could also be something else. */
    const bool is_table =
        reader->options.table.time || reader->options.table.by || reader->options.table.is_rate;
    if (is_table && columns_format.resembles(start)) {
        start_parser(reader, (struct choice){&columns_format, NULL}, false, ended);
        return;
    }
    for (const struct format *const *format = formats; *format; format++) {
        if ((*format)->resembles && (*format)->resembles(start)) {
            start_parser(reader, (struct choice){*format, NULL}, false, ended);
            return;
        }
    }
    if (foreign_monitor(start) && !reader->options.may_be_empty)
        fail_unrecognised(reader);
}

/* The head is full and no format claims it: it is a program's other output, or no profile. */
static void drop_head(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    const struct str lines = str_head(buffer_str(&reader->head), reader->probed);
    reader->dropped += lines.length;
    const struct str start = str_head(buffer_str(&reader->head), GUESS_BYTES);
    if (reader->dropped > MAX_UNRECOGNISED_BYTES || format_foreign(start) || looks_binary(start)) {
        fail_unrecognised(reader);
    } else if (reader->head.length - lines.length > MAX_LINE_BYTES) {
        lines_fail_length(parser, MAX_LINE_BYTES);
    } else {
        for (struct str rest = lines; rest.length > 0;) {
            parser->line++;
            parser_pass_over(parser, lines_take(&rest));
        }
        buffer_drop_front(&reader->head, lines.length);
        reader->arrivals[0] = (struct arrival){reader->head.length, reader->first_time};
        reader->arrival_count = 1;
        reader->probed = 0;
    }
}

/* A spreadsheet's "CSV (Macintosh)" has no newline at all. True if the head has changed. */
static bool notice_bare_returns(struct reader *reader, bool ended)
{
    const struct str start = str_head(buffer_str(&reader->head), GUESS_BYTES);
    if (reader->parser.format || reader->has_bare_returns ||
        (!ended && start.length < GUESS_BYTES) || reader->decoder.encoding == ENCODING_BINARY ||
        str_has(start, "\n") || !str_has(start, "\r"))
        return false;
    buffer_replace(&reader->head, 0, "\r", '\n');
    return reader->has_bare_returns = true;
}

static void detect(struct reader *reader, struct str text, double now, bool ended)
{
    buffer_add(&reader->head, text);
    RESERVE(reader->arrivals, reader->arrival_capacity, reader->arrival_count + 1);
    reader->arrivals[reader->arrival_count++] = (struct arrival){reader->head.length, now};

    const size_t fresh = notice_bare_returns(reader, ended) ? reader->head.length : text.length;
    struct choice choice = reader->forced;
    if (!choice.format)
        choice = find_claim(reader, fresh, ended);
    else if (choice.format->resembles || choice.format->twin)
        choice.format = NULL; /* it starts later, in guess(), with the text that it needs */

    if (choice.format && choice.format != reader->parser.format) {
        start_parser(reader, choice, true, ended);
    } else if (reader->parser.format) {
        deliver(reader, text, now);
        reader->is_certain = choice.format || reader->head.length > HEAD_BYTES;
        if (reader->is_certain)
            forget_head(reader);
    } else if (ended || reader->head.length >= GUESS_BYTES) {
        guess(reader, ended);
        if (!reader->parser.format && !reader->parser.failed && reader->head.length > HEAD_BYTES)
            drop_head(reader);
    }
}

static void take(struct reader *reader, struct str bytes, double now, bool ended)
{
    struct str text = decoder_feed(&reader->decoder, bytes, ended);
    if (reader->has_bare_returns) {
        buffer_set(&reader->with_newlines, text);
        buffer_replace(&reader->with_newlines, 0, "\r", '\n');
        text = buffer_str(&reader->with_newlines);
    }
    if (reader->is_certain)
        deliver(reader, text, now);
    else if (!reader->parser.failed)
        detect(reader, text, now, ended);
}

void reader_feed(struct reader *reader, struct str bytes, double now)
{
    if (!reader->has_bytes)
        reader->first_time = now;
    reader->has_bytes = reader->has_bytes || bytes.length > 0;
    /* In pieces, so that no fast path sees a line above the limit. */
    for (; bytes.length > 0; bytes = str_from(bytes, MIB))
        take(reader, str_head(bytes, MIB), now, false);
}

void reader_flush(struct reader *reader, bool is_live)
{
    struct parser *parser = &reader->parser;
    if (!parser->format && !parser->failed) {
        parser->is_live = is_live;
        guess(reader, false);
    }
    if (parser->names && !parser->failed && parser->format->flush &&
        reader->splitter.partial.length == 0)
        parser->format->flush(parser);
}

void reader_resync(struct reader *reader, const char *cause)
{
    struct parser *parser = &reader->parser;
    parser_note(parser, NOTE_DAMAGE, "%s", cause);
    reader->splitter.drops_partial = true;
    if (parser->format && parser->format->resync)
        parser->format->resync(parser);
}

void reader_finish(struct reader *reader)
{
    struct parser *parser = &reader->parser;
    take(reader, STR(""), reader->first_time + parser->arrival, true);
    if (parser->format) {
        lines_finish(&reader->splitter, parser);
        if (parser->format->finish)
            parser->format->finish(parser);
    }
    if (!parser->names && !parser->failed && !reader->options.may_be_empty)
        fail_unrecognised(reader);
}

bool reader_resumes_with(const struct reader *reader, struct str bytes)
{
    const struct parser *parser = &reader->parser;
    if (!parser->format || !parser->format->resumes || parser->failed ||
        reader->decoder.encoding != ENCODING_UTF8)
        return false;
    bytes = str_head(bytes, GUESS_BYTES);
    if (looks_binary(bytes))
        return false;
    while (!reader->forced.format && bytes.length > 0) {
        const struct format *format = claiming_format(reader, lines_take(&bytes), true).format;
        if (format)
            return format == parser->format;
    }
    return true;
}

bool reader_holds_back(const struct reader *reader)
{
    const struct format *format = reader->parser.format;
    return format ? format->needs_finish || reader->parser.holds_sample ||
                        reader->splitter.partial.length > 0
                  : reader->has_bytes;
}

bool reader_has_format(const struct reader *reader)
{
    return reader->parser.format != NULL;
}

bool reader_has_proof(const struct reader *reader)
{
    return reader->is_certain;
}

bool reader_failed(const struct reader *reader)
{
    return reader->parser.failed;
}

#include "format/json_stream.h"

#include <stdlib.h>

enum {
    KEPT_LINE_BYTES = KIB,
    /* yajl scans an unfinished string again with every slice, so a longer value is not split. */
    LONGEST_SPLIT_VALUE = KIB,
};

static void *allocate(void *context, size_t size)
{
    (void)context;
    return xresize(NULL, size, 1);
}

static void *reallocate(void *context, void *memory, size_t size)
{
    (void)context;
    return xresize(memory, size, 1);
}

static void deallocate(void *context, void *memory)
{
    (void)context;
    free(memory);
}

static void stop_parsing(struct json_stream *stream)
{
    if (stream->handle)
        yajl_free(stream->handle);
    stream->handle = NULL;
    stream->depth = 0;
}

static yajl_status parse(struct json_stream *stream, struct str bytes)
{
    return yajl_parse(stream->handle, (const unsigned char *)bytes.at, bytes.length);
}

yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context)
{
    yajl_alloc_funcs memory = {allocate, reallocate, deallocate, NULL};
    yajl_handle handle = yajl_alloc(callbacks, &memory, context);
    yajl_config(handle, yajl_dont_validate_strings, 1);
    return handle;
}

static void start_parsing(struct json_stream *stream, bool with_prefix)
{
    stream->handle = json_parser_new(stream->callbacks, stream->parser);
    stream->stage = JSON_PARSING;
    if (with_prefix)
        parse(stream, str_of(stream->prefix));
    parse(stream, buffer_str(&stream->line));
    buffer_truncate(&stream->line, 0);
}

int json_stream_open(struct json_stream *stream)
{
    stream->value_bytes = 0;
    if (++stream->depth > MAX_JSON_DEPTH)
        parser_note(stream->parser, NOTE_FAILURE, "the JSON is nested deeper than the limit of %d",
                    MAX_JSON_DEPTH);
    return !stream->parser->failed;
}

/* Stops yajl at the document's end, so that what follows is looked at afresh. */
int json_stream_close(struct json_stream *stream)
{
    stream->value_bytes = 0;
    return --stream->depth > 0 && !stream->parser->failed;
}

void json_stream_end_record(struct json_stream *stream)
{
    stream->parser->offset = stream->offset + yajl_get_bytes_consumed(stream->handle);
    stream->is_after_record = true;
    stream->record_depth = stream->depth;
}

static void end_skipped_line(struct json_stream *stream)
{
    struct str line = buffer_str(&stream->line);
    str_take_end(&line, "\r");
    if (!str_is(str_trim(line), ","))
        parser_pass_over(stream->parser, line);
    buffer_truncate(&stream->line, 0);
    stream->stage = JSON_SEEKING;
}

/* A document starts with {" or [{ and a build tool's "[2/3] Building" does not. */
static size_t seek(struct json_stream *stream, char next)
{
    const struct str held = str_trim(buffer_str(&stream->line));
    const bool is_space = is_blank(next) || next == '\r' || next == '\n';
    if (is_space || (held.length == 0 && stream->prefix && next == ','))
        return 1;
    if (held.length == 0 && (next == '{' || next == '[')) {
        buffer_add_char(&stream->line, next);
        return 1;
    }
    if (str_is(held, "{") && next == '"')
        start_parsing(stream, stream->prefix != NULL);
    else if (str_is(held, "[") && (next == '{' || next == ']'))
        start_parsing(stream, false);
    else if (held.length == 0 && next == ']' && stream->prefix)
        start_parsing(stream, true);
    else
        stream->stage = JSON_SKIPPING;
    return 0;
}

static size_t skip_line(struct json_stream *stream, struct str bytes)
{
    struct str rest = bytes;
    const struct str piece = str_cut(&rest, '\n');
    buffer_add(&stream->line, str_head(piece, KEPT_LINE_BYTES - stream->line.length));
    if (piece.length < bytes.length)
        end_skipped_line(stream);
    return bytes.length - rest.length;
}

static size_t parse_more(struct json_stream *stream, struct str bytes)
{
    struct parser *parser = stream->parser;
    const yajl_status status = parse(stream, bytes);
    if (status == yajl_status_ok) {
        stream->value_bytes += bytes.length;
        if (stream->value_bytes > MAX_JSON_VALUE_BYTES)
            parser_note(parser, NOTE_FAILURE, "a JSON value is longer than the limit of %d MiB",
                        MAX_JSON_VALUE_BYTES / MIB);
        return bytes.length;
    }

    size_t used = MIN(yajl_get_bytes_consumed(stream->handle), bytes.length);
    stream->prefix = NULL;
    stream->stage = JSON_SEEKING;
    if (status == yajl_status_error) {
        /* The fault's own byte may be the newline, or the start of another program's line. */
        used -= used > 0;
        parser->offset = stream->offset + used;
        stream->prefix = stream->restart(parser);
        stream->stage = JSON_SKIPPING;
        if (stream->prefix && stream->depth + 1 == stream->record_depth &&
            (bytes.at[used] == ']' || bytes.at[used] == ',')) {
            parser_note(parser, NOTE_WARNING, "a stray comma, which JSON forbids, is passed over");
            stream->stage = JSON_SEEKING;
        }
    }
    stop_parsing(stream);
    return used;
}

/* yajl gets no more than up to the next brace, so that it stops where a record ends. */
static size_t parse_records(struct json_stream *stream, struct str bytes)
{
    const size_t taken = stream->is_after_record ? stream->take_records(stream->parser, bytes) : 0;
    stream->is_after_record = false;
    if (taken > 0)
        return taken;

    const bool may_cut = stream->take_records && stream->value_bytes < LONGEST_SPLIT_VALUE;
    const char *brace = may_cut ? memchr(bytes.at, '}', bytes.length) : NULL;
    const size_t used = parse_more(stream, brace ? str_between(bytes.at, brace + 1) : bytes);
    stream->is_after_record = stream->is_after_record && brace && stream->stage == JSON_PARSING;
    return used;
}

void json_stream_feed(struct json_stream *stream, struct str bytes)
{
    while (bytes.length > 0 && !stream->parser->failed) {
        stream->parser->offset = stream->offset;
        const size_t used = stream->stage == JSON_PARSING    ? parse_records(stream, bytes)
                            : stream->stage == JSON_SKIPPING ? skip_line(stream, bytes)
                                                             : seek(stream, bytes.at[0]);
        stream->offset += used;
        bytes = str_from(bytes, used);
    }
}

bool json_stream_finish(struct json_stream *stream)
{
    stream->parser->offset = stream->offset;
    if (stream->stage == JSON_SKIPPING)
        end_skipped_line(stream);
    return stream->stage != JSON_PARSING && !stream->prefix;
}

void json_stream_free(struct json_stream *stream)
{
    stop_parsing(stream);
    buffer_free(&stream->line);
}

/* Feeds slices of JSON to yajl, and resynchronises after a build tool's lines and after damage. */
#ifndef HEAPTOP_FORMAT_JSON_STREAM_H
#define HEAPTOP_FORMAT_JSON_STREAM_H

#include <yajl/yajl_parse.h>

#include "format/parser.h"

/* Set the first block and zero the rest. */
struct json_stream {
    struct parser *parser; /* the callbacks' context */
    const yajl_callbacks *callbacks;
    /* Forgets the open record, and returns the JSON that leads up to the next one; or NULL. */
    const char *(*restart)(struct parser *parser);
    /*
     * An optional fast path, tried where a record in an array has just ended. It takes further
     * ones, each with the comma before it, so yajl never misses them. Returns the bytes taken.
     */
    size_t (*take_records)(struct parser *parser, struct str bytes);

    enum { JSON_SEEKING, JSON_SKIPPING, JSON_PARSING } stage;
    yajl_handle handle;
    struct buffer line; /* while seeking or skipping: the start of the present one */
    const char *prefix;
    bool is_after_record;
    size_t depth;
    size_t record_depth; /* within the last record; zero before the first */
    uint64_t offset;
    uint64_t value_bytes; /* since the depth last changed */
};

void json_stream_feed(struct json_stream *stream, struct str bytes);
/* For the callbacks, to return as they open and close a map or an array. */
int json_stream_open(struct json_stream *stream);
int json_stream_close(struct json_stream *stream);
/* For the callback that closes a record. Sets the parser's offset to its end. */
void json_stream_end_record(struct json_stream *stream);
/* False if the input ends inside a document. */
bool json_stream_finish(struct json_stream *stream);
void json_stream_free(struct json_stream *stream);

/* A bare parser, which takes any bytes in a string. Free it with yajl_free. */
yajl_handle json_parser_new(const yajl_callbacks *callbacks, void *context);

static inline struct str json_text(const unsigned char *text, size_t length)
{
    return (struct str){(const char *)text, length};
}

#endif

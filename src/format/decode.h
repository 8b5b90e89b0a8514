/*
 * Turns saved or captured text into plain UTF-8: converts UTF-16 that starts with a byte order
 * mark, and drops such marks and colour codes. An input with a format's signature passes unchanged.
 */
#ifndef HEAPTOP_FORMAT_DECODE_H
#define HEAPTOP_FORMAT_DECODE_H

#include <iconv.h>

#include "base/buffer.h"

/* A zeroed decoder is at the start of an input. */
struct decoder {
    enum { ENCODING_UNKNOWN, ENCODING_BINARY, ENCODING_UTF8, ENCODING_UTF16 } encoding;
    iconv_t converter;
    struct buffer undecoded;
    struct buffer converted;
    struct buffer marked; /* between calls, what may be the start of a byte order mark */
    struct buffer unmarked;
    struct buffer escape; /* an unfinished sequence */
    struct buffer plain;
};

/* The result is valid until the next call. `last` releases whatever is held. */
struct str decoder_feed(struct decoder *decoder, struct str bytes, bool last);
void decoder_free(struct decoder *decoder);

#endif

/*
 * Undoes what saving and capturing do to text: a byte order mark, UTF-16, and the escape sequences
 * of a coloured log. An eventlog, the one binary format, passes unchanged.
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
    struct buffer escape; /* an unfinished sequence */
    struct buffer plain;
};

/* The result is valid until the next call. `last` releases whatever is held. */
struct str decoder_feed(struct decoder *decoder, struct str bytes, bool last);
void decoder_free(struct decoder *decoder);

#endif

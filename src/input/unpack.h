/* Unpacks gzip, xz, zstd and lz4, found by their first bytes, and lets anything else through. */
#ifndef HEAPTOP_INPUT_UNPACK_H
#define HEAPTOP_INPUT_UNPACK_H

#include "base/buffer.h"

struct unpacker;

enum unpack_result { UNPACK_DATA, UNPACK_NEEDS_INPUT, UNPACK_DAMAGED, UNPACK_REFUSED };

struct unpacker *unpacker_new(void);
void unpacker_free(struct unpacker *unpacker);
/* For a core, which may be nearly all zeros. */
void unpacker_allow_any_ratio(struct unpacker *unpacker);
/* The bytes must stay valid, and no more be given, until unpacker_take has used them up. */
void unpacker_give(struct unpacker *unpacker, struct str bytes);
/* Gives a bounded piece, valid until the next call. After damage it gives no more. */
enum unpack_result unpacker_take(struct unpacker *unpacker, struct str *bytes,
                                 struct buffer *error);
/* The name of the compression if its stream is unfinished, else NULL. */
const char *unpacker_unfinished(const struct unpacker *unpacker);
/* At the end of the input: the few bytes that were held because they might start a signature. */
struct str unpacker_flush(struct unpacker *unpacker);

#endif

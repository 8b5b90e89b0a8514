#include "input/unpack.h"

#include <inttypes.h>
#include <stdlib.h>

#define ZLIB_CONST
#include <zlib.h>
#ifdef HAVE_LZMA
#include <lzma.h>
#endif
#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>
#endif
#ifdef HAVE_LZ4
#include <lz4frame.h>
#endif

#include "base/bounds.h"

enum { PIECE_BYTES = 128 * KIB, RATIO_GRACE_BYTES = 64 * MIB };

/* One call of a library. The codec shortens `input` and sets the rest. */
struct step {
    struct str input;
    char *output; /* PIECE_BYTES long */
    size_t produced;
    bool member_ended;
    bool needs_memory; /* more than the limit */
    const char *fault;
};

struct codec {
    const char *name;
    struct str signature;
    const char *library;
    void *(*open)(void); /* NULL in a build without the library */
    void (*step)(void *state, struct step *step);
    void (*close)(void *state);
};

struct unpacker {
    enum { SNIFFING, PLAIN, PACKED, BROKEN } stage;
    const struct codec *codec;
    void *state; /* NULL between the members of a file */
    struct buffer held;
    struct str input;
    bool output_was_full;
    bool allows_any_ratio;
    uint64_t consumed;
    uint64_t produced;
    char output[PIECE_BYTES];
};

static void *gzip_open(void)
{
    z_stream *stream = xcalloc(1, sizeof *stream);
    if (inflateInit2(stream, 16 + MAX_WBITS) != Z_OK)
        fatal("out of memory");
    return stream;
}

static void gzip_step(void *state, struct step *step)
{
    z_stream *stream = state;
    stream->next_in = (const Bytef *)step->input.at;
    stream->avail_in = (uInt)step->input.length;
    stream->next_out = (Bytef *)step->output;
    stream->avail_out = PIECE_BYTES;
    const int status = inflate(stream, Z_NO_FLUSH);
    step->input = str_from(step->input, step->input.length - stream->avail_in);
    step->produced = PIECE_BYTES - stream->avail_out;
    step->member_ended = status == Z_STREAM_END;
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
        step->fault = stream->msg ? stream->msg : zError(status);
}

static void gzip_close(void *state)
{
    inflateEnd(state);
    free(state);
}

#ifdef HAVE_LZMA
_Static_assert(MAX_UNPACK_MEMORY == 256 * MIB, "a message names it");

static void *xz_open(void)
{
    lzma_stream *stream = xcalloc(1, sizeof *stream);
    if (lzma_stream_decoder(stream, MAX_UNPACK_MEMORY, 0) != LZMA_OK)
        fatal("out of memory");
    return stream;
}

static void xz_step(void *state, struct step *step)
{
    lzma_stream *stream = state;
    stream->next_in = (const uint8_t *)step->input.at;
    stream->avail_in = step->input.length;
    stream->next_out = (uint8_t *)step->output;
    stream->avail_out = PIECE_BYTES;
    const lzma_ret status = lzma_code(stream, LZMA_RUN);
    step->input = str_from(step->input, step->input.length - stream->avail_in);
    step->produced = PIECE_BYTES - stream->avail_out;
    step->member_ended = status == LZMA_STREAM_END;
    step->needs_memory = status == LZMA_MEMLIMIT_ERROR;
    if (status != LZMA_OK && status != LZMA_STREAM_END && status != LZMA_BUF_ERROR)
        step->fault = "the data is corrupt";
}

static void xz_close(void *state)
{
    lzma_end(state);
    free(state);
}
#define XZ_FUNCTIONS xz_open, xz_step, xz_close
#else
#define XZ_FUNCTIONS NULL, NULL, NULL
#endif

#ifdef HAVE_ZSTD
static void *zstd_open(void)
{
    ZSTD_DStream *stream = must_have(ZSTD_createDStream());
    ZSTD_DCtx_setParameter(stream, ZSTD_d_windowLogMax, __builtin_ctz(MAX_UNPACK_MEMORY));
    return stream;
}

static void zstd_step(void *state, struct step *step)
{
    ZSTD_inBuffer input = {step->input.at, step->input.length, 0};
    ZSTD_outBuffer output = {step->output, PIECE_BYTES, 0};
    const size_t status = ZSTD_decompressStream(state, &output, &input);
    step->input = str_from(step->input, input.pos);
    step->produced = output.pos;
    step->member_ended = status == 0;
    step->needs_memory = ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge;
    if (ZSTD_isError(status))
        step->fault = ZSTD_getErrorName(status);
}

static void zstd_close(void *state)
{
    ZSTD_freeDStream(state);
}
#define ZSTD_FUNCTIONS zstd_open, zstd_step, zstd_close
#else
#define ZSTD_FUNCTIONS NULL, NULL, NULL
#endif

#ifdef HAVE_LZ4
static void *lz4_open(void)
{
    LZ4F_dctx *context = NULL;
    LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
    return must_have(context);
}

static void lz4_step(void *state, struct step *step)
{
    size_t used = step->input.length;
    step->produced = PIECE_BYTES;
    const size_t status =
        LZ4F_decompress(state, step->output, &step->produced, step->input.at, &used, NULL);
    step->input = str_from(step->input, used);
    step->member_ended = status == 0;
    if (LZ4F_isError(status))
        step->fault = LZ4F_getErrorName(status);
}

static void lz4_close(void *state)
{
    LZ4F_freeDecompressionContext(state);
}
#define LZ4_FUNCTIONS lz4_open, lz4_step, lz4_close
#else
#define LZ4_FUNCTIONS NULL, NULL, NULL
#endif

static const struct codec codecs[] = {
    {"gzip", {"\x1f\x8b", 2}, "zlib", gzip_open, gzip_step, gzip_close},
    {"xz", {"\3757zXZ\0", 6}, "liblzma", XZ_FUNCTIONS},
    {"zstd", {"\x28\xb5\x2f\xfd", 4}, "libzstd", ZSTD_FUNCTIONS},
    /* pzstd starts with a skippable frame. */
    {"zstd", {"\x50\x2a\x4d\x18", 4}, "libzstd", ZSTD_FUNCTIONS},
    {"lz4", {"\x04\x22\x4d\x18", 4}, "liblz4", LZ4_FUNCTIONS},
};

struct unpacker *unpacker_new(void)
{
    return xcalloc(1, sizeof(struct unpacker));
}

void unpacker_allow_any_ratio(struct unpacker *unpacker)
{
    unpacker->allows_any_ratio = true;
}

static void end_member(struct unpacker *unpacker)
{
    if (unpacker->state)
        unpacker->codec->close(unpacker->state);
    unpacker->state = NULL;
    unpacker->output_was_full = false;
}

void unpacker_free(struct unpacker *unpacker)
{
    if (!unpacker)
        return;
    end_member(unpacker);
    buffer_free(&unpacker->held);
    free(unpacker);
}

void unpacker_give(struct unpacker *unpacker, struct str bytes)
{
    unpacker->input = bytes;
    if (unpacker->stage != SNIFFING)
        return;

    buffer_add(&unpacker->held, bytes);
    const struct str start = unpacker->input = buffer_str(&unpacker->held);
    unpacker->stage = PLAIN;
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        const struct str signature = codecs[i].signature;
        if (str_may_start(start, signature)) {
            unpacker->codec = &codecs[i];
            unpacker->stage = start.length < signature.length ? SNIFFING : PACKED;
        }
    }
}

static enum unpack_result take_packed(struct unpacker *unpacker, struct str *bytes,
                                      struct buffer *error)
{
    const struct codec *codec = unpacker->codec;
    if (!codec->open) {
        fail(error, "this heaptop was built without %s; unpack the input with `%s -dc`",
             codec->library, codec->name);
        return UNPACK_REFUSED;
    }
    while (unpacker->input.length > 0 || unpacker->output_was_full) {
        if (!unpacker->state && unpacker->input.at[0] == '\0') {
            unpacker->input = str_from(unpacker->input, 1); /* padding after a member */
            continue;
        }
        if (!unpacker->state)
            unpacker->state = codec->open();

        struct step step = {.input = unpacker->input, .output = unpacker->output};
        codec->step(unpacker->state, &step);
        unpacker->consumed += unpacker->input.length - step.input.length;
        unpacker->produced += step.produced;
        unpacker->input = step.input;
        unpacker->output_was_full = step.produced == PIECE_BYTES;
        *bytes = (struct str){unpacker->output, step.produced};

        if (step.needs_memory) {
            fail(error,
                 "the %s data needs more memory than the limit of %d MiB; unpack it with %s first",
                 codec->name, MAX_UNPACK_MEMORY / MIB, codec->name);
            return UNPACK_REFUSED;
        }
        if (step.fault) {
            fail(error, "the %s data is damaged near byte %" PRIu64 ": %s", codec->name,
                 unpacker->consumed, step.fault);
            return UNPACK_DAMAGED;
        }
        if (!unpacker->allows_any_ratio &&
            unpacker->produced > RATIO_GRACE_BYTES + unpacker->consumed * MAX_UNPACK_RATIO) {
            fail(error,
                 "the %s data unpacks to more than the limit of %d times its size; if it is a "
                 "real profile, pipe it through `%s -dc`",
                 codec->name, MAX_UNPACK_RATIO, codec->name);
            return UNPACK_REFUSED;
        }
        if (step.member_ended)
            end_member(unpacker);
        if (step.produced > 0)
            return UNPACK_DATA;
    }
    return UNPACK_NEEDS_INPUT;
}

enum unpack_result unpacker_take(struct unpacker *unpacker, struct str *bytes, struct buffer *error)
{
    *bytes = STR("");
    if (unpacker->stage == PLAIN && unpacker->input.length > 0) {
        *bytes = unpacker->input;
        unpacker->input.length = 0;
        return UNPACK_DATA;
    }
    if (unpacker->stage != PACKED)
        return UNPACK_NEEDS_INPUT;

    const enum unpack_result result = take_packed(unpacker, bytes, error);
    if (result == UNPACK_DAMAGED || result == UNPACK_REFUSED) {
        end_member(unpacker);
        unpacker->stage = BROKEN;
    }
    return result;
}

const char *unpacker_unfinished(const struct unpacker *unpacker)
{
    return unpacker->state ? unpacker->codec->name : NULL;
}

struct str unpacker_flush(struct unpacker *unpacker)
{
    return unpacker->stage == SNIFFING ? buffer_str(&unpacker->held) : STR("");
}

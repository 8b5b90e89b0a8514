/*
 * An append-only record of bytes and numbers. It starts in memory and moves to an unlinked
 * temporary file when it grows, so it can be far larger than memory. A zeroed tape is empty.
 */
#ifndef HEAPTOP_BASE_TAPE_H
#define HEAPTOP_BASE_TAPE_H

#include <stdint.h>

#include "base/str.h"

enum { TAPE_NUMBER_BYTES = 10 };

struct tape {
    unsigned char *tail; /* what is not in the file yet */
    size_t tail_length;
    size_t tail_capacity;
    uint64_t filed;
    int fd;    /* open once filed is not zero */
    int error; /* the errno of a failed write, after which the tape is useless */
};

struct tape_reader {
    const struct tape *tape;
    uint64_t offset; /* of the byte after the window */
    unsigned char *window;
    size_t at;
    size_t length;
};

void tape_make_room(struct tape *tape, size_t length);
void tape_write(struct tape *tape, const void *bytes, size_t length);
void tape_free(struct tape *tape);
/* Fatal if a write has failed: for callers that have no other copy of the data. */
void tape_require_whole(const struct tape *tape);

static inline uint64_t tape_length(const struct tape *tape)
{
    return tape->filed + tape->tail_length;
}

/* Small magnitudes take few bytes. */
static inline void tape_write_number(struct tape *tape, int64_t number)
{
    if (tape->tail_capacity - tape->tail_length < TAPE_NUMBER_BYTES)
        tape_make_room(tape, TAPE_NUMBER_BYTES);
    unsigned char *at = tape->tail + tape->tail_length;
    uint64_t bits = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    for (; bits >= 0x80; bits >>= 7)
        *at++ = (unsigned char)(bits | 0x80);
    *at++ = (unsigned char)bits;
    tape->tail_length = (size_t)(at - tape->tail);
}

/* A reader stays valid while the tape grows. Reading past the end gives zeros. */
struct tape_reader tape_reader_at(const struct tape *tape, uint64_t offset);
bool tape_reader_refill(struct tape_reader *reader);
void tape_read(struct tape_reader *reader, void *bytes, size_t length);
void tape_reader_free(struct tape_reader *reader);

static inline uint64_t tape_reader_offset(const struct tape_reader *reader)
{
    return reader->offset - (reader->length - reader->at);
}

static inline bool tape_reader_done(const struct tape_reader *reader)
{
    return tape_reader_offset(reader) >= tape_length(reader->tape);
}

static inline int64_t tape_read_number(struct tape_reader *reader)
{
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (reader->at == reader->length && !tape_reader_refill(reader))
            break;
        const unsigned char byte = reader->window[reader->at++];
        bits |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
}

#endif

/*
 * An append-only record of bytes and numbers. It starts in memory and moves to an unlinked
 * temporary file when it grows, so it can be far larger than memory. A zeroed log is empty.
 */
#ifndef HEAPTOP_BASE_SPILL_H
#define HEAPTOP_BASE_SPILL_H

#include <stdint.h>

#include "base/str.h"

enum { SPILL_NUMBER_BYTES = 10 };

struct spill_log {
    unsigned char *tail; /* what is not in the file yet */
    size_t tail_length;
    size_t tail_capacity;
    uint64_t file_length;
    int fd;    /* open once file_length is not zero */
    int error; /* the errno of a failed write, after which the log is useless */
};

struct spill_reader {
    const struct spill_log *spill;
    uint64_t offset; /* of the byte after the window */
    unsigned char *window;
    size_t at;
    size_t length;
};

void spill_make_room(struct spill_log *spill, size_t length);
void spill_write(struct spill_log *spill, const void *bytes, size_t length);
void spill_free(struct spill_log *spill);
/* Fatal if a write has failed: for callers that have no other copy of the data. */
void spill_require_whole(const struct spill_log *spill);

static inline uint64_t spill_length(const struct spill_log *spill)
{
    return spill->file_length + spill->tail_length;
}

/* Small magnitudes take few bytes. */
static inline void spill_write_number(struct spill_log *spill, int64_t number)
{
    if (spill->tail_capacity - spill->tail_length < SPILL_NUMBER_BYTES)
        spill_make_room(spill, SPILL_NUMBER_BYTES);
    unsigned char *at = spill->tail + spill->tail_length;
    uint64_t bits = number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1;
    for (; bits >= 0x80; bits >>= 7)
        *at++ = (unsigned char)(bits | 0x80);
    *at++ = (unsigned char)bits;
    spill->tail_length = (size_t)(at - spill->tail);
}

/* A reader stays valid while the log grows. Reading past the end gives zeros. */
struct spill_reader spill_reader_at(const struct spill_log *spill, uint64_t offset);
bool spill_reader_refill(struct spill_reader *reader);
void spill_read(struct spill_reader *reader, void *bytes, size_t length);
void spill_reader_free(struct spill_reader *reader);

static inline uint64_t spill_reader_offset(const struct spill_reader *reader)
{
    return reader->offset - (reader->length - reader->at);
}

static inline bool spill_reader_done(const struct spill_reader *reader)
{
    return spill_reader_offset(reader) >= spill_length(reader->spill);
}

static inline int64_t spill_read_number(struct spill_reader *reader)
{
    uint64_t bits = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        if (reader->at == reader->length && !spill_reader_refill(reader))
            break;
        const unsigned char byte = reader->window[reader->at++];
        bits |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return (int64_t)(bits & 1 ? ~(bits >> 1) : bits >> 1);
}

#endif

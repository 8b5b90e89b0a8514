/* A first-in, first-out queue of bytes that overflows into a temporary file used as a ring. */
#ifndef HEAPTOP_INPUT_SPOOL_H
#define HEAPTOP_INPUT_SPOOL_H

#include <stdint.h>

#include "base/buffer.h"

struct spool {
    struct buffer front; /* the oldest bytes */
    size_t taken;        /* of the front */
    int fd;
    uint64_t capacity; /* of the ring */
    uint64_t read_at;  /* both grow without wrapping */
    uint64_t write_at;
};

struct spool spool_new(uint64_t capacity);
/* Stores both parts or neither. False, with errno, if there is no room: ENOBUFS for a full ring. */
bool spool_push(struct spool *spool, struct str head, struct str body);
/* Some of the oldest bytes; empty only if the spool is. */
struct str spool_peek(struct spool *spool);
void spool_take(struct spool *spool, size_t count);
uint64_t spool_length(const struct spool *spool);
void spool_free(struct spool *spool);

#endif

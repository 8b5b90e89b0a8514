#include "input/spool.h"

#include <errno.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"

enum { FRONT_BYTES = 2 * MIB };

struct spool spool_new(uint64_t capacity)
{
    return (struct spool){.fd = -1, .capacity = capacity};
}

static bool write_ring(const struct spool *spool, struct str bytes, uint64_t at)
{
    const uint64_t offset = at % spool->capacity;
    const size_t before_wrap = (size_t)MIN(bytes.length, spool->capacity - offset);
    return write_all_at(spool->fd, str_head(bytes, before_wrap), offset) &&
           write_all_at(spool->fd, str_from(bytes, before_wrap), 0);
}

bool spool_push(struct spool *spool, struct str head, struct str body)
{
    const size_t length = head.length + body.length;
    const uint64_t in_ring = spool->write_at - spool->read_at;
    if (in_ring == 0 && spool->front.length + length <= FRONT_BYTES) {
        buffer_add(&spool->front, head);
        buffer_add(&spool->front, body);
        return true;
    }
    if (spool->fd < 0)
        spool->fd = temporary_file();
    if (in_ring + length > spool->capacity) {
        errno = ENOBUFS;
        return false;
    }
    if (spool->fd < 0 || !write_ring(spool, head, spool->write_at) ||
        !write_ring(spool, body, spool->write_at + head.length))
        return false;
    spool->write_at += length;
    return true;
}

static void refill_front(struct spool *spool)
{
    char bytes[128 * KIB];
    const uint64_t offset = spool->read_at % spool->capacity;
    const uint64_t unbroken = MIN(spool->write_at - spool->read_at, spool->capacity - offset);
    const size_t length = (size_t)MIN(unbroken, sizeof bytes);
    if (!read_all_at(spool->fd, bytes, length, offset))
        return;
    buffer_add(&spool->front, (struct str){bytes, length});
    spool->read_at += length;
    if (spool->read_at == spool->write_at) {
        close_fd(&spool->fd);
        spool->read_at = spool->write_at = 0;
    }
}

struct str spool_peek(struct spool *spool)
{
    if (spool->front.length == 0 && spool->read_at < spool->write_at)
        refill_front(spool);
    return str_from(buffer_str(&spool->front), spool->taken);
}

void spool_take(struct spool *spool, size_t count)
{
    spool->taken += count;
    if (spool->taken == spool->front.length) {
        buffer_truncate(&spool->front, 0);
        spool->taken = 0;
    }
}

uint64_t spool_length(const struct spool *spool)
{
    return spool->front.length - spool->taken + (spool->write_at - spool->read_at);
}

void spool_free(struct spool *spool)
{
    buffer_free(&spool->front);
    close_fd(&spool->fd);
    *spool = spool_new(spool->capacity);
}

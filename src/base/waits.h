/* What the one poll of the loop waits for. */
#ifndef HEAPTOP_BASE_WAITS_H
#define HEAPTOP_BASE_WAITS_H

#include <poll.h>

#include "base/alloc.h"

/* Set `timeout` and zero the rest. The owner frees `items`. */
struct waits {
    double timeout; /* seconds */
    struct pollfd *items;
    size_t count;
    size_t capacity;
};

/* Wakes when it is readable. -1 never is. */
static inline void waits_add(struct waits *waits, int fd)
{
    RESERVE(waits->items, waits->capacity, waits->count + 1);
    waits->items[waits->count++] = (struct pollfd){.fd = fd, .events = POLLIN};
}

static inline void waits_limit(struct waits *waits, double seconds)
{
    waits->timeout = MIN(waits->timeout, seconds);
}

#endif

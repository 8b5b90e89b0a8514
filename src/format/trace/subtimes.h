/*
 * Makes frames of Coq's subtimes. A span's subtimes cover all that lies within it, so each becomes
 * a frame only with what the inner spans have not reported, and only if it has no events of its
 * own.
 */
#ifndef HEAPTOP_FORMAT_TRACE_SUBTIMES_H
#define HEAPTOP_FORMAT_TRACE_SUBTIMES_H

#include "format/parser.h"

struct trace_subtime {
    name_id name;
    int64_t nanoseconds;
    int64_t calls;
};

/* What the ended spans within each open one of a thread add up to. A zeroed one is empty. */
struct inner_times {
    struct inner_time *items; /* by depth; the owner frees them */
    size_t count;
    size_t capacity;
};

/* Of a whole trace. A zeroed one is ready. */
struct subtimes {
    bool *has_events; /* by name */
    size_t capacity;
};

struct ended_span {
    uint32_t thread;
    size_t depth; /* how many are open around it */
    name_id name;
    int64_t end; /* as the sink is told it */
    int64_t length;
    const struct trace_subtime *subtimes;
    size_t subtime_count;
};

/* For every span, just before it is left. */
void subtimes_send(struct subtimes *subtimes, struct inner_times *inner, struct parser *parser,
                   const struct ended_span *span);
void subtimes_free(struct subtimes *subtimes);

#endif

/*
 * What differs between versions of GHC's runtime. tests/layout.test compares the table with the
 * headers of each compiler that it finds.
 */
#ifndef HEAPTOP_GHC_LAYOUT_H
#define HEAPTOP_GHC_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

enum {
    /* These are the same in every version. Words are counted from the end of an object's header. */
    TSO_LINK = 0,
    TSO_NEXT_IN_GENERATION = 1,
    TSO_STACK = 2,
    TSO_WHAT_NEXT = 3, /* the low 16 bits */
    MAX_TSO_FIELDS = 16,
    /* In bytes, from the start of a capability. */
    CURRENT_TSO_OFFSET = 896,
    NURSERY_OFFSET = 904,
    /* Of the words that it has ever allocated: up to GHC 9.0, and from 9.2 on. */
    EARLY_ALLOCATED_OFFSET = 1184,
    ALLOCATED_OFFSET = 1200,
};

/* The same in every version. */
enum why_blocked {
    NOT_BLOCKED = 0,
    BLOCKED_ON_MVAR = 1,
    BLOCKED_ON_BLACK_HOLE = 2,
    BLOCKED_ON_READ = 3,
    BLOCKED_ON_WRITE = 4,
    BLOCKED_ON_DELAY = 5,
    BLOCKED_ON_STM = 6,
    BLOCKED_ON_FOREIGN_CALL = 10,
    BLOCKED_ON_INTERRUPTIBLE_CALL = 11,
    BLOCKED_ON_THROW_TO = 12,
    BLOCKED_ON_MVAR_READ = 14,
};

/* The values of TSO_WHAT_NEXT for a thread that has ended. */
enum what_next {
    THREAD_KILLED = 3,
    THREAD_COMPLETE = 4,
};

/* A thread's record, the TSO, in words from the end of its header. */
struct version_layout {
    const char *versions;
    uint8_t fields;
    uint8_t why_blocked_offset; /* in bytes; the low 16 bits are enough */
    uint8_t block_info;
    uint8_t id;
    uint8_t bound;
    uint8_t capability;
    uint8_t transaction;
    uint8_t label; /* 0 if there is none */
    uint8_t exceptions;
    uint8_t blocking_queues;
};

extern const struct version_layout version_layouts[];
extern const size_t version_layout_count;

#endif

/*
 * Another address space: a running process, a core file, or an image in a test. Nothing that
 * comes through here is trusted, and it may change between two reads.
 */
#ifndef HEAPTOP_TARGET_TARGET_H
#define HEAPTOP_TARGET_TARGET_H

#include "target/maps.h"

/* The most spans in one read. It also limits how long the process's mmap_lock is wanted. */
enum { MAX_SPANS = 256 };
enum { MAX_SYMBOL_BYTES = 512 };

struct span {
    uint64_t address;
    size_t length;
    void *into;
};

struct extent {
    uint64_t start;
    uint64_t end;
};

/* A global symbol of some code. */
struct symbol {
    uint64_t address;
    uint32_t size;               /* of its code, or 0 */
    char name[MAX_SYMBOL_BYTES]; /* cut short if it is longer */
};

/* The texts are borrowed until the next call for a line. */
struct source_line {
    const char *file;
    const char *directory; /* where the compiler ran; may be NULL */
    uint32_t line;
};

/* In bytes. */
struct residence {
    uint64_t total;
    uint64_t within; /* the extent that was asked about */
};

enum machine { MACHINE_X86_64, MACHINE_AARCH64 };
enum { MAX_REGISTERS = 31 };

/* The general registers of one thread of the system, in the order in which Linux saves them. */
struct registers {
    enum machine machine;
    uint64_t values[MAX_REGISTERS]; /* 0 past the last */
};

struct target_ops {
    /* Reads in order until a span fails. Returns how many were read whole. */
    size_t (*read)(void *context, const struct span *spans, size_t count);
    bool (*read_maps)(void *context, struct maps *maps);

    /* The rest may be NULL. */
    /* With `offset` 0, the first symbol at or after the address; with -1, the one before that. */
    bool (*find_symbol)(void *context, const struct mapping *code, uint64_t address, int offset,
                        struct symbol *symbol);
    bool (*find_line)(void *context, const struct mapping *code, uint64_t address,
                      struct source_line *line);
    bool (*measure_residence)(void *context, struct extent extent, struct residence *residence);
    /*
     * Calls `visit` for each stretch of a private mapping that has been written to. Reading the
     * rest would add it to the process's resident memory. False if that cannot be known.
     */
    bool (*visit_written)(void *context, struct extent extent,
                          void (*visit)(void *visitor, struct extent written), void *visitor);
    /* Nothing changes between these two. */
    bool (*pause)(void *context);
    void (*resume)(void *context);
    /* Of the thread with that number, from 0. NULL past the last. */
    const struct registers *(*find_registers)(void *context, size_t thread);
};

struct target {
    const struct target_ops *ops;
    void *context;
};

static inline bool extent_has(struct extent extent, uint64_t address)
{
    return address >= extent.start && address < extent.end;
}

/* False unless every span was read. */
static inline bool target_read_spans(const struct target *target, const struct span *spans,
                                     size_t count)
{
    return target->ops->read(target->context, spans, count) == count;
}

static inline bool target_read(const struct target *target, uint64_t address, void *into,
                               size_t length)
{
    return target_read_spans(target, &(struct span){address, length, into}, 1);
}

/* Reads every span that can be read, and fills the others with zeros. */
static inline void target_gather(const struct target *target, const struct span *spans,
                                 size_t count)
{
    for (size_t done = 0; done < count; done++) {
        done += target->ops->read(target->context, spans + done, count - done);
        if (done < count)
            memset(spans[done].into, 0, spans[done].length);
    }
}

static inline bool target_read_maps(const struct target *target, struct maps *maps)
{
    return target->ops->read_maps(target->context, maps);
}

#endif

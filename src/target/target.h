/*
 * What a census needs of the program that it counts: a running process, or an image in a test.
 * Nothing that comes through here is trusted, and it may change between two reads.
 */
#ifndef HEAPTOP_TARGET_TARGET_H
#define HEAPTOP_TARGET_TARGET_H

#include "ghc/census.h"
#include "target/maps.h"

/* The most spans in one read. It also limits how long the process's mmap_lock is wanted. */
enum { MAX_SPANS = 256 };

struct span {
    uint64_t address;
    size_t length;
    void *into;
};

/* What symbols say of some code. The texts last as long as the target. */
struct origin {
    struct census_place place;
    bool generic; /* the runtime's thunk that applies any function, or selects any field */
};

struct target {
    void *context;
    /* Reads in order until a span fails. Returns how many were read whole. */
    size_t (*read)(void *context, const struct span *spans, size_t count);
    bool (*read_maps)(void *context, struct maps *maps);

    /* These may be NULL. The first leaves the file and line to the second, which costs more. */
    struct origin (*find_origin)(void *context, const struct mapping *code, uint64_t address);
    void (*find_line)(void *context, const struct mapping *code, uint64_t address,
                      struct census_place *place);
};

static inline bool target_read(const struct target *target, uint64_t address, void *into,
                               size_t length)
{
    const struct span span = {address, length, into};
    return target->read(target->context, &span, 1) == 1;
}

/* Reads every span that can be read, and fills the others with zeros. */
static inline void target_gather(const struct target *target, const struct span *spans,
                                 size_t count)
{
    for (size_t done = 0; done < count; done++) {
        done += target->read(target->context, spans + done, count - done);
        if (done < count)
            memset(spans[done].into, 0, spans[done].length);
    }
}

#endif

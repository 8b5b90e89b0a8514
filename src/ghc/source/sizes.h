/* The sizes that a field may have in an object: so many pointers, and so many other bytes. */
#ifndef HEAPTOP_GHC_SOURCE_SIZES_H
#define HEAPTOP_GHC_SOURCE_SIZES_H
#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_FIELD_POINTERS = 64,
    ANY_BYTES = 1 << 20, /* sums stop here */
};

/* It is a range because versions differ in how they pack and align what is less than a word. */
struct byte_range {
    bool is_possible;
    uint32_t least;
    uint32_t most;
};

/* A zeroed set has no possibility. */
struct sizes {
    struct byte_range with_pointers[MOST_FIELD_POINTERS + 1];
};

struct byte_range byte_range_sum(struct byte_range a, struct byte_range b);
void byte_range_widen(struct byte_range *range, struct byte_range other);

struct sizes sizes_of(uint32_t pointers, uint32_t least_bytes, uint32_t most_bytes);
void sizes_allow(struct sizes *sizes, uint32_t pointers, uint32_t least_bytes, uint32_t most_bytes);
/* Of two fields together. */
struct sizes sizes_sum(const struct sizes *a, const struct sizes *b);
/* What is left if a value is unpacked only where it fits a word, and is otherwise a pointer. */
struct sizes sizes_if_small(const struct sizes *sizes);

#endif

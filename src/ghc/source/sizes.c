#include "ghc/source/sizes.h"

#include "base/alloc.h"
#include "ghc/blocks.h"

struct byte_range byte_range_sum(struct byte_range a, struct byte_range b)
{
    return (struct byte_range){a.is_possible && b.is_possible, MIN(a.least + b.least, ANY_BYTES),
                               MIN(a.most + b.most, ANY_BYTES)};
}

void byte_range_widen(struct byte_range *range, struct byte_range other)
{
    if (!range->is_possible)
        *range = other;
    else if (other.is_possible)
        *range =
            (struct byte_range){true, MIN(range->least, other.least), MAX(range->most, other.most)};
}

void sizes_allow(struct sizes *sizes, uint32_t pointers, uint32_t least_bytes, uint32_t most_bytes)
{
    if (pointers <= MOST_FIELD_POINTERS)
        byte_range_widen(&sizes->with_pointers[pointers],
                         (struct byte_range){true, least_bytes, most_bytes});
}

struct sizes sizes_of(uint32_t pointers, uint32_t least_bytes, uint32_t most_bytes)
{
    struct sizes sizes = {0};
    sizes_allow(&sizes, pointers, least_bytes, most_bytes);
    return sizes;
}

struct sizes sizes_sum(const struct sizes *a, const struct sizes *b)
{
    struct sizes sum = {0};
    for (uint32_t i = 0; i <= MOST_FIELD_POINTERS; i++) {
        for (uint32_t j = 0; b->with_pointers[i].is_possible && i + j <= MOST_FIELD_POINTERS; j++)
            byte_range_widen(&sum.with_pointers[i + j],
                             byte_range_sum(b->with_pointers[i], a->with_pointers[j]));
    }
    return sum;
}

struct sizes sizes_if_small(const struct sizes *sizes)
{
    const struct byte_range bytes = sizes->with_pointers[0];
    const bool may_be_small = bytes.is_possible && bytes.least <= WORD_BYTES;
    bool may_be_pointer = !may_be_small || bytes.most > WORD_BYTES;
    for (uint32_t i = 1; i <= MOST_FIELD_POINTERS; i++)
        may_be_pointer |= sizes->with_pointers[i].is_possible;
    struct sizes small = {0};
    if (may_be_small)
        sizes_allow(&small, 0, bytes.least, MIN(bytes.most, WORD_BYTES));
    if (may_be_pointer)
        sizes_allow(&small, 1, 0, 0);
    return small;
}

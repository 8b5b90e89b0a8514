/* The values of one column at one time, and the means to collect them. */
#ifndef HEAPTOP_FORMAT_SAMPLE_H
#define HEAPTOP_FORMAT_SAMPLE_H

#include "base/names.h"
#include "base/number.h"

/* Where a sample differs from the one before it, whose keys it repeats in order and may add to. */
struct sample_changes {
    const uint32_t *places; /* in the keys and values; each new key's is among them */
    size_t count;
};

/*
 * Sparse: a key that is not listed is zero, and none is listed twice. A key is a name_id or a
 * stack_id, as the column says. The arrays are borrowed.
 */
struct sample {
    double time;
    int64_t total;
    int places;       /* the values and the total are digits / 10^places */
    bool is_bracket;  /* an empty .hp sample, which counts towards areas only */
    bool has_callers; /* findings need its keys, so a few such are kept even without a journal */
    size_t count;
    const uint32_t *keys;
    const int64_t *values;
    const struct sample_changes *changes; /* NULL, or a short cut for a level; see `settle` */
};

/* A zeroed builder is empty. */
struct sample_builder {
    uint32_t *keys;
    int64_t *values;
    uint32_t *place_of; /* by key; to be trusted only if keys[] points back */
    size_t capacity;    /* of all three */
    size_t count;
    int64_t total;
    int places; /* zero unless decimals were added */
    bool overflowed;
};

void sample_builder_grow(struct sample_builder *builder, uint32_t key);
/* Adds as sample_builder_add does, keeping the most places with which the largest value fits. */
void sample_builder_add_decimal(struct sample_builder *builder, uint32_t key, struct decimal value);
void sample_builder_free(struct sample_builder *builder);

static inline void sample_builder_clear(struct sample_builder *builder)
{
    builder->count = 0;
    builder->total = 0;
    builder->places = 0;
    builder->overflowed = false;
}

static inline bool sample_builder_has(const struct sample_builder *builder, uint32_t key)
{
    return key < builder->capacity && builder->place_of[key] < builder->count &&
           builder->keys[builder->place_of[key]] == key;
}

/* Where the key's value is kept; zero if the key is new. Changing it leaves the total behind. */
static inline int64_t *sample_builder_slot(struct sample_builder *builder, uint32_t key)
{
    if (key >= builder->capacity)
        sample_builder_grow(builder, key);
    size_t place = builder->place_of[key];
    if (place >= builder->count || builder->keys[place] != key) {
        place = builder->count++;
        builder->place_of[key] = (uint32_t)place;
        builder->keys[place] = key;
        builder->values[place] = 0;
    }
    return &builder->values[place];
}

/* Values given for the same key add up. */
static inline void sample_builder_add(struct sample_builder *builder, uint32_t key, int64_t value)
{
    int64_t *slot = sample_builder_slot(builder, key);
    if (__builtin_add_overflow(*slot, value, slot) ||
        __builtin_add_overflow(builder->total, value, &builder->total))
        builder->overflowed = true;
}

/* For values that are only moved to other keys: saturates, and leaves the total alone. */
static inline void sample_builder_merge(struct sample_builder *builder, uint32_t key, int64_t value)
{
    int64_t *slot = sample_builder_slot(builder, key);
    *slot = add_saturating(*slot, value);
}

/* The sample with the builder's keys and values. Valid until the builder changes. */
static inline struct sample sample_rekeyed(const struct sample *sample,
                                           const struct sample_builder *builder)
{
    struct sample rekeyed = *sample;
    rekeyed.count = builder->count;
    rekeyed.keys = builder->keys;
    rekeyed.values = builder->values;
    rekeyed.changes = NULL;
    return rekeyed;
}

/* Valid until the builder changes. */
static inline struct sample sample_built(const struct sample_builder *builder, double time)
{
    return (struct sample){
        .time = time,
        .total = builder->total,
        .places = builder->places,
        .count = builder->count,
        .keys = builder->keys,
        .values = builder->values,
    };
}

#endif

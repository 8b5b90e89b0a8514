/* The values of one column at one time, and the means to collect them. */
#ifndef HEAPTOP_FORMAT_SAMPLE_H
#define HEAPTOP_FORMAT_SAMPLE_H

#include "base/names.h"

/* Sparse: a band that is not listed is zero, and none is listed twice. The arrays are borrowed. */
struct sample {
    double time;
    int64_t total;
    int places;      /* the values and the total are digits / 10^places */
    bool is_bracket; /* an empty .hp sample, which counts towards areas only */
    size_t count;
    const name_id *names;
    const int64_t *values;
};

/* A zeroed builder is empty. */
struct sample_builder {
    name_id *names;
    int64_t *values;
    uint32_t *place_of; /* by name; to be trusted only if names[] points back */
    size_t capacity;    /* of all three */
    size_t count;
    int64_t total;
    bool overflowed;
};

void sample_builder_grow(struct sample_builder *builder, name_id name);
void sample_builder_free(struct sample_builder *builder);

static inline void sample_builder_clear(struct sample_builder *builder)
{
    builder->count = 0;
    builder->total = 0;
    builder->overflowed = false;
}

/* Where the name's value is kept; zero if the name is new. Changing it leaves the total behind. */
static inline int64_t *sample_builder_slot(struct sample_builder *builder, name_id name)
{
    if (name >= builder->capacity)
        sample_builder_grow(builder, name);
    size_t place = builder->place_of[name];
    if (place >= builder->count || builder->names[place] != name) {
        place = builder->count++;
        builder->place_of[name] = (uint32_t)place;
        builder->names[place] = name;
        builder->values[place] = 0;
    }
    return &builder->values[place];
}

/* Values given for the same name add up. */
static inline void sample_builder_add(struct sample_builder *builder, name_id name, int64_t value)
{
    int64_t *slot = sample_builder_slot(builder, name);
    if (__builtin_add_overflow(*slot, value, slot) ||
        __builtin_add_overflow(builder->total, value, &builder->total))
        builder->overflowed = true;
}

/* Valid until the builder changes. */
static inline struct sample sample_built(const struct sample_builder *builder, double time)
{
    return (struct sample){
        .time = time,
        .total = builder->total,
        .count = builder->count,
        .names = builder->names,
        .values = builder->values,
    };
}

#endif

#include "format/sample.h"

#include <stdlib.h>

#include "base/alloc.h"

void sample_builder_grow(struct sample_builder *builder, uint32_t key)
{
    RESERVE(builder->place_of, builder->capacity, (size_t)key + 1);
    builder->keys = xresize(builder->keys, builder->capacity, sizeof *builder->keys);
    builder->values = xresize(builder->values, builder->capacity, sizeof *builder->values);
}

static void rescale(struct sample_builder *builder, int places)
{
    builder->total = 0;
    for (size_t i = 0; i < builder->count; i++) {
        int64_t *value = &builder->values[i];
        if (!decimal_rescale((struct decimal){*value, builder->places}, places, value) ||
            __builtin_add_overflow(builder->total, *value, &builder->total))
            builder->overflowed = true;
    }
    builder->places = places;
}

void sample_builder_add_decimal(struct sample_builder *builder, uint32_t key, struct decimal value)
{
    int places = MAX(builder->places, value.places);
    if (places > 0) {
        places = places_that_fit((struct decimal){builder->total, builder->places}, places);
        places = places_that_fit(value, places);
    }
    if (places != builder->places)
        rescale(builder, places);
    if (places != value.places && !decimal_rescale(value, places, &value.digits))
        builder->overflowed = true;
    sample_builder_add(builder, key, value.digits);
}

void sample_builder_free(struct sample_builder *builder)
{
    free(builder->keys);
    free(builder->values);
    free(builder->place_of);
    *builder = (struct sample_builder){0};
}

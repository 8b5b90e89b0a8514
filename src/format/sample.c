#include "format/sample.h"

#include <stdlib.h>

#include "base/alloc.h"

void sample_builder_grow(struct sample_builder *builder, uint32_t key)
{
    RESERVE(builder->place_of, builder->capacity, (size_t)key + 1);
    builder->keys = xresize(builder->keys, builder->capacity, sizeof *builder->keys);
    builder->values = xresize(builder->values, builder->capacity, sizeof *builder->values);
}

void sample_builder_free(struct sample_builder *builder)
{
    free(builder->keys);
    free(builder->values);
    free(builder->place_of);
    *builder = (struct sample_builder){0};
}

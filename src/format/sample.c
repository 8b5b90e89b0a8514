#include "format/sample.h"

#include <stdlib.h>

#include "base/alloc.h"

void sample_builder_grow(struct sample_builder *builder, name_id name)
{
    RESERVE(builder->place_of, builder->capacity, (size_t)name + 1);
    builder->names = xresize(builder->names, builder->capacity, sizeof *builder->names);
    builder->values = xresize(builder->values, builder->capacity, sizeof *builder->values);
}

void sample_builder_free(struct sample_builder *builder)
{
    free(builder->names);
    free(builder->values);
    free(builder->place_of);
    *builder = (struct sample_builder){0};
}

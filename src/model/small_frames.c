#include "model/small_frames.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"

void small_cost_rescale(struct small_cost *cost, int from_places, int to_places)
{
    rescale_digits(&cost->self, from_places, to_places);
    rescale_digits(&cost->total, from_places, to_places);
    rescale_digits(&cost->set_total, from_places, to_places);
    rescale_digits(&cost->plain_total, from_places, to_places);
    rescale_digits(&cost->class_total, from_places, to_places);
}

uint32_t small_frames_add(struct small_frames *small, struct path path, uint64_t calls)
{
    path.parent = 0;
    const uint32_t entry = paths_intern(&small->keys, path);
    RESERVE(small->counts, small->capacity, (size_t)entry + 1);
    small->counts[entry] += calls;
    return entry;
}

void small_frames_charge(struct small_frames *small, uint32_t entry, size_t column,
                         struct small_cost cost)
{
    RESERVE(small->columns[column].items, small->columns[column].capacity, (size_t)entry + 1);
    struct small_cost *sum = &small->columns[column].items[entry];
    sum->self = add_saturating(sum->self, cost.self);
    sum->total = add_saturating(sum->total, cost.total);
    sum->set_total = add_saturating(sum->set_total, cost.set_total);
    sum->plain_total = add_saturating(sum->plain_total, cost.plain_total);
    sum->class_total = add_saturating(sum->class_total, cost.class_total);
}

struct small_cost small_frames_cost(const struct small_frames *small, uint32_t entry, size_t column)
{
    return entry < small->columns[column].capacity ? small->columns[column].items[entry]
                                                   : (struct small_cost){0};
}

void small_frames_rescale(struct small_frames *small, size_t column, int from_places, int to_places)
{
    for (size_t i = 0; i < small->columns[column].capacity; i++)
        small_cost_rescale(&small->columns[column].items[i], from_places, to_places);
}

void small_frames_free(struct small_frames *small)
{
    paths_free(&small->keys);
    free(small->counts);
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        free(small->columns[i].items);
    *small = (struct small_frames){0};
}

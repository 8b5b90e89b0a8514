/* What was drawn where: the things that the keys can move to and the mouse can hit. */
#ifndef HEAPTOP_PRESENT_CELLS_TARGETS_H
#define HEAPTOP_PRESENT_CELLS_TARGETS_H

#include "base/alloc.h"
#include "present/cells/grid.h"

struct target {
    struct box box; /* empty if scrolled out of sight */
    uint32_t id;    /* a name, or a node of the flame graph */
};

/* A zeroed list is empty. */
struct targets {
    struct target *items;
    size_t count;
    size_t capacity;
};

static inline void targets_add(struct targets *targets, struct box box, uint32_t id)
{
    RESERVE(targets->items, targets->capacity, targets->count + 1);
    targets->items[targets->count++] = (struct target){box, id};
}

/* Both return `count` if there is none. */
static inline size_t targets_find(const struct targets *targets, uint32_t id)
{
    size_t index = 0;
    while (index < targets->count && targets->items[index].id != id)
        index++;
    return index;
}

static inline size_t targets_at(const struct targets *targets, int x, int y)
{
    size_t index = 0;
    while (index < targets->count && !box_contains(targets->items[index].box, x, y))
        index++;
    return index;
}

#endif

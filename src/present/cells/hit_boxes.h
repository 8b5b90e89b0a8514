/* Where each thing was drawn, so that the keys can move to it and the mouse can hit it. */
#ifndef HEAPTOP_PRESENT_CELLS_HIT_BOXES_H
#define HEAPTOP_PRESENT_CELLS_HIT_BOXES_H

#include "base/alloc.h"
#include "present/cells/grid.h"

struct hit_box {
    struct box box; /* empty if scrolled out of sight */
    uint32_t id;    /* a name, or a node of the flame graph */
};

/* A zeroed list is empty. */
struct hit_boxes {
    struct hit_box *items;
    size_t count;
    size_t capacity;
};

static inline void hit_boxes_add(struct hit_boxes *hit_boxes, struct box box, uint32_t id)
{
    RESERVE(hit_boxes->items, hit_boxes->capacity, hit_boxes->count + 1);
    hit_boxes->items[hit_boxes->count++] = (struct hit_box){box, id};
}

/* Both return `count` if there is none. */
static inline size_t hit_boxes_find(const struct hit_boxes *hit_boxes, uint32_t id)
{
    size_t index = 0;
    while (index < hit_boxes->count && hit_boxes->items[index].id != id)
        index++;
    return index;
}

static inline size_t hit_boxes_at(const struct hit_boxes *hit_boxes, int x, int y)
{
    size_t index = 0;
    while (index < hit_boxes->count && !box_contains(hit_boxes->items[index].box, x, y))
        index++;
    return index;
}

#endif

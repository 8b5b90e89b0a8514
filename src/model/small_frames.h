/*
 * The costs, by name, of the stacks that a call profile has dropped to stay within MAX_STACKS. A
 * header that is cheap in each of thousands of files thus keeps its exact total.
 */
#ifndef HEAPTOP_MODEL_SMALL_FRAMES_H
#define HEAPTOP_MODEL_SMALL_FRAMES_H

#include "base/bounds.h"
#include "base/paths.h"

/* The frame that stands for them in a tree. */
#define SMALL_FRAMES "(small frames)"

struct small_cost {
    int64_t self;
    int64_t total;       /* where no caller has the same name */
    int64_t set_total;   /* where no caller is of the same set of templates */
    int64_t plain_total; /* where no caller has the same plain name */
    int64_t class_total; /* where no caller has the same class */
};

/* A zeroed one is empty. */
struct small_frames {
    struct paths keys; /* paths without a parent; the arrays are by entry of this */
    size_t capacity;
    uint64_t *counts;
    struct {
        struct small_cost *items;
        size_t capacity;
    } columns[MAX_COLUMNS];
};

void small_cost_rescale(struct small_cost *cost, int from_places, int to_places);

/* Returns the entry of the path's frame, whatever its parent is. */
uint32_t small_frames_add(struct small_frames *small, struct path path, uint64_t calls);
void small_frames_charge(struct small_frames *small, uint32_t entry, size_t column,
                         struct small_cost cost);
struct small_cost small_frames_cost(const struct small_frames *small, uint32_t entry,
                                    size_t column);
void small_frames_rescale(struct small_frames *small, size_t column, int from_places,
                          int to_places);
void small_frames_free(struct small_frames *small);

#endif

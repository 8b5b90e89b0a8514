#include "graph/steps.h"

#include <stdlib.h>

/* A compiler's heap has millions of distinct paths, of which nobody could read a thousandth. */
enum {
    MAX_STEP_DEPTH = 64,
    /* Past this many steps, only one that has many objects gets children of its own. */
    FREE_STEPS = 1 << 14,
    MANY_OBJECTS = 512,
    /* Past this many, what is left out hangs from the roots; past twice as many, from step 0. */
    MOST_STEPS = 1 << 18,
};

_Static_assert(2 * (size_t)MOST_STEPS + MAX_NODE_TYPES < 1 << 22 &&
                   MAX_NODE_TYPES <= 1 << TYPE_BITS,
               "see step_key");

static uint64_t step_key(uint32_t from, uint32_t label, uint32_t type)
{
    return (uint64_t)(from + 1) << 42 | (uint64_t)label << TYPE_BITS | type;
}

void steps_begin(struct steps *steps, const struct node_type *types)
{
    *steps = (struct steps){types, .count = 1};
    RESERVE(steps->items, steps->capacity, 1);
    steps->items[0] = (struct step){.type = UINT32_MAX, .appeal = APPEALS - 1};
}

static uint32_t find_or_make(struct steps *steps, uint32_t from, uint32_t label, uint32_t type,
                             uint8_t appeal_above)
{
    const uint32_t known = number_map_get(&steps->children, step_key(from, label, type));
    if (known != 0)
        return known;
    const uint8_t appeal = steps->types[type].appeal;
    RESERVE(steps->items, steps->capacity, steps->count + 1);
    steps->items[steps->count] = (struct step){
        .parent = from,
        .label = label,
        .type = type,
        .depth = (uint16_t)(steps->items[from].depth + 1),
        .appeal = MIN(appeal, appeal_above),
        .is_deferred = steps->items[from].is_deferred || steps->types[type].is_deferred,
        .rank = step_rank(appeal_above, &steps->types[type], steps->items[from].is_deferred),
    };
    number_map_set(&steps->children, step_key(from, label, type), (uint32_t)steps->count);
    return (uint32_t)steps->count++;
}

/* Leaves out the steps since the last one that matters. */
static uint32_t elide(struct steps *steps, uint32_t from, uint32_t type)
{
    const struct step *items = steps->items;
    const uint8_t appeal = items[from].appeal;
    while (items[from].depth > 1 && (steps->count >= MOST_STEPS ||
                                     (from >= FREE_STEPS && items[from].objects < MANY_OBJECTS)))
        from = items[from].parent;
    return find_or_make(steps, steps->count < 2 * (size_t)MOST_STEPS ? from : 0, LABEL_ELIDED, type,
                        appeal);
}

uint32_t steps_root(struct steps *steps, struct root root, uint32_t type)
{
    if (steps->count >= 2 * (size_t)MOST_STEPS)
        return elide(steps, 0, type);
    return find_or_make(steps, 0, root.label, type, root.appeal);
}

/* An earlier step of the same path that was reached in the same way, or 0. */
static uint32_t find_repeat(const struct steps *steps, uint32_t from, uint32_t label, uint32_t type)
{
    const struct step *items = steps->items;
    for (uint32_t at = from; items[at].depth > 1; at = items[at].parent) {
        if (items[at].type == type && items[at].label == label &&
            items[items[at].parent].type == items[from].type)
            return at;
    }
    return 0;
}

static uint32_t add_step(struct steps *steps, uint32_t from, uint32_t label, uint32_t type)
{
    const struct step *step = &steps->items[from];
    if (label == LABEL_ELIDED || steps->count >= MOST_STEPS)
        return elide(steps, from, type);
    const uint32_t repeat = find_repeat(steps, from, label, type);
    if (repeat != 0) {
        number_map_set(&steps->children, step_key(from, label, type), repeat);
        return repeat;
    }
    if (step->depth >= MAX_STEP_DEPTH ||
        (steps->count >= FREE_STEPS && step->objects < MANY_OBJECTS))
        return elide(steps, from, type);
    return find_or_make(steps, from, label, type, step->appeal);
}

uint32_t steps_find(struct steps *steps, uint32_t from, uint32_t label, uint32_t type)
{
    const bool is_in_gap = steps->items[from].label == LABEL_ELIDED;
    const uint32_t parent = is_in_gap ? steps->items[from].parent : from;
    const uint32_t way = is_in_gap ? LABEL_ELIDED : label;
    const uint32_t known = number_map_get(&steps->children, step_key(parent, way, type));
    /* A step that is elided for now may be made later, so only what is known is remembered. */
    if (known == 0)
        return add_step(steps, parent, way, type);
    if (label < UINT32_MAX >> TYPE_BITS)
        steps->items[from].recent[label % RECENT_STEPS] =
            (struct recent_step){label << TYPE_BITS | type, known};
    return known;
}

uint32_t steps_common_ancestor(const struct steps *steps, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = steps->items[a].parent;
        else
            b = steps->items[b].parent;
    }
    return a;
}

void steps_free(struct steps *steps)
{
    free(steps->items);
    free(steps->detours);
    number_map_free(&steps->children);
    *steps = (struct steps){0};
}

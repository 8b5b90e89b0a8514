/*
 * The tree that a graph is folded into. A step stands for all the objects of one type that hang by
 * one label from the objects of the step before. A list or a tree is one step, however long it is.
 */
#ifndef HEAPTOP_GRAPH_STEPS_H
#define HEAPTOP_GRAPH_STEPS_H
#include "base/number_map.h"
#include "graph/graph.h"

enum {
    /* In the place of a label: what lies between the step and its parent has been left out. */
    LABEL_ELIDED = MAX_LABELS,
    RECENT_STEPS = 4,
    TYPE_BITS = 20,
    CONNECTOR_RANK = 4,
    RANKS = 12,
};

/* Where an edge led last time. The key is the type, with the label above it. */
struct recent_step {
    uint32_t key;
    uint32_t step; /* or 0 */
};

struct step {
    uint32_t parent; /* a lower number; step 0 is above the roots, and has no objects */
    uint32_t label;  /* a root's, a field's number, one from a cell, 0, or LABEL_ELIDED */
    uint32_t type;
    uint16_t depth;
    uint8_t appeal;   /* the greatest along its path */
    bool is_deferred; /* some step of its path is */
    uint8_t rank;     /* of two paths to one object, that with the lower rank is shown */

    uint64_t objects;
    uint64_t words;
    uint64_t measure; /* see struct node_type */
    /*
     * Of the words here and below, those that would stay alive if the step before let go of this
     * one. For a type with some appeal: if this step's own objects let go, whoever else has them.
     */
    int64_t shared_words;

    struct recent_step recent[RECENT_STEPS]; /* by the label's low bits */
};

/* Another way to some of the objects of a step. `other` is a step that would have had them. */
struct detour {
    uint32_t step;
    uint32_t other;
    uint64_t words; /* of those objects, and of all that they alone keep */
};

/* A zeroed tree needs steps_begin. */
struct steps {
    const struct node_type *types;
    struct step *items;
    size_t count;
    size_t capacity;
    struct number_map children;
    struct detour *detours;
    size_t detour_count;
    size_t detour_capacity;
};

/*
 * Shared objects are claimed in the order of their ranks. Connectors come before variables, or a
 * thread that holds a variable would claim it before the record with that field had been found.
 */
static inline uint8_t step_rank(uint8_t appeal_above, const struct node_type *type,
                                bool is_after_deferred)
{
    static const uint8_t by_path[APPEALS] = {0, 6, 10};
    static const uint8_t by_type[APPEALS] = {2, 8, 10};
    const uint8_t own = type->is_connector ? CONNECTOR_RANK : by_type[type->appeal];
    return (uint8_t)(MIN(by_path[appeal_above], own) + is_after_deferred);
}

void steps_begin(struct steps *steps, const struct node_type *types);
uint32_t steps_root(struct steps *steps, struct root root, uint32_t type);
/* The slow part of steps_follow. */
uint32_t steps_find(struct steps *steps, uint32_t from, uint32_t label, uint32_t type);
uint32_t steps_common_ancestor(const struct steps *steps, uint32_t a, uint32_t b);
void steps_free(struct steps *steps);

/* Whether it is `top`, or below that. */
static inline bool steps_is_within(const struct steps *steps, uint32_t step, uint32_t top)
{
    while (step > top)
        step = steps->items[step].parent;
    return step == top;
}

/* The step of an object that is reached by that label from one at the step `from`. */
static inline uint32_t steps_follow(struct steps *steps, uint32_t from, uint32_t label,
                                    uint32_t type)
{
    const struct step *step = &steps->items[from];
    const struct recent_step recent = step->recent[label % RECENT_STEPS];
    if (step->type == type)
        return from;
    return recent.key == ((uint64_t)label << TYPE_BITS | type) && recent.step != 0
               ? recent.step
               : steps_find(steps, from, label, type);
}

#endif

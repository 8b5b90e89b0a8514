/* The stacks that the samples of one run are keyed by, each stored once. */
#ifndef HEAPTOP_FORMAT_STACKS_H
#define HEAPTOP_FORMAT_STACKS_H

#include "base/paths.h"

typedef uint32_t stack_id;
#define NO_STACK NO_PATH

/* A zeroed table is empty. */
struct stacks {
    struct paths paths; /* the class is the band */
    struct names frames;
    stack_id *named_after; /* by band name: its stack plus one */
    size_t named_capacity;
    uint32_t *steps; /* by stack of a malloc heap: its callers, among the run's owner paths; or 0 */
    size_t step_capacity;
};

/* `band` is the one that the stack's values count towards; NO_NAME for a named stack. */
stack_id stacks_intern(struct stacks *stacks, stack_id parent, struct str frame, name_id band);
/* True once a parser must stop adding stacks. */
bool stacks_full(const struct stacks *stacks);
/*
 * The stack that a key of KEYED_BY_NAMED_STACK stands for. It is entered when first asked for,
 * which spares a run that is only drawn by band the memory for its frames.
 */
stack_id stacks_named(struct stacks *stacks, const struct names *bands, name_id band);
void stacks_set_step(struct stacks *stacks, stack_id stack, uint32_t step);
void stacks_free(struct stacks *stacks);

static inline stack_id stacks_parent(const struct stacks *stacks, stack_id stack)
{
    return stacks->paths.items[stack].parent;
}

/* A name in `frames`. */
static inline name_id stacks_frame(const struct stacks *stacks, stack_id stack)
{
    return stacks->paths.items[stack].name;
}

static inline uint32_t stacks_step(const struct stacks *stacks, stack_id stack)
{
    return stack < stacks->step_capacity ? stacks->steps[stack] : 0;
}

static inline name_id stacks_band(const struct stacks *stacks, stack_id stack)
{
    return stacks->paths.items[stack].class;
}

#endif

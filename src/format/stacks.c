#include "format/stacks.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "format/band_name.h"

stack_id stacks_intern(struct stacks *stacks, stack_id parent, struct str frame, name_id band)
{
    return paths_intern(&stacks->paths,
                        (struct path){parent, names_intern(&stacks->frames, frame), band});
}

bool stacks_full(const struct stacks *stacks)
{
    return stacks->paths.count >= MAX_SAMPLED_STACKS || stacks->frames.bytes >= MAX_NAME_BYTES;
}

/* A cost-centre stack is written from the inside out. */
static stack_id intern_cost_centres(struct stacks *stacks, struct str text)
{
    struct str *centres = NULL;
    size_t capacity = 0;
    size_t depth = 0;
    const size_t deepest = stacks_full(stacks) ? 1 : MAX_DEPTH;
    do {
        RESERVE(centres, capacity, depth + 1);
        centres[depth] = depth + 1 < deepest ? band_name_take_centre(&text) : text;
    } while (++depth < deepest && text.length > 0);

    stack_id stack = NO_STACK;
    while (depth > 0)
        stack = stacks_intern(stacks, stack, centres[--depth], NO_NAME);
    free(centres);
    return stack;
}

stack_id stacks_named(struct stacks *stacks, const struct names *bands, name_id band)
{
    RESERVE(stacks->named_after, stacks->named_capacity, (size_t)band + 1);
    if (stacks->named_after[band] == 0)
        stacks->named_after[band] =
            intern_cost_centres(stacks, band_name_without_id(names_text(bands, band))) + 1;
    return stacks->named_after[band] - 1;
}

void stacks_set_step(struct stacks *stacks, stack_id stack, uint32_t step)
{
    RESERVE(stacks->steps, stacks->step_capacity, (size_t)stack + 1);
    stacks->steps[stack] = step;
}

void stacks_free(struct stacks *stacks)
{
    paths_free(&stacks->paths);
    names_free(&stacks->frames);
    free(stacks->named_after);
    free(stacks->steps);
    *stacks = (struct stacks){0};
}

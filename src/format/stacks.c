#include "format/stacks.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/bounds.h"

stack_id stacks_intern(struct stacks *stacks, stack_id parent, struct str frame, name_id band)
{
    return paths_intern(&stacks->paths,
                        (struct path){parent, names_intern(&stacks->frames, frame), band});
}

bool stacks_full(const struct stacks *stacks)
{
    return stacks->paths.count >= MAX_SAMPLED_STACKS || stacks->frames.bytes >= MAX_NAME_BYTES;
}

void stacks_set_name(struct stacks *stacks, stack_id stack, name_id name)
{
    RESERVE(stacks->named_after, stacks->named_capacity, (size_t)name + 1);
    stacks->named_after[name] = stack + 1;
}

stack_id stacks_named(const struct stacks *stacks, name_id name)
{
    return name < stacks->named_capacity ? stacks->named_after[name] - 1 : NO_STACK;
}

void stacks_free(struct stacks *stacks)
{
    paths_free(&stacks->paths);
    names_free(&stacks->frames);
    free(stacks->named_after);
    *stacks = (struct stacks){0};
}

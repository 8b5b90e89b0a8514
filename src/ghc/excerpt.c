#include "ghc/excerpt.h"

#include "ghc/closure.h"

_Static_assert((int)MEGABLOCK_BLOCKS <= (int)MAX_SPANS, "one read covers a megablock");

struct plan {
    struct span spans[MAX_SPANS];
    size_t count;
};

static void plan_add(struct plan *plan, struct excerpt *excerpt, uint64_t block, size_t length)
{
    const uint64_t address = excerpt->megablock.address + block * BLOCK_BYTES;
    struct span *last = plan->count > 0 ? &plan->spans[plan->count - 1] : NULL;
    if (last && last->address + last->length == address)
        last->length += length;
    else
        plan->spans[plan->count++] =
            (struct span){address, length, excerpt->words + block * BLOCK_WORDS};
}

/* Only pages that hold objects are read, since reading another would make the kernel map it. */
static bool plan_group(struct plan *plan, struct excerpt *excerpt, uint64_t block,
                       enum block_use use)
{
    const struct descriptor *group = &excerpt->megablock.descriptors[block];
    const uint64_t used = group->free - group->start;
    switch (use) {
    case USE_SMALL:
        if (used > group_bytes(group) || group_end(&excerpt->megablock, block) > MEGABLOCK_BLOCKS)
            return false;
        if (used > 0) {
            const uint64_t blocks = (used + BLOCK_BYTES - 1) / BLOCK_BYTES;
            plan_add(plan, excerpt, block, (size_t)blocks * BLOCK_BYTES);
            block_set_add(&excerpt->copied, block, block + blocks);
        }
        return true;
    case USE_LARGE:
        plan_add(plan, excerpt, block, PREFIX_WORDS * sizeof(uint64_t));
        return true;
    default:
        return use == USE_PINNED || use == USE_COMPACT;
    }
}

static void plan_segment(struct plan *plan, struct excerpt *excerpt, const struct survey *survey,
                         uint64_t block)
{
    struct segment *segment = &excerpt->segments[excerpt->segment_count];
    if (!segment_read(segment, survey->target, &survey->slots,
                      &excerpt->megablock.descriptors[block]) ||
        segment->end == 0)
        return;
    const uint64_t blocks = (slot_word(segment, segment->end) + BLOCK_WORDS - 1) / BLOCK_WORDS;
    plan_add(plan, excerpt, block, (size_t)blocks * BLOCK_BYTES);
    block_set_add(&excerpt->copied, block, block + blocks);
    excerpt->segment_count++;
}

bool excerpt_load(struct excerpt *excerpt, const struct survey *survey, uint64_t address,
                  enum age age)
{
    const struct megablock *megablock = &excerpt->megablock;
    const struct block_set *wanted = survey_blocks(survey, address, age);
    excerpt->group_count = excerpt->segment_count = 0;
    excerpt->copied = (struct block_set){0};
    if (megablock_read(&excerpt->megablock, survey->target, address) != MEGABLOCK_READ)
        return false;

    struct plan plan;
    plan.count = 0;
    struct block_set found = {0};
    for (uint64_t at = FIRST_BLOCK; at < MEGABLOCK_BLOCKS; at = group_end(megablock, at)) {
        if (!block_set_has(wanted, at))
            continue;
        const enum block_use use = block_use(survey->runtime, &megablock->descriptors[at]);
        if (use == USE_SEGMENT)
            plan_segment(&plan, excerpt, survey, at);
        else if (plan_group(&plan, excerpt, at, use))
            excerpt->groups[excerpt->group_count++] = (uint8_t)at;
        else
            return false;
        block_set_add(&found, at, group_end(megablock, at));
    }
    return memcmp(&found, wanted, sizeof found) == 0 &&
           target_read_spans(survey->target, plan.spans, plan.count);
}

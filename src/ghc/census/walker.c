#include "ghc/census/walker.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/system.h"
#include "ghc/census/bands.h"
#include "ghc/census/count.h"

enum {
    /* A number in slop can pass for an info pointer, so a few stray words prove nothing. */
    TOLERATED_STRAYS = 64,
    WORDS_PER_STRAY = 512,

    /* Young objects that a minor collection has moved are left out if they are few. */
    FEW_YOUNG_BYTES = MIB,
    OLD_BYTES_PER_YOUNG = 8,
    /* And however many they are, once this many collections in a row have come too soon. */
    MAX_OVERTAKEN = 8,
};

struct walker {
    struct ghc_heap *heap;
    unsigned overtaken; /* attempts in a row during which a minor collection ended */
    struct counter counter;
};

struct walker *walker_new(struct ghc_heap *heap)
{
    struct walker *walker = xcalloc(1, sizeof *walker);
    walker->heap = heap;
    walker->counter = (struct counter){&heap->survey, &heap->excerpt, &heap->kinds, &heap->applied};
    return walker;
}

void walker_free(struct walker *walker)
{
    free(walker);
}

static uint64_t object_bytes(const struct census_blocks *blocks)
{
    return blocks->small + blocks->large + blocks->pinned + blocks->compact;
}

static bool can_do_without_young(struct walker *walker)
{
    const struct survey *survey = &walker->heap->survey;
    const struct generation *before = &survey->generations[0].before;
    const uint64_t young = MAX(object_bytes(&survey->blocks[YOUNG]) + survey->young_from_space,
                               before->n_blocks * BLOCK_BYTES);
    if (young <= MAX(FEW_YOUNG_BYTES, object_bytes(&survey->blocks[OLD]) / OLD_BYTES_PER_YOUNG))
        return true;

    uint32_t now;
    if (runtime_count_collections(&walker->heap->runtime, walker->heap->target, 0, &now) &&
        now != before->collections)
        walker->overtaken++;
    return walker->overtaken >= MAX_OVERTAKEN;
}

static struct census_blocks sum_blocks(const struct survey *survey, bool with_young)
{
    struct census_blocks blocks = survey->blocks[OLD];
    const struct census_blocks *young = &survey->blocks[YOUNG];
    if (with_young) {
        blocks.small += young->small;
        blocks.large += young->large;
        blocks.pinned += young->pinned;
    } else {
        blocks.nursery += object_bytes(young);
    }
    return blocks;
}

/* The young come first, since they move soonest. */
static enum heap_status count_heap(struct walker *walker, struct census *census)
{
    const struct survey *survey = &walker->heap->survey;
    struct counter *counter = &walker->counter;
    count_begin(counter);
    const bool with_young = survey_holds(survey, YOUNG) && count_objects(counter, YOUNG);
    if (!with_young) {
        if (!can_do_without_young(walker))
            return HEAP_DISTURBED;
        count_begin(counter);
    }
    /* Descriptors are read again for the count, and a group's length may have changed. */
    if (!count_objects(counter, OLD) || counter->words > survey->blocks[OLD].total / WORD_BYTES)
        return HEAP_DISTURBED;
    if (counter->stray_words > TOLERATED_STRAYS + counter->words / WORDS_PER_STRAY)
        return HEAP_UNKNOWN_LAYOUT;

    const size_t oldest = walker->heap->runtime.generation_count - 1;
    census->major_collections = survey->generations[oldest].before.collections;
    /* The non-moving collector counts a collection when it begins, but its sweep may be to come. */
    if (counter->mark_bits == BOTH_MARKS && census->major_collections > 0)
        census->major_collections--;
    census->blocks = sum_blocks(survey, with_young);
    census->profiled = walker->heap->runtime.profiled;
    return survey_holds(survey, OLD) ? HEAP_OK : HEAP_DISTURBED;
}

enum heap_status walker_take(struct walker *walker, struct census **census)
{
    const double time_before = thread_time();
    struct census result = {.time = clock_now()};
    enum heap_status status = ghc_heap_survey(walker->heap);
    if (status == HEAP_OK)
        status = count_heap(walker, &result);
    if (status != HEAP_OK)
        return status;

    walker->overtaken = 0;
    bands_build(&result, &walker->heap->kinds);
    result.cost = thread_time() - time_before;
    *census = xcalloc(1, sizeof **census);
    **census = result;
    return HEAP_OK;
}

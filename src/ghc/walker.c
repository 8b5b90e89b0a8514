#include "ghc/walker.h"

#include <stdlib.h>
#include <time.h>

#include "base/bounds.h"
#include "base/system.h"
#include "ghc/bands.h"
#include "ghc/count.h"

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
    const struct target *target;
    struct maps maps;
    struct maps earlier_maps;
    struct runtime runtime;
    bool runtime_found;
    unsigned overtaken; /* attempts in a row during which a minor collection ended */

    struct survey survey;
    struct window window;
    struct kinds kinds;
    struct applied applied;
    struct holders holders;
    struct counter counter;
};

double thread_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

struct walker *walker_new(const struct target *target)
{
    struct walker *walker = xcalloc(1, sizeof *walker);
    walker->target = target;
    walker->kinds = (struct kinds){target, &walker->runtime, &walker->maps};
    walker->applied = (struct applied){&walker->kinds, &walker->survey, &walker->window};
    walker->holders = (struct holders){&walker->applied};
    walker->counter = (struct counter){&walker->survey, &walker->window, &walker->kinds,
                                       &walker->applied, &walker->holders};
    return walker;
}

void walker_free(struct walker *walker)
{
    holders_free(&walker->holders);
    kinds_clear(&walker->kinds);
    survey_free(&walker->survey);
    maps_free(&walker->maps);
    maps_free(&walker->earlier_maps);
    free(walker);
}

bool walker_major_collections(const struct walker *walker, uint32_t *count)
{
    return walker->runtime_found &&
           runtime_count_collections(&walker->runtime, walker->target,
                                     walker->runtime.generation_count - 1, count);
}

/* Empty if there is no heap, or the target cannot be read. */
static struct extent find_heap(struct walker *walker)
{
    struct maps maps = walker->earlier_maps;
    if (!walker->target->read_maps(walker->target->context, &maps)) {
        walker->earlier_maps = maps;
        return (struct extent){0};
    }
    walker->earlier_maps = walker->maps;
    walker->maps = maps;
    if (!maps_keep_code(&walker->maps, &walker->earlier_maps) || kinds_are_full(&walker->kinds))
        kinds_clear(&walker->kinds);
    return blocks_find_heap(walker->target, &walker->maps);
}

static enum heap_status take_survey(struct walker *walker)
{
    if (!walker->runtime_found) {
        const struct extent heap = find_heap(walker);
        const enum heap_status status = runtime_find(&walker->runtime, walker->target, heap);
        if (status != HEAP_OK)
            return status;
        walker->runtime_found = true;
    }

    struct survey *survey = &walker->survey;
    if (survey_begin(survey, walker->target, &walker->runtime))
        survey_set_heap(survey, find_heap(walker));
    /* A program that embeds the runtime can go on after it has shut that down. */
    if (survey->heap.start == survey->heap.end) {
        walker->runtime_found = false;
        return HEAP_NOT_GHC;
    }
    for (uint64_t at = survey->heap.start; at < survey->heap.end;) {
        const enum heap_status status = survey_megablock(survey, &at);
        if (status != HEAP_OK)
            return status;
    }
    if (!survey_holds(survey, OLD))
        return HEAP_DISTURBED;
    return survey_is_complete(survey) ? HEAP_OK : HEAP_UNKNOWN_LAYOUT;
}

static uint64_t object_bytes(const struct census_blocks *blocks)
{
    return blocks->small + blocks->large + blocks->pinned + blocks->compact;
}

static bool can_do_without_young(struct walker *walker)
{
    const struct survey *survey = &walker->survey;
    const struct generation *before = &survey->generations[0].before;
    const uint64_t young = MAX(object_bytes(&survey->blocks[YOUNG]) + survey->young_from_space,
                               before->n_blocks * BLOCK_BYTES);
    if (young <= MAX(FEW_YOUNG_BYTES, object_bytes(&survey->blocks[OLD]) / OLD_BYTES_PER_YOUNG))
        return true;

    uint32_t now;
    if (runtime_count_collections(&walker->runtime, walker->target, 0, &now) &&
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
    const struct survey *survey = &walker->survey;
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

    const size_t oldest = walker->runtime.generation_count - 1;
    census->major_collections = survey->generations[oldest].before.collections;
    census->blocks = sum_blocks(survey, with_young);
    census->profiled = walker->runtime.profiled;
    if (counter->words > 0)
        holders_add_cafs(&walker->holders, census->major_collections);
    holders_resolve(&walker->holders);
    if (!with_young || !survey_holds(survey, YOUNG))
        holders_drop_young(&walker->holders);
    holders_reread_variables(&walker->holders);
    return survey_holds(survey, OLD) ? HEAP_OK : HEAP_DISTURBED;
}

enum heap_status walker_take(struct walker *walker, struct census **census)
{
    const double time_before = thread_time();
    struct census result = {.time = clock_now()};
    enum heap_status status = take_survey(walker);
    if (status == HEAP_OK)
        status = count_heap(walker, &result);
    if (status != HEAP_OK)
        return status;

    walker->overtaken = 0;
    holders_end(&walker->holders);
    bands_build(&result, &walker->kinds, &walker->holders);
    result.cost = thread_time() - time_before;
    *census = xcalloc(1, sizeof **census);
    **census = result;
    return HEAP_OK;
}

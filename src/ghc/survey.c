#include "ghc/survey.h"

#include <stdlib.h>

/* With one generation every collection is major, so nothing is young. */
static enum age age_of(const struct runtime *runtime, size_t generation)
{
    return generation == 0 && runtime->generation_count > 1 ? YOUNG : OLD;
}

enum block_use block_use(const struct runtime *runtime, const struct descriptor *group)
{
    if (group->free == FREE_GROUP)
        return USE_FREE;
    if (!runtime_owns(runtime, group))
        return USE_RUNTIME;
    /* The collector marks only the first group of a compact region. Freed ones keep the flag. */
    if (group->flags & BF_COMPACT)
        return group->free > group->start ? USE_COMPACT : USE_RUNTIME;
    /* Here BF_EVACUATED means nothing. A segment that has never been set up is as good as free. */
    if (group->flags & BF_NONMOVING && group->flags & BF_LARGE)
        return group->flags & BF_PINNED ? USE_PINNED : USE_LARGE;
    if (group->flags & BF_NONMOVING)
        return is_segment(runtime, group)        ? USE_SEGMENT
               : group->blocks == SEGMENT_BLOCKS ? USE_FREE
                                                 : USE_RUNTIME;
    if (!(group->flags & BF_EVACUATED)) {
        const bool was_to_space = !(group->flags & BF_LARGE) && group->scan > group->start &&
                                  group->scan - group->start <= group_bytes(group);
        return group->gen_no > 0 || was_to_space ? USE_FROM_SPACE : USE_NURSERY;
    }
    /* A pinned block is born with BF_EVACUATED. Its destination shows if it has been collected. */
    if (group->flags & BF_PINNED)
        return group->dest_no == 0 && runtime->generation_count > 1 ? USE_NURSERY : USE_PINNED;
    return group->flags & BF_LARGE ? USE_LARGE : USE_SMALL;
}

bool group_is_settled(const struct runtime *runtime, const struct descriptor *group)
{
    const enum block_use use = block_use(runtime, group);
    return use == USE_COMPACT ||
           (use >= USE_SMALL && use <= USE_PINNED && age_of(runtime, group->gen_no) == OLD);
}

bool survey_begin(struct survey *survey, const struct target *target, const struct runtime *runtime)
{
    *survey = (struct survey){
        .target = target,
        .runtime = runtime,
        .occupied = survey->occupied,
        .capacity = survey->capacity,
    };
    for (size_t number = 0; number < runtime->generation_count; number++) {
        if (!runtime_read_generation(runtime, target, number, &survey->generations[number].before))
            return false;
    }
    return true;
}

static size_t megablock_index(const struct survey *survey, uint64_t address)
{
    return (size_t)((address - survey->heap.start) / MEGABLOCK_BYTES);
}

void survey_set_heap(struct survey *survey, struct extent heap)
{
    survey->heap = heap;
    const size_t count = megablock_index(survey, heap.end);
    RESERVE(survey->occupied, survey->capacity, count + 1);
    memset(survey->occupied, 0, count * sizeof *survey->occupied);
}

static void note_objects(struct survey *survey, const struct megablock *megablock, uint64_t block,
                         enum block_use use)
{
    const struct descriptor *group = &megablock->descriptors[block];
    const enum age age = use == USE_COMPACT ? OLD : age_of(survey->runtime, group->gen_no);
    struct census_blocks *blocks = &survey->blocks[age];
    *(use == USE_COMPACT  ? &blocks->compact
      : use == USE_LARGE  ? &blocks->large
      : use == USE_PINNED ? &blocks->pinned
                          : &blocks->small) += group_bytes(group);
    block_set_add(&survey->occupied[megablock_index(survey, megablock->address)][age], block,
                  group_end(megablock, block));

    if (use == USE_SEGMENT)
        slot_scheme_note(&survey->slots, group);
    if (use == USE_SMALL) {
        struct generation_survey *generation = &survey->generations[group->gen_no];
        generation->blocks += group->blocks;
        /* An empty block stays with its thread, and keeps its flag through a collection. */
        if (generation->witness == 0 && group->free > group->start)
            generation->witness = megablock->address + block * sizeof *group;
    }
}

static enum heap_status note_group(struct survey *survey, const struct megablock *megablock,
                                   uint64_t block)
{
    const struct descriptor *group = &megablock->descriptors[block];
    const enum block_use use = block_use(survey->runtime, group);
    if (use == USE_FREE) {
        survey->blocks[OLD].free += MIN(group->blocks, MEGABLOCK_BLOCKS - block) * BLOCK_BYTES;
        return HEAP_OK;
    }
    if (group_bytes(group) > survey->heap.end - group->start)
        return HEAP_DISTURBED;
    if (use == USE_RUNTIME)
        return HEAP_OK;
    if (group->flags & BF_SWEPT)
        return HEAP_MARK_SWEEP;

    if (use == USE_FROM_SPACE) {
        if (age_of(survey->runtime, group->gen_no) == OLD)
            return HEAP_DISTURBED;
        survey->young_from_space += group_bytes(group);
    }
    if (use == USE_FROM_SPACE || use == USE_NURSERY)
        survey->blocks[OLD].nursery += group_bytes(group);
    else
        note_objects(survey, megablock, block, use);
    return HEAP_OK;
}

enum heap_status survey_megablock(struct survey *survey, uint64_t *address)
{
    struct megablock megablock;
    const enum megablock_state state = megablock_read(&megablock, survey->target, *address);
    if (state == MEGABLOCK_TORN)
        return HEAP_DISTURBED;
    if (state == MEGABLOCK_ABSENT) {
        if (*address < survey->free_until) {
            survey->blocks[OLD].free += MEGABLOCK_BYTES;
            survey->blocks[OLD].total += MEGABLOCK_BYTES;
        }
        *address += MEGABLOCK_BYTES;
        return HEAP_OK;
    }

    for (uint64_t at = FIRST_BLOCK; at < MEGABLOCK_BLOCKS; at = group_end(&megablock, at)) {
        const enum heap_status status = note_group(survey, &megablock, at);
        if (status != HEAP_OK)
            return status;
    }
    const struct descriptor *first = &megablock.descriptors[FIRST_BLOCK];
    if (first->free == FREE_GROUP)
        survey->free_until = MAX(survey->free_until, first->start + group_bytes(first));
    const uint64_t bytes = megablocks_covered(&megablock) * MEGABLOCK_BYTES;
    survey->blocks[OLD].total += bytes;
    *address += bytes;
    return HEAP_OK;
}

bool survey_is_complete(const struct survey *survey)
{
    /* A sweep may have freed any number of segments since they were counted. */
    const size_t count = survey->runtime->generation_count - (survey_is_nonmoving(survey) ? 1 : 0);
    for (size_t number = 0; number < count; number++) {
        const struct generation_survey *generation = &survey->generations[number];
        if (age_of(survey->runtime, number) == OLD &&
            generation->blocks < generation->before.n_blocks)
            return false;
    }
    return true;
}

void survey_free(struct survey *survey)
{
    free(survey->occupied);
    *survey = (struct survey){0};
}

const struct block_set *survey_blocks(const struct survey *survey, uint64_t address, enum age age)
{
    return &survey->occupied[megablock_index(survey, address)][age];
}

bool survey_has(const struct survey *survey, uint64_t address, enum age age)
{
    return extent_has(survey->heap, address) &&
           block_set_has(survey_blocks(survey, address, age),
                         address % MEGABLOCK_BYTES / BLOCK_BYTES);
}

static bool witness_holds(const struct survey *survey, size_t number)
{
    const uint64_t witness = survey->generations[number].witness;
    struct descriptor group;
    return witness == 0 ||
           (target_read(survey->target, witness, &group, sizeof group) &&
            block_use(survey->runtime, &group) == USE_SMALL && group.gen_no == number);
}

/*
 * A collection clears BF_EVACUATED before it moves anything, and is counted before any block gets
 * the flag back. So with the witnesses read first, none can slip between the two tests.
 */
bool survey_holds(const struct survey *survey, enum age age)
{
    const struct runtime *runtime = survey->runtime;
    const size_t first = age == OLD && runtime->generation_count > 1 ? 1 : 0;
    if (age == YOUNG && survey->young_from_space > 0)
        return false;
    for (size_t number = first; number < runtime->generation_count; number++) {
        if (!witness_holds(survey, number))
            return false;
    }
    for (size_t number = first; number < runtime->generation_count; number++) {
        uint32_t now;
        if (!runtime_count_collections(runtime, survey->target, number, &now) ||
            now != survey->generations[number].before.collections)
            return false;
    }
    return true;
}

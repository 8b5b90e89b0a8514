#include "ghc/thread_layout.h"

#include "ghc/closure.h"

enum { LEAST_THREAD_SLOT = 15, MOST_THREAD_SLOT = 32, MOST_SLOTS_TRIED = 1 << 14 };

uint32_t closure_type_at(const struct target *target, uint64_t address, uint64_t *info)
{
    struct info_table table;
    return target_read(target, untagged(address), info, sizeof *info) &&
                   target_read(target, *info - sizeof table, &table, sizeof table)
               ? table.type
               : 0;
}

/* The runtime ends each of a thread's lists with a static constructor. */
static bool starts_list_of(const struct target *target, uint64_t address, enum closure_type type)
{
    uint64_t info;
    const uint32_t found = closure_type_at(target, address, &info);
    return found == CONSTR_NOCAF || found == type || found == IND;
}

/* Under a wrong layout, some field points at the wrong thing. */
const struct version_layout *thread_layout_at(const struct target *target,
                                              const struct runtime *runtime, uint64_t address)
{
    const uint64_t first_field = address + (uint64_t)runtime_header_words(runtime) * WORD_BYTES;
    uint64_t info;
    if (closure_type_at(target, address, &info) != TSO)
        return NULL;
    for (size_t i = 0; i < version_layout_count; i++) {
        const struct version_layout *layout = &version_layouts[i];
        uint64_t fields[MAX_TSO_FIELDS];
        if (target_read(target, first_field, fields, layout->fields * sizeof *fields) &&
            starts_list_of(target, fields[layout->transaction], MUT_PRIM) &&
            starts_list_of(target, fields[layout->exceptions], PRIM) &&
            starts_list_of(target, fields[layout->blocking_queues], BLOCKING_QUEUE))
            return layout;
    }
    return NULL;
}

static uint64_t seek_in_segment(const struct survey *survey, const struct descriptor *group,
                                unsigned *tries)
{
    struct segment segment;
    if (!is_segment(survey->runtime, group) ||
        !segment_read(&segment, survey->target, &survey->slots, group) ||
        segment.slot_words < LEAST_THREAD_SLOT || segment.slot_words > MOST_THREAD_SLOT)
        return 0;
    for (uint32_t slot = 0; slot < segment.end; slot++, ++*tries) {
        const uint64_t address = group->start + (uint64_t)slot_word(&segment, slot) * WORD_BYTES;
        if (slot_is_taken(&segment, slot) &&
            thread_layout_at(survey->target, survey->runtime, address))
            return address;
    }
    return 0;
}

uint64_t thread_seek_in_segments(const struct survey *survey)
{
    struct megablock megablock;
    unsigned tries = 0;
    uint64_t thread = 0;
    for (uint64_t at = survey->heap.start;
         at < survey->heap.end && thread == 0 && tries < MOST_SLOTS_TRIED; at += MEGABLOCK_BYTES) {
        if (block_set_is_empty(survey_blocks(survey, at, OLD)) ||
            megablock_read(&megablock, survey->target, at) != MEGABLOCK_READ)
            continue;
        for (uint64_t block = FIRST_BLOCK; block < MEGABLOCK_BLOCKS && thread == 0;
             block = group_end(&megablock, block))
            thread = seek_in_segment(survey, &megablock.descriptors[block], &tries);
    }
    return thread;
}

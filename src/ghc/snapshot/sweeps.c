#include "ghc/snapshot/sweeps.h"

enum { GROUPS_PER_READ = MAX_SPANS / 2 };

/* A collection sweeps only the segments that were full when it began. */
void sweeps_watch(struct capture *capture, const struct descriptor *group,
                  const struct segment *segment)
{
    if (segment ? segment->next_free < segment->slot_count
                : !(group->flags & BF_NONMOVING_SWEEPING))
        return;
    const struct sweepable watched = {group->start, segment ? (uint16_t)segment->slot_count : 0,
                                      segment_snapshot(group), segment_size_code(group)};
    CAPTURE_APPEND(capture, capture->sweepables, capture->sweepable_count,
                   capture->sweepable_capacity, watched);
}

/* A sweep sets both of a segment's numbers to its first hole, and only one of them moves on. */
static bool is_intact(const struct runtime *runtime, struct sweepable before,
                      const struct descriptor *group, uint16_t next_free)
{
    if (before.slot_count == 0)
        return group->free != FREE_GROUP && runtime_owns(runtime, group) &&
               group->flags & BF_NONMOVING_SWEEPING;
    const uint16_t snapshot = segment_snapshot(group);
    return is_segment(runtime, group) && segment_size_code(group) == before.size_code &&
           next_free == before.slot_count &&
           (snapshot == before.snapshot || snapshot == before.slot_count);
}

void sweeps_check(struct capture *capture, size_t most)
{
    const struct ghc_heap *heap = capture->heap;
    const size_t total = capture->sweepable_count;
    const size_t stride = total / most + 1;
    for (size_t first = 0; first < total && capture->status == HEAP_OK;
         first += GROUPS_PER_READ * stride) {
        struct descriptor groups[GROUPS_PER_READ];
        uint16_t next_frees[GROUPS_PER_READ];
        struct span spans[2 * GROUPS_PER_READ];
        const struct sweepable *watched = &capture->sweepables[first];
        const size_t count = MIN((total - first + stride - 1) / stride, GROUPS_PER_READ);
        for (size_t i = 0; i < count; i++) {
            const uint64_t address = watched[i * stride].address;
            spans[2 * i] = (struct span){descriptor_address(address), sizeof *groups, &groups[i]};
            spans[2 * i + 1] =
                (struct span){address + NEXT_FREE_OFFSET, sizeof *next_frees, &next_frees[i]};
        }
        target_gather(heap->target, spans, 2 * count);
        for (size_t i = 0; i < count; i++) {
            if (!is_intact(&heap->runtime, watched[i * stride], &groups[i], next_frees[i]))
                capture_fail(capture, HEAP_DISTURBED);
        }
    }
}

#include "ghc/snapshot/plan.h"

#include "ghc/snapshot/sweeps.h"

static void add_piece(struct heap_plan *plan, struct piece piece)
{
    CAPTURE_APPEND(plan->capture, plan->pieces, plan->count, plan->capacity, piece);
}

/* The collector goes on filling a block, so a later round may find more in it. */
static void plan_filled(struct heap_plan *plan, const struct descriptor *group)
{
    struct capture *capture = plan->capture;
    const uint32_t room = group->blocks * BLOCK_WORDS;
    const uint64_t used = (group->free - group->start) / WORD_BYTES;
    if (used > room || !capture_block(capture, group->start + group_bytes(group) - 1)) {
        capture_fail(capture, HEAP_DISTURBED);
        return;
    }
    struct block_cells *blocks = capture_block(capture, group->start);
    uint32_t done = 0;
    for (uint32_t i = 0; i < group->blocks; i++)
        done += blocks[i].words;
    if (used <= done)
        return;
    uint32_t first = blocks->first;
    if (first == 0) {
        first = capture_add_cells(capture, room);
        capture_add_pinned(capture, group, first, room);
    }
    if (first == 0 || (uint64_t)first + room > capture->graph.cell_count)
        return;
    for (uint32_t i = 0; (uint64_t)i * BLOCK_WORDS < used; i++) {
        const uint64_t words = MIN(used - (uint64_t)i * BLOCK_WORDS, BLOCK_WORDS);
        blocks[i] = (struct block_cells){first + i * BLOCK_WORDS, (uint16_t)words};
    }
    const uint32_t words = (uint32_t)used - done;
    capture->settled_words += words;
    add_piece(plan, (struct piece){group->start + (uint64_t)done * WORD_BYTES, first + done, words,
                                   words, group->flags & BF_PINNED ? PIECE_PINNED : PIECE_SMALL});
}

/* Gives the segment's blocks their cells, if they have none. Returns the first, or 0. */
static uint32_t give_segment_cells(struct capture *capture, const struct descriptor *group,
                                   const struct segment *segment)
{
    if (!capture_block(capture, group->start + SEGMENT_BYTES - 1))
        return 0;
    struct block_cells *blocks = capture_block(capture, group->start);
    uint32_t first = blocks->first;
    if (first == 0) {
        first = capture_add_cells(capture, SEGMENT_WORDS);
        sweeps_watch(capture, group, segment);
    } else if (!blocks->has_slots || (uint64_t)first + SEGMENT_WORDS > capture->graph.cell_count) {
        capture_fail(capture, HEAP_DISTURBED);
        return 0;
    }
    const uint32_t unbroken = segment->next_free == segment->slot_count
                                  ? SEGMENT_WORDS
                                  : slot_word(segment, segment->next_free);
    for (uint32_t at = 0; first != 0 && at < SEGMENT_WORDS; at += BLOCK_WORDS) {
        const uint16_t words = (uint16_t)MIN(unbroken - MIN(at, unbroken), BLOCK_WORDS);
        blocks[at / BLOCK_WORDS] = (struct block_cells){first + at, words, .has_slots = true};
    }
    return first;
}

/* The slots that have been taken since the last round get UNREAD as their first cell. */
static void plan_segment(struct heap_plan *plan, const struct descriptor *group)
{
    struct capture *capture = plan->capture;
    const struct ghc_heap *heap = capture->heap;
    const struct block_cells *last = capture_block(capture, group->start + SEGMENT_BYTES - 1);
    struct segment segment;
    if (!last || (last->has_slots && last->words == BLOCK_WORDS) ||
        !segment_read(&segment, heap->target, &heap->survey.slots, group))
        return;
    const uint32_t first = give_segment_cells(capture, group, &segment);
    uint32_t *cells = capture->graph.cells + first;
    uint32_t start = 0;
    uint32_t end = 0;
    for (uint32_t slot = 0; first != 0 && slot < segment.end; slot++) {
        const uint32_t at = slot_word(&segment, slot);
        if (!slot_is_taken(&segment, slot) || cells[at] != 0)
            continue;
        cells[at] = UNREAD;
        start = start == 0 ? at : start;
        end = at + segment.slot_words;
    }
    const uint32_t from = start - start % BLOCK_WORDS;
    if (end > 0)
        add_piece(plan, (struct piece){group->start + (uint64_t)from * WORD_BYTES, first + from,
                                       end - from, end - from, PIECE_SLOTS,
                                       (uint16_t)(start - from), (uint16_t)segment.slot_words});
}

/* An array of bytes needs no cells for its contents. A pinned one may start late, to be aligned. */
static void plan_large(struct heap_plan *plan, const struct descriptor *group, uint64_t info)
{
    struct capture *capture = plan->capture;
    const struct kind *kind = kinds_find(&capture->heap->kinds, info);
    const bool is_pinned = group->flags & BF_PINNED;
    const bool is_bytes = is_pinned || !kind || kind->shape.type == ARR_WORDS;
    const uint64_t room = MIN(group_bytes(group) / WORD_BYTES, MAX_CELLS);
    const uint32_t cells = is_bytes ? 2 * PREFIX_WORDS : (uint32_t)room;
    const uint32_t first = capture_add_cells(capture, cells);
    struct block_cells *block = capture_block(capture, group->start);
    if (first == 0 || !block)
        return;
    *block = (struct block_cells){first, is_pinned ? PREFIX_WORDS : 1};
    capture_add_pinned(capture, group, first, cells);
    capture->settled_words += group_used_words(group);
    add_piece(plan, (struct piece){group->start, first, 2 * PREFIX_WORDS, (uint32_t)room,
                                   is_pinned ? PIECE_PINNED : PIECE_LARGE});
}

static bool is_large(const struct descriptor *group)
{
    return group->flags & BF_LARGE && !(group->flags & BF_PINNED && group->blocks == 1);
}

static void plan_megablock(struct heap_plan *plan, const struct megablock *megablock)
{
    struct capture *capture = plan->capture;
    const struct descriptor *groups[MEGABLOCK_BLOCKS];
    uint64_t infos[MEGABLOCK_BLOCKS] = {0};
    struct span spans[MEGABLOCK_BLOCKS];
    size_t count = 0;
    size_t span_count = 0;
    for (uint64_t at = FIRST_BLOCK; at < MEGABLOCK_BLOCKS; at = group_end(megablock, at)) {
        const struct descriptor *group = &megablock->descriptors[at];
        if (!group_is_settled(&capture->heap->runtime, group) ||
            !capture_has_bytes(capture, group->start, group_bytes(group)))
            continue;
        const struct block_cells *block = capture_block(capture, group->start);
        if (!block || block->is_compact || (is_large(group) && block->first != 0))
            continue;
        if (is_large(group) && !(group->flags & BF_PINNED))
            spans[span_count++] = (struct span){group->start, WORD_BYTES, &infos[count]};
        groups[count++] = group;
    }
    target_gather(capture->heap->target, spans, span_count);

    for (size_t i = 0; i < count && capture->status == HEAP_OK; i++) {
        if (capture_block(capture, groups[i]->start)->first == 0)
            sweeps_watch(capture, groups[i], NULL);
        if (is_segment(&capture->heap->runtime, groups[i]))
            plan_segment(plan, groups[i]);
        else if (groups[i]->flags & BF_COMPACT)
            capture_add_compact(capture, groups[i]);
        else if (is_large(groups[i]))
            plan_large(plan, groups[i], infos[i]);
        else if (groups[i]->blocks <= MEGABLOCK_BLOCKS - FIRST_BLOCK)
            plan_filled(plan, groups[i]);
    }
}

/* The heap may have grown past the survey's end. */
void plan_settled(struct heap_plan *plan)
{
    struct capture *capture = plan->capture;
    const struct ghc_heap *heap = capture->heap;
    struct megablock megablock;
    plan->count = 0;
    for (uint64_t at = capture->reserved.start;
         at < capture->reserved.end && capture->status == HEAP_OK;) {
        const enum megablock_state state = megablock_read(&megablock, heap->target, at);
        if (state == MEGABLOCK_ABSENT && at >= heap->survey.heap.end)
            return;
        if (state == MEGABLOCK_READ)
            plan_megablock(plan, &megablock);
        at += (state == MEGABLOCK_READ ? megablocks_covered(&megablock) : 1) * MEGABLOCK_BYTES;
    }
}

void plan_free(struct heap_plan *plan)
{
    PAGES_FREE(plan->pieces, plan->capacity);
}

#include "ghc/segments.h"

enum {
    SEGMENT_BITS = 15,
    LEAST_LOGARITHM = 3,
    MARKS_OFFSET = 18,
    /* From 9.6, the debugging runtime has a segment's state here, and its marks after that. */
    STATE_OFFSET = 20,
    STATE_CURRENT = 1,
};

void slot_scheme_note(struct slot_scheme *scheme, const struct descriptor *group)
{
    const uint8_t code = segment_size_code(group);
    if (scheme->largest == 0 || code < scheme->least_code)
        scheme->least_code = code;
    if (scheme->largest == 0 || code > scheme->greatest_code) {
        scheme->greatest_code = code;
        scheme->largest = group->start;
    }
}

/*
 * Up to 9.6 a code is the logarithm of the size. From 9.8 the first codes go up a word at a time,
 * and the rest double, up to half a segment. The two series meet where they cross.
 */
static uint32_t slot_bytes(const struct slot_scheme *scheme, uint8_t code)
{
    if (scheme->least_code >= LEAST_LOGARITHM)
        return code < SEGMENT_BITS ? UINT32_C(1) << code : 0;
    if (code > scheme->greatest_code)
        return 0;
    const unsigned halvings = 1U + scheme->greatest_code - code;
    const uint32_t doubled = halvings < SEGMENT_BITS ? (uint32_t)SEGMENT_BYTES >> halvings : 0;
    return MAX((code + 1U) * WORD_BYTES, doubled);
}

/* False if some byte is no mark, as in a segment that is being set up. */
static bool sum_up_marks(struct segment *segment, const struct descriptor *group)
{
    const uint8_t *marks = segment->marks;
    uint8_t all = 0;
    for (uint32_t slot = 0; slot < segment->slot_count; slot++)
        all |= marks[slot] == 0 ? BOTH_MARKS : marks[slot];
    segment->mark_bits = segment_snapshot(group) == segment->slot_count ? all : 0;
    segment->end = segment->slot_count;
    while (segment->end > segment->next_free && marks[segment->end - 1] == 0)
        segment->end--;
    return all <= BOTH_MARKS;
}

bool segment_read(struct segment *segment, const struct target *target,
                  const struct slot_scheme *scheme, const struct descriptor *group)
{
    const uint32_t bytes = slot_bytes(scheme, segment_size_code(group));
    const uint32_t count = (SEGMENT_BYTES - SEGMENT_HEADER_BYTES) / (bytes + 1);
    if (count > MAX_SLOTS)
        return false;
    uint8_t start[SEGMENT_HEADER_BYTES + MAX_SLOTS];
    uint32_t state;
    struct descriptor again;
    /* No object is as large as the largest slots, so their segments stay as they were set up. */
    const struct span spans[] = {
        {group->start, SEGMENT_HEADER_BYTES + count, start},
        {descriptor_address(group->start), sizeof again, &again},
        {scheme->largest + STATE_OFFSET, sizeof state, &state},
    };
    if (!target_read_spans(target, spans, COUNT_OF(spans)) || again.flags != group->flags ||
        segment_size_code(&again) != segment_size_code(group))
        return false;

    uint16_t next_free;
    memcpy(&next_free, start + NEXT_FREE_OFFSET, sizeof next_free);
    memcpy(segment->marks, start + (state == STATE_CURRENT ? SEGMENT_HEADER_BYTES : MARKS_OFFSET),
           count);
    segment->address = group->start;
    segment->first_word = (SEGMENT_HEADER_BYTES + count + WORD_BYTES - 1) / WORD_BYTES;
    segment->slot_words = bytes / WORD_BYTES;
    segment->slot_count = count;
    segment->next_free = next_free;
    return next_free <= count && sum_up_marks(segment, group);
}

bool address_is_in_free_slot(const struct target *target, const struct runtime *runtime,
                             const struct slot_scheme *scheme, uint64_t address)
{
    const uint64_t start = address - address % SEGMENT_BYTES;
    const uint32_t word = address % SEGMENT_BYTES / WORD_BYTES;
    struct descriptor group;
    struct segment segment;
    if (target_read(target, descriptor_address(address), &group, sizeof group) &&
        !is_segment_block(runtime, &group))
        return false;
    if (!target_read(target, descriptor_address(start), &group, sizeof group) ||
        !is_segment(runtime, &group) || !segment_read(&segment, target, scheme, &group) ||
        word < segment.first_word)
        return true;
    const uint32_t slot = (word - segment.first_word) / segment.slot_words;
    return slot_word(&segment, slot) != word || !slot_is_taken(&segment, slot);
}

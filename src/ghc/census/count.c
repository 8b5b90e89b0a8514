#include "ghc/census/count.h"

enum {
    /* For naming objects after their functions. This many cost a tenth of a megablock's time. */
    READS_PER_MEGABLOCK = 64,
    /* Megablocks between two tests for a collection, which would make further work useless. */
    TEST_INTERVAL = 32,
};

/* What is left of a group of small objects. */
struct cursor {
    const uint64_t *at;
    const uint64_t *end;
};

void count_begin(struct counter *counter)
{
    counter->words = 0;
    counter->stray_words = 0;
    counter->mark_bits = 0;
    kinds_clear_tallies(counter->kinds);
    applied_begin(counter->applied);
}

static uint64_t address_of(const struct excerpt *excerpt, const uint64_t *word)
{
    return excerpt->megablock.address + (uint64_t)(word - excerpt->words) * WORD_BYTES;
}

static inline void tally_add(struct tally *tally, uint64_t objects, uint64_t words)
{
    tally->objects += objects;
    tally->words += objects * words;
}

/* NULL unless the word can start an object in the heap. */
static struct kind *kind_at(const struct counter *counter, const uint64_t *word)
{
    struct kind *kind = kinds_find(counter->kinds, *word);
    return kind && !kind->shape.is_static ? kind : NULL;
}

/* The first word that can start an object, or `end`. */
static const uint64_t *next_object(const struct counter *counter, const uint64_t *at,
                                   const uint64_t *end)
{
    while (at < end && !kind_at(counter, at))
        at++;
    return at;
}

static inline struct shortcut *shortcut_for(struct counter *counter, uint64_t info)
{
    return &counter->shortcuts[info / WORD_BYTES % COUNT_OF(counter->shortcuts)];
}

static void close_shortcut(struct shortcut *shortcut)
{
    if (shortcut->tally)
        tally_add(shortcut->tally, shortcut->objects, shortcut->words);
    *shortcut = (struct shortcut){0};
}

static void open_shortcut(struct shortcut *shortcut, const struct kind *kind, struct tally *tally,
                          const uint64_t *object)
{
    const struct shape *shape = &kind->shape;
    const uint64_t words = shape->least.words;
    uint64_t deciding;
    if (!shape->varies && !shape->leaves_slop && words <= MARGIN_WORDS &&
        applied_deciding_word(kind, &deciding))
        *shortcut = (struct shortcut){object[0], object[deciding], tally,
                                      0,         (uint16_t)words,  (uint16_t)deciding};
}

/* Counts any object that fits in `room` words. Returns its size, or 0 if there is none. */
static uint64_t count_object(struct counter *counter, struct kind *kind, const uint64_t *object,
                             uint64_t room)
{
    if (kind->shape.least.words > room)
        return 0;
    const uint64_t address = address_of(counter->excerpt, object);
    const struct layout layout = shape_measure(&kind->shape, object, address);
    if (layout.words > room)
        return 0;

    struct shortcut *shortcut = shortcut_for(counter, object[0]);
    struct kind *named = applied_kind(counter->applied, kind, object);
    close_shortcut(shortcut);
    tally_add(&named->tally, 1, layout.words);
    open_shortcut(shortcut, kind, &named->tally, object);
    return layout.words;
}

/* Steps over one object with any slop after it, or over one stray word. */
static __attribute__((noinline)) const uint64_t *step(struct counter *counter, const uint64_t *at,
                                                      const uint64_t *end)
{
    struct kind *kind = kind_at(counter, at);
    const uint64_t words = kind ? count_object(counter, kind, at, (uint64_t)(end - at)) : 0;
    if (words == 0) {
        counter->stray_words++;
        return at + 1;
    }
    return kind->shape.leaves_slop ? next_object(counter, at + words, end) : at + words;
}

/* Nearly all of a census's own time is spent here. The result may be beyond `end`. */
static inline const uint64_t *quick_step(struct counter *counter, const uint64_t *at,
                                         const uint64_t *end)
{
    struct shortcut *shortcut = shortcut_for(counter, *at);
    if (shortcut->info != *at || shortcut->words == 0 ||
        at[shortcut->deciding_word] != shortcut->deciding_value)
        return step(counter, at, end);
    __builtin_prefetch(at + MARGIN_WORDS);
    shortcut->objects++;
    return at + shortcut->words;
}

/* Moves on to another group. An object that overran the last is as bad as stray words. */
static void refill(struct counter *counter, struct cursor *cursor, struct cursor group)
{
    counter->stray_words += (uint64_t)(cursor->at - cursor->end);
    *cursor = group;
}

/*
 * An object's place is known only once the size of the one before has been loaded. Stepping
 * through two groups in turn lets the processor wait for two such loads at once.
 */
static void count_small(struct counter *counter, const struct cursor *groups, size_t count)
{
    const struct cursor none = {counter->excerpt->words, counter->excerpt->words};
    struct cursor a = none;
    struct cursor b = none;
    for (size_t next = 0; next < count; next++) {
        if (a.at >= a.end)
            refill(counter, &a, groups[next]);
        else
            refill(counter, &b, groups[next]);
        while (a.at < a.end && b.at < b.end) {
            a.at = quick_step(counter, a.at, a.end);
            b.at = quick_step(counter, b.at, b.end);
        }
    }
    while (a.at < a.end)
        a.at = quick_step(counter, a.at, a.end);
    while (b.at < b.end)
        b.at = quick_step(counter, b.at, b.end);
    refill(counter, &a, none);
    refill(counter, &b, none);
}

static void count_segment(struct counter *counter, const struct segment *segment)
{
    const uint64_t *words =
        counter->excerpt->words + segment->address % MEGABLOCK_BYTES / WORD_BYTES;
    for (uint32_t slot = 0; slot < segment->end; slot++) {
        const uint64_t *object = words + slot_word(segment, slot);
        if (slot_is_taken(segment, slot))
            quick_step(counter, object, object + segment->slot_words);
    }
    /* Only the first word of a slot can be a stray one. */
    counter->words += segment->end;
    counter->mark_bits |= segment->mark_bits;
}

static void count_large(struct counter *counter, const uint64_t *object, uint64_t room)
{
    struct kind *kind = kind_at(counter, object);
    counter->words += room;
    if (!kind || count_object(counter, kind, object, room) == 0)
        counter->stray_words += room;
}

/* As -hT does, without looking inside. */
static void count_whole(struct counter *counter, enum closure_type type, uint64_t words)
{
    struct kind *kind = kinds_derive(counter->kinds, type, NULL);
    counter->words += words;
    if (kind)
        tally_add(&kind->tally, 1, words);
    else
        counter->stray_words += words;
}

static void count_excerpt(struct counter *counter)
{
    const struct excerpt *excerpt = counter->excerpt;
    struct cursor small[MEGABLOCK_BLOCKS];
    size_t small_count = 0;
    for (size_t i = 0; i < excerpt->group_count; i++) {
        const size_t block = excerpt->groups[i];
        const struct descriptor *group = &excerpt->megablock.descriptors[block];
        const uint64_t *start = excerpt->words + block * BLOCK_WORDS;
        const uint64_t room = group_bytes(group) / WORD_BYTES;
        const enum block_use use = block_use(counter->survey->runtime, group);
        if (use == USE_SMALL) {
            const uint64_t used = (group->free - group->start) / WORD_BYTES;
            small[small_count++] = (struct cursor){start, start + used};
            counter->words += used;
        } else if (use == USE_LARGE) {
            count_large(counter, start, room);
        } else {
            count_whole(counter, use == USE_PINNED ? ARR_WORDS : COMPACT_NFDATA, room);
        }
    }
    count_small(counter, small, small_count);
    for (size_t i = 0; i < excerpt->segment_count; i++)
        count_segment(counter, &excerpt->segments[i]);
}

static bool count_megablocks(struct counter *counter, enum age age)
{
    const struct survey *survey = counter->survey;
    size_t counted = 0;
    for (uint64_t at = survey->heap.start; at < survey->heap.end; at += MEGABLOCK_BYTES) {
        if (block_set_is_empty(survey_blocks(survey, at, age)))
            continue;
        if (!excerpt_load(counter->excerpt, survey, at, age))
            return false;
        counter->applied->reads_left += READS_PER_MEGABLOCK;
        count_excerpt(counter);
        if (++counted % TEST_INTERVAL == 0 && !survey_holds(survey, age))
            return false;
    }
    return survey_holds(survey, age);
}

bool count_objects(struct counter *counter, enum age age)
{
    const bool undisturbed = count_megablocks(counter, age);
    for (size_t i = 0; i < COUNT_OF(counter->shortcuts); i++)
        close_shortcut(&counter->shortcuts[i]);
    return undisturbed;
}

#include "ghc/census/holders.h"

#include <stdlib.h>

#include "base/bounds.h"

enum {
    MAX_REFERENCES = 1 << 14,
    /* About this many objects of each kind are all sampled, and then ever fewer. */
    DENSITY = 48,
    /* Mutable variables are few, and the one that matters may be the only way to a whole leak. */
    VARIABLE_DENSITY = 512,
    MAX_PICKS = 32, /* pointers from one object */
    MAX_INDIRECTIONS = 2,

    DATA_CHUNK_WORDS = 4096,
    MAX_DATA_BYTES = 32 * MIB,
};

void holders_begin(struct holders *holders)
{
    holders->count = 0;
    holders->least_weight = 1;
    /* The same heap gives the same sample. */
    memset(holders->random, 1, sizeof holders->random);
}

/* Keeps a light reference only by chance, and makes it heavier to match, so sums stay unbiased. */
static bool survives(struct holders *holders, struct reference *reference)
{
    if (reference->weight >= holders->least_weight)
        return true;
    const double chance = reference->weight / holders->least_weight;
    reference->weight = holders->least_weight;
    return erand48(holders->random) < chance;
}

static void thin(struct holders *holders)
{
    size_t kept = 0;
    holders->least_weight *= 2;
    for (size_t i = 0; i < holders->count; i++) {
        if (survives(holders, &holders->references[i]))
            holders->references[kept++] = holders->references[i];
    }
    holders->count = kept;
}

static void add(struct holders *holders, struct reference reference)
{
    if (!extent_has(holders->applied->survey->heap, reference.pointer))
        return;
    reference.pointer = untagged(reference.pointer);
    while (holders->count == MAX_REFERENCES)
        thin(holders);
    if (survives(holders, &reference)) {
        RESERVE(holders->references, holders->capacity, holders->count + 1);
        holders->references[holders->count++] = reference;
    }
}

/*
 * Objects are picked by size, so that one great array among many small ones is not missed, and at
 * uneven distances, since a heap has patterns. Returns how many objects this one stands for.
 */
static double advance(struct holders *holders, struct kind *kind, uint64_t words)
{
    struct tally *tally = &kind->tally;
    const double gap =
        (double)tally->words / (is_variable(kind->shape.type) ? VARIABLE_DENSITY : DENSITY);
    tally->next_sample = tally->words + (uint64_t)(gap * (0.5 + erand48(holders->random)));
    return MAX(1, gap / (double)words);
}

void holders_sample(struct holders *holders, struct kind *kind, uint64_t address,
                    struct layout layout)
{
    const double objects = advance(holders, kind, layout.words);
    const size_t picks = (size_t)MIN(layout.pointers, MAX_PICKS);
    if (picks == 0)
        return;
    const double stride = (double)layout.pointers / (double)picks;

    const bool is_old_variable =
        is_variable(kind->shape.type) && survey_has(holders->applied->survey, address, OLD);
    struct reference picked[MAX_PICKS];
    struct span spans[MAX_PICKS];
    size_t span_count = 0;
    for (size_t i = 0; i < picks; i++) {
        const double within = stride > 1 ? erand48(holders->random) : 0;
        const uint64_t index = layout.first_pointer + (uint64_t)(((double)i + within) * stride);
        const uint64_t at = address + index * WORD_BYTES;
        const uint64_t *copy = excerpt_words(holders->applied->excerpt, at, 1);
        picked[i] = (struct reference){kind, copy ? *copy : 0, .weight = objects * stride,
                                       .variable = is_old_variable ? at : 0};
        if (!copy)
            spans[span_count++] = (struct span){at, WORD_BYTES, &picked[i].pointer};
    }
    target_gather(holders->applied->survey->target, spans, span_count);
    for (size_t i = 0; i < picks; i++)
        add(holders, picked[i]);
}

/* What follows the header of a CAF that has been entered: StgIndStatic. */
struct caf {
    uint64_t value;
    uint64_t link;
    uint64_t first_info;
};

/*
 * A dead CAF keeps its pointer, which then leads to whatever has moved there. Major collections
 * mark the links of live ones with 1 and 2 in turn, so a dead one looks alive every other time.
 * One that is never collected has 3. One with 0 is new, or died before any collection marked it.
 */
static bool is_alive(struct kind *kind, struct caf caf, uint32_t major_collections)
{
    const uint64_t mark = caf.link % 4;
    kind->tally.is_missed_caf = mark == (major_collections % 2 == 1 ? 2 : 1);
    return !kind->tally.is_missed_caf && !kind->is_dead_caf &&
           (mark != 0 || major_collections == 0);
}

static void add_cafs_in(struct holders *holders, const uint64_t *words, size_t count,
                        uint32_t major_collections)
{
    struct kinds *kinds = holders->applied->kinds;
    const struct extent heap = holders->applied->survey->heap;
    const size_t header = runtime_header_words(kinds->runtime);
    for (size_t i = header; i + sizeof(struct caf) / WORD_BYTES <= count; i++) {
        if (!extent_has(heap, words[i]))
            continue;
        const struct caf caf = {words[i], words[i + 1], words[i + 2]};
        const struct kind *now = kinds_find(kinds, words[i - header]);
        if (!now || now->shape.type != IND_STATIC)
            continue;
        struct kind *first = kinds_find(kinds, caf.first_info);
        if (first && first->shape.type == THUNK_STATIC && is_alive(first, caf, major_collections))
            add(holders, (struct reference){first, caf.value, .weight = 1});
    }
}

void holders_add_cafs(struct holders *holders, uint32_t major_collections)
{
    const struct kinds *kinds = holders->applied->kinds;
    /* Chunks overlap by one word less than a CAF, so that each is whole in exactly one. */
    const uint64_t overlap =
        sizeof(struct caf) + (kinds->runtime->profiled ? PROFILING_WORDS * sizeof(uint64_t) : 0);
    uint64_t words[DATA_CHUNK_WORDS];
    uint64_t code_inode = 0;
    uint64_t bytes = 0;
    for (size_t i = 0; i < kinds->maps->count; i++) {
        const struct mapping *mapping = &kinds->maps->items[i];
        if (mapping->executable)
            code_inode = mapping->inode;
        if (!mapping->writable || mapping->inode == 0 || mapping->inode != code_inode)
            continue;
        for (uint64_t at = 0; at < mapping->end - mapping->start; at += sizeof words - overlap) {
            const size_t length = (size_t)MIN(sizeof words, mapping->end - mapping->start - at);
            bytes += length;
            if (bytes > MAX_DATA_BYTES)
                return;
            if (target_read(kinds->target, mapping->start + at, words, length))
                add_cafs_in(holders, words, length / WORD_BYTES, major_collections);
        }
    }
}

/* A reference to an indirection stays open, and points on. Any other loses its pointer. */
static void resolve_batch(struct holders *holders, struct reference *const *batch, size_t count)
{
    struct applied *applied = holders->applied;
    uint64_t objects[MAX_SPANS][PREFIX_WORDS];
    struct span spans[MAX_SPANS];
    for (size_t i = 0; i < count; i++)
        spans[i] = (struct span){batch[i]->pointer, sizeof objects[i], objects[i]};
    target_gather(applied->survey->target, spans, count);

    for (size_t i = 0; i < count; i++) {
        struct kind *kind = kinds_find(applied->kinds, objects[i][0]);
        batch[i]->pointer = 0;
        if (kind && is_indirection(kind->shape.type))
            batch[i]->pointer = untagged(objects[i][kind->shape.header_words]);
        else if (kind)
            batch[i]->held = applied_kind(applied, kind, objects[i]);
    }
}

void holders_resolve(struct holders *holders)
{
    const struct survey *survey = holders->applied->survey;
    applied_begin(holders->applied);
    for (int round = 0; round <= MAX_INDIRECTIONS; round++) {
        struct reference *batch[MAX_SPANS];
        size_t count = 0;
        for (size_t i = 0; i < holders->count; i++) {
            struct reference *reference = &holders->references[i];
            const bool young = survey_has(survey, reference->pointer, YOUNG);
            reference->young = reference->young || young;
            if (young || survey_has(survey, reference->pointer, OLD))
                batch[count++] = reference;
            if (count == MAX_SPANS || i + 1 == holders->count) {
                resolve_batch(holders, batch, count);
                count = 0;
            }
        }
    }
}

void holders_drop_young(struct holders *holders)
{
    for (size_t i = 0; i < holders->count; i++) {
        if (holders->references[i].young)
            holders->references[i].held = NULL;
    }
}

/* An object that a variable points to stays where it is until a collection has been counted. */
static void reread_batch(struct holders *holders, struct reference *const *batch, size_t count)
{
    const struct survey *survey = holders->applied->survey;
    uint32_t before;
    uint32_t after;
    if (!runtime_count_collections(survey->runtime, survey->target, 0, &before))
        return;
    struct span spans[MAX_SPANS];
    for (size_t i = 0; i < count; i++)
        spans[i] = (struct span){batch[i]->variable, WORD_BYTES, &batch[i]->pointer};
    target_gather(survey->target, spans, count);
    for (size_t i = 0; i < count; i++)
        batch[i]->pointer = untagged(batch[i]->pointer);
    resolve_batch(holders, batch, count);

    const bool has_moved =
        !runtime_count_collections(survey->runtime, survey->target, 0, &after) || after != before;
    for (size_t i = 0; i < count && has_moved; i++)
        batch[i]->held = NULL;
}

void holders_reread_variables(struct holders *holders)
{
    struct reference *batch[MAX_SPANS];
    size_t count = 0;
    for (size_t i = 0; i < holders->count; i++) {
        if (holders->references[i].variable != 0 && !holders->references[i].held)
            batch[count++] = &holders->references[i];
        if (count == MAX_SPANS || (count > 0 && i + 1 == holders->count)) {
            reread_batch(holders, batch, count);
            count = 0;
        }
    }
}

void holders_end(const struct holders *holders)
{
    const struct kinds *kinds = holders->applied->kinds;
    for (size_t i = 0; i < kinds->count; i++)
        kinds->items[i]->is_dead_caf |= kinds->items[i]->tally.is_missed_caf;
}

void holders_free(struct holders *holders)
{
    free(holders->references);
    *holders = (struct holders){holders->applied};
}

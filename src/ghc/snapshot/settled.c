#include "ghc/snapshot/settled.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "ghc/snapshot/plan.h"
#include "ghc/snapshot/sweeps.h"
#include "ghc/snapshot/translate.h"

enum {
    MAX_ROUNDS = 6,
    FEW_WORDS = MIB / WORD_BYTES,
    READS_PER_MEGABLOCK = 64, /* for naming thunks, as in a census */
    TEST_INTERVAL = 32,       /* megablocks between two tests for a major collection */
    TESTED_GROUPS = 64,       /* in each of those, for a sweep */
    /* This many variables and stacks are read again in any case, so that they are of one moment. */
    MUTABLE_REVISITS = 512,
};

/* Lets the inner loop translate an object like the last one of its info table. */
struct shortcut {
    uint64_t info;
    uint64_t deciding_value; /* see applied_deciding_word */
    uint32_t header;
    uint8_t words;
    uint8_t first_pointer;
    uint8_t pointers_end;
    uint8_t deciding_word;
    uint8_t length_word; /* of a slice, or 0 */
};

struct translator {
    struct capture *capture;
    struct heap_plan plan;
    uint64_t bytes_info; /* of ARR_WORDS, once one has been seen */
    unsigned mutables;
    struct shortcut shortcuts[2048];
};

uint64_t settled_bytes_needed(const struct ghc_heap *heap)
{
    const struct survey *survey = &heap->survey;
    return (survey->blocks[OLD].small + survey->blocks[YOUNG].small) / 2;
}

static struct shortcut *shortcut_for(struct translator *translator, uint64_t info)
{
    return &translator->shortcuts[info / WORD_BYTES % COUNT_OF(translator->shortcuts)];
}

static void open_shortcut(struct translator *translator, const struct object *object, uint32_t cell)
{
    const struct shape *shape = &object->kind->shape;
    const bool is_simple = is_constructor(shape->type) || is_function(shape->type) ||
                           is_thunk(shape->type) || shape->type == PRIM ||
                           (is_variable(shape->type) && translator->mutables > MUTABLE_REVISITS);
    uint64_t deciding;
    if (!is_simple || shape->least.words > MARGIN_WORDS ||
        object->kind->request != AWAITS_NOTHING || !applied_deciding_word(object->kind, &deciding))
        return;
    *shortcut_for(translator, object->words[0]) = (struct shortcut){
        .info = object->words[0],
        .deciding_value = object->words[deciding],
        .header = translator->capture->graph.cells[cell],
        .words = (uint8_t)shape->least.words,
        .first_pointer = (uint8_t)shape->least.first_pointer,
        .pointers_end = (uint8_t)(shape->least.first_pointer + shape->least.pointers),
        .deciding_word = (uint8_t)deciding,
        .length_word = graph_type(&translator->capture->graph, cell)->measure,
    };
}

/* Whether it may be about to change, in a way that could hide what it leads to. */
static bool is_restless(struct translator *translator, const struct object *object)
{
    const struct runtime *runtime = &translator->capture->heap->runtime;
    const enum closure_type type = object->kind->shape.type;
    const uint64_t *fields = object->words + object->kind->shape.header_words;
    if (type == BLACKHOLE) /* a value has a tag, and the thread that is computing it has none */
        return fields[0] == untagged(fields[0]);
    if (type == STACK && fields[0] >> 32 & 0xFF) /* it is dirty */
        return true;
    if (type == TSO && !thread_is_alive(fields))
        return false;
    if (type == TSO && (thread_why_blocked(runtime, fields) == NOT_BLOCKED ||
                        fields[runtime->layout->id + 1] >> 32 != 0))
        return true;
    return (is_variable(type) || type == TSO) && translator->mutables++ <= MUTABLE_REVISITS;
}

static void translate_any(struct translator *translator, struct object *object, uint32_t cell)
{
    struct capture *capture = translator->capture;
    const enum closure_type type = object->kind->shape.type;
    if (type == TSO && object->copied < object->layout.words)
        return;
    const bool is_whole = translate(capture, object, cell);
    if (is_array(type) || is_small_array(type))
        capture_revisit_words(capture, object->address, cell);
    if (type == TSO)
        capture_add_thread(capture, object, cell);
    if (type == WEAK)
        capture_add_weak(capture, cell);
    const enum revisit_kind kind = type == TSO ? REVISIT_THREAD
                                   : is_variable(type) && capture->loose_count > 0
                                       ? REVISIT_VARIABLE
                                       : REVISIT_OBJECT;
    if (!is_whole || capture->loose_count > 0 || is_restless(translator, object))
        capture_revisit(capture, (struct revisit){object->address, 0, kind});
    capture->loose_count = 0;
    if (is_whole)
        open_shortcut(translator, object, cell);
}

/* Steps over one object, or over one word that an evaluated thunk has left behind. */
static __attribute__((noinline)) uint32_t
step(struct translator *translator, const struct piece *piece, const uint64_t *words, uint32_t at)
{
    struct object object;
    if (!object_measure(translator->capture, &object, piece->address + (uint64_t)at * WORD_BYTES,
                        words + at, piece->words - at, piece->room - at))
        return 1;
    translate_any(translator, &object, piece->cell + at);
    return (uint32_t)object.layout.words;
}

/* Much of a snapshot's time is spent here. Returns 0 if the object is not like the last. */
static inline __attribute__((always_inline)) uint32_t
quick_step(struct translator *translator, struct capture *capture, const struct piece *piece,
           const uint64_t *words, uint32_t *cells, uint32_t at, uint32_t end)
{
    const struct shortcut shortcut = *shortcut_for(translator, words[at]);
    if (shortcut.info != words[at] || shortcut.words - 1U >= end - at ||
        words[at + shortcut.deciding_word] != shortcut.deciding_value)
        return 0;
    __builtin_prefetch(words + at + MARGIN_WORDS);
    /* Without a length, this is overwritten by the header. */
    cells[at + shortcut.length_word] = slice_length_cell(words[at + shortcut.length_word]);
    cells[at] = shortcut.header;
    for (uint32_t i = at + shortcut.first_pointer; i < at + shortcut.pointers_end; i++)
        cells[i] = capture_edge(capture, words[i], piece->cell + i);
    if (capture->loose_count > 0) {
        const uint64_t address = piece->address + (uint64_t)at * WORD_BYTES;
        capture_revisit(capture, (struct revisit){address, 0, REVISIT_OBJECT});
        capture->loose_count = 0;
    }
    return shortcut.words;
}

static void translate_small(struct translator *translator, const struct piece *piece,
                            const uint64_t *words)
{
    struct capture *capture = translator->capture;
    uint32_t *cells = capture->graph.cells + piece->cell;
    const uint32_t end = piece->words;
    for (uint32_t at = 0; at < end;) {
        const uint32_t size = quick_step(translator, capture, piece, words, cells, at, end);
        at += size != 0 ? size : step(translator, piece, words, at);
    }
}

static void translate_slots(struct translator *translator, const struct piece *piece,
                            const uint64_t *words)
{
    struct capture *capture = translator->capture;
    uint32_t *cells = capture->graph.cells + piece->cell;
    struct piece slot = *piece;
    for (uint32_t at = piece->first_slot; at < piece->words; at += piece->slot_words) {
        if (cells[at] != UNREAD)
            continue;
        slot.words = slot.room = at + piece->slot_words;
        const uint32_t size = quick_step(translator, capture, piece, words, cells, at, slot.words);
        capture->settled_words += size != 0 ? size : step(translator, &slot, words, at);
    }
}

/* A pinned block has gaps that cannot be told from objects, so every word is looked at. */
static void translate_pinned(struct translator *translator, const struct piece *piece,
                             const uint64_t *words)
{
    struct capture *capture = translator->capture;
    for (uint32_t at = 0; at < piece->words; at++) {
        struct object object;
        if ((words[at] == translator->bytes_info || translator->bytes_info == 0) &&
            object_measure(capture, &object, piece->address + (uint64_t)at * WORD_BYTES, words + at,
                           piece->words - at, piece->room - at) &&
            object.kind->shape.type == ARR_WORDS) {
            translator->bytes_info = words[at];
            translate(capture, &object, piece->cell + at);
        }
    }
}

/* Copies the pieces from `first` on that are in one megablock. Returns the number of the next. */
static size_t copy_pieces(struct translator *translator, size_t first)
{
    struct capture *capture = translator->capture;
    struct excerpt *excerpt = &capture->heap->excerpt;
    const uint64_t start =
        translator->plan.pieces[first].address / MEGABLOCK_BYTES * MEGABLOCK_BYTES;
    excerpt->megablock.address = start;
    excerpt->copied = (struct block_set){0};

    struct span spans[MAX_SPANS];
    size_t count = 0;
    size_t next = first;
    for (; next < translator->plan.count; next++) {
        const struct piece *piece = &translator->plan.pieces[next];
        const uint64_t offset = piece->address - start;
        const uint64_t end = offset + (uint64_t)piece->words * WORD_BYTES;
        if (offset >= MEGABLOCK_BYTES)
            break;
        /* A gap of less than a block lies in pages that are read anyway. */
        struct span *last = count > 0 ? &spans[count - 1] : NULL;
        if (last && (last->address + last->length + BLOCK_BYTES / 2 >= piece->address))
            last->length = start + end - last->address;
        else
            spans[count++] =
                (struct span){piece->address, end - offset, excerpt->words + offset / WORD_BYTES};
        if (piece->use <= PIECE_SLOTS && offset % BLOCK_BYTES == 0)
            block_set_add(&excerpt->copied, offset / BLOCK_BYTES, (end - 1) / BLOCK_BYTES + 1);
    }
    if (!target_read_spans(capture->heap->target, spans, count))
        capture_fail(capture, HEAP_DISTURBED);
    return next;
}

/* Returns how many words that was. */
static uint64_t translate_pieces(struct translator *translator)
{
    struct capture *capture = translator->capture;
    struct ghc_heap *heap = capture->heap;
    uint64_t total = 0;
    for (size_t i = 0, megablocks = 1; i < translator->plan.count && capture->status == HEAP_OK;
         megablocks++) {
        heap->applied.reads_left += READS_PER_MEGABLOCK;
        for (const size_t end = copy_pieces(translator, i); i < end && capture->status == HEAP_OK;
             i++) {
            const struct piece *piece = &translator->plan.pieces[i];
            const uint64_t *words =
                heap->excerpt.words + piece->address % MEGABLOCK_BYTES / WORD_BYTES;
            total += piece->words;
            if (piece->use == PIECE_SMALL)
                translate_small(translator, piece, words);
            else if (piece->use == PIECE_SLOTS)
                translate_slots(translator, piece, words);
            else if (piece->use == PIECE_PINNED)
                translate_pinned(translator, piece, words);
            else
                step(translator, piece, words, 0);
        }
        if (megablocks % TEST_INTERVAL != 0)
            continue;
        if (!survey_holds(&heap->survey, OLD))
            capture_fail(capture, HEAP_DISTURBED);
        sweeps_check(capture, TESTED_GROUPS);
    }
    /* Thunks must not be named later after what lay at an address just now. */
    heap->excerpt.copied = (struct block_set){0};
    return total;
}

static struct translator *translator_new(struct capture *capture)
{
    struct translator *translator = xcalloc(1, sizeof *translator);
    translator->capture = translator->plan.capture = capture;
    return translator;
}

static void translator_free(struct translator *translator)
{
    plan_free(&translator->plan);
    free(translator);
}

void settled_catch_up(struct capture *capture)
{
    struct translator *translator = translator_new(capture);
    translator->mutables = MUTABLE_REVISITS + 1;
    plan_settled(&translator->plan);
    translate_pieces(translator);
    translator_free(translator);
}

void settled_translate(struct capture *capture)
{
    struct ghc_heap *heap = capture->heap;
    struct translator *translator = translator_new(capture);
    applied_begin(&heap->applied);
    /* All at once, since growing step by step would overshoot. */
    const uint64_t cells = settled_bytes_needed(heap) / sizeof *capture->graph.cells;
    if (!PAGES_RESERVE(capture->graph.cells, capture->graph.cell_capacity, cells + cells / 64 + 1))
        capture_fail(capture, HEAP_NO_ROOM);

    uint32_t before = 0;
    uint32_t now = 0;
    runtime_count_collections(&heap->runtime, heap->target, 0, &now);
    for (int round = 0; round < MAX_ROUNDS && capture->status == HEAP_OK; round++) {
        before = now;
        plan_settled(&translator->plan);
        const uint64_t words = translate_pieces(translator);
        runtime_count_collections(&heap->runtime, heap->target, 0, &now);
        if (now == before || (round > 0 && words < FEW_WORDS))
            break;
    }
    translator_free(translator);
}

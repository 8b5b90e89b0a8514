#include "ghc/snapshot/capture.h"

#include <stdlib.h>

#include "ghc/haskell_name.h"

enum { MAX_STATICS = 1 << 22, THREAD_EDGES = 7 };

struct capture *capture_new(struct ghc_heap *heap, const atomic_bool *is_abandoned)
{
    struct capture *capture = xcalloc(1, sizeof *capture);
    const struct extent extent = heap->survey.heap;
    capture->heap = heap;
    capture->graph.is_abandoned = is_abandoned;
    capture->reserved = (struct extent){extent.start, blocks_reserved_end(&heap->maps, extent)};
    capture->static_count = 1; /* for EMPTY_NOTE */
    RESERVE(capture->statics, capture->static_capacity, 1);
    return capture;
}

void capture_free(struct capture *capture)
{
    object_graph_free(&capture->graph);
    PAGES_FREE(capture->blocks, capture->block_capacity);
    PAGES_FREE(capture->loose_ends, capture->loose_capacity);
    PAGES_FREE(capture->scratch, capture->scratch_capacity);
    PAGES_FREE(capture->revisits, capture->revisit_capacity);
    PAGES_FREE(capture->threads, capture->thread_capacity);
    PAGES_FREE(capture->requests, capture->request_capacity);
    PAGES_FREE(capture->weak_pointers, capture->weak_capacity);
    PAGES_FREE(capture->pinned, capture->pinned_capacity);
    PAGES_FREE(capture->sweepables, capture->sweepable_capacity);
    PAGES_FREE(capture->cafs, capture->caf_capacity);
    free(capture->types);
    free(capture->statics);
    number_map_free(&capture->type_numbers);
    number_map_free(&capture->static_numbers);
    number_map_free(&capture->compact_regions);
    number_map_free(&capture->thread_numbers);
    number_map_free(&capture->capabilities);
    number_map_free(&capture->caf_numbers);
    names_free(&capture->texts);
    free(capture);
}

void capture_fail(struct capture *capture, enum heap_status status)
{
    if (capture->status == HEAP_OK)
        capture->status = status;
}

uint32_t capture_add_cells(struct capture *capture, uint64_t count)
{
    const uint32_t first = graph_add_cells(&capture->graph, count);
    if (first == 0)
        capture_fail(capture, HEAP_NO_ROOM);
    return first;
}

struct block_cells *capture_block(struct capture *capture, uint64_t address)
{
    const uint64_t index = (address - capture->reserved.start) / BLOCK_BYTES;
    if (PAGES_RESERVE(capture->blocks, capture->block_capacity, index + 1))
        return &capture->blocks[index];
    capture_fail(capture, HEAP_NO_ROOM);
    return NULL;
}

/* The heap may have grown since the survey. What is only reserved for it cannot be read. */
bool capture_has_bytes(const struct capture *capture, uint64_t address, uint64_t bytes)
{
    char last;
    return extent_has(capture->reserved, address) && bytes <= capture->reserved.end - address &&
           (address + bytes <= capture->heap->survey.heap.end ||
            target_read(capture->heap->target, address + bytes - 1, &last, 1));
}

void capture_revisit(struct capture *capture, struct revisit revisit)
{
    CAPTURE_APPEND(capture, capture->revisits, capture->revisit_count, capture->revisit_capacity,
                   revisit);
}

void capture_revisit_words(struct capture *capture, uint64_t address, uint32_t cell)
{
    for (size_t i = 0; i < capture->loose_count; i++) {
        const uint32_t loose = capture->loose_ends[i].cell;
        const uint64_t offset = (uint64_t)(loose - cell) * WORD_BYTES;
        capture_revisit(capture, (struct revisit){address + offset, loose, REVISIT_WORD});
    }
    capture->loose_count = 0;
}

void capture_add_weak(struct capture *capture, uint32_t cell)
{
    CAPTURE_APPEND(capture, capture->weak_pointers, capture->weak_count, capture->weak_capacity,
                   cell);
}

void capture_add_pinned(struct capture *capture, const struct descriptor *group, uint32_t first,
                        uint32_t count)
{
    const uint32_t words = (uint32_t)MIN(group_used_words(group), MAX_CELLS);
    /* A large array never moves either, and keeps its blocks if it shrinks. */
    if (group->flags & (BF_PINNED | BF_LARGE))
        CAPTURE_APPEND(capture, capture->pinned, capture->pinned_count, capture->pinned_capacity,
                       ((struct pinned_cells){group->start, words, first,
                                              group->flags & BF_PINNED ? count : 1}));
}

/* Each group starts with its own address, and then that of its region's record. */
void capture_add_compact(struct capture *capture, const struct descriptor *group)
{
    struct ghc_heap *heap = capture->heap;
    struct kind *kind = kinds_derive(&heap->kinds, COMPACT_NFDATA, NULL);
    uint64_t start[2];
    if (!kind || !target_read(heap->target, group->start, start, sizeof start) ||
        !extent_has(capture->reserved, start[1]) ||
        !capture_has_bytes(capture, group->start, group_bytes(group)))
        return;
    uint32_t node = number_map_get(&capture->compact_regions, start[1]);
    if (node == 0 && (node = capture_add_cells(capture, 2)) != 0) {
        number_map_set(&capture->compact_regions, start[1], node);
        capture->graph.cells[node] = CELL_HEADER | capture_type(capture, kind, kind, false);
    }
    if (node == 0)
        return;
    capture->settled_words += group_bytes(group) / WORD_BYTES;
    uint32_t *words = &capture->graph.cells[node + 1];
    *words = (uint32_t)MIN(*words + group_bytes(group) / WORD_BYTES, MAX_CELLS);
    for (uint64_t at = 0; at < group_bytes(group); at += BLOCK_BYTES) {
        struct block_cells *block = capture_block(capture, group->start + at);
        if (block)
            *block = (struct block_cells){node, .is_compact = true};
    }
}

/* A path through one of the program's records, or through a variable, tells a person most. */
static uint8_t appeal_of(const struct kind *kind)
{
    if (is_constructor(kind->shape.type) && kind->origin.place.own)
        return 0;
    return is_variable(kind->shape.type) ? 1 : APPEALS - 1;
}

/* What lies between a thread and its state is mostly closures, tuples and libraries' records. */
static bool is_connector(const struct kind *kind)
{
    struct str name = str_of(kind->type_name);
    const struct str unit = str_cut(&name, ':');
    if (!is_constructor(kind->shape.type))
        return is_function(kind->shape.type) || kind->shape.type == PAP;
    return !kind->origin.place.own && (!haskell_unit_is_generic(unit) || str_has(name, ".Tuple."));
}

/* translate.c fills an object's cells to match. */
static struct node_type describe(const struct kind *kind, bool is_live_thread)
{
    const struct shape *shape = &kind->shape;
    struct node_type type = {
        .words = shape->varies ? 0 : (uint32_t)shape->least.words,
        .edge_count = shape->varies ? EDGES_TO_END : (uint32_t)shape->least.pointers,
        .first_edge = (uint16_t)(shape->varies ? 2 : shape->least.first_pointer),
        .role = is_constructor(shape->type) ? NODE_RECORD : NODE_PLAIN,
        .appeal = appeal_of(kind),
        .is_connector = is_connector(kind),
        .is_deferred = is_thunk(shape->type) || shape->type == AP,
        .measure = kind_slice_unit(kind) > 0 ? (uint8_t)(shape->least.words - 1) : 0,
    };
    switch (shape->type) {
    case ARR_WORDS:
    case COMPACT_NFDATA:
        type.words = type.edge_count = 0;
        type.measure = shape->type == ARR_WORDS ? BYTES_SLACK : 0;
        break;
    case IND:
    case BLACKHOLE:
        type.role = NODE_INDIRECTION;
        type.edge_count = 1;
        break;
    case THUNK_SELECTOR:
        type.role = NODE_SELECTOR;
        type.field = (uint16_t)kind->table.pointers;
        break;
    case BLOCKING_QUEUE:
        type.role = NODE_WORK;
        break;
    case TSO:
        type.role = is_live_thread ? NODE_THREAD : NODE_WORK;
        type.first_edge = THREAD_STACK;
        type.edge_count = THREAD_EDGES;
        break;
    case WEAK: /* only its list of finalizers in C is kept by the object itself */
        type.first_edge = 1;
        type.edge_count = 1;
        break;
    case TREC_CHUNK:
        type.edge_count = EDGES_TO_END;
        break;
    default:
        type.has_guesses = shape->varies && !is_array(shape->type) && !is_small_array(shape->type);
    }
    return type;
}

uint32_t capture_type(struct capture *capture, struct kind *kind, struct kind *named,
                      bool is_live_thread)
{
    if (kind->first_alike)
        kind = named = kind->first_alike;
    const uint64_t key = (uint64_t)(kind->number + 1) << 32 | named->number << 1 | is_live_thread;
    const uint32_t known = number_map_get(&capture->type_numbers, key);
    if (known != 0)
        return known - 1;
    if (capture->graph.type_count == MAX_NODE_TYPES) {
        capture_fail(capture, HEAP_UNKNOWN_LAYOUT);
        return 0;
    }
    const uint32_t type = graph_add_type(&capture->graph, describe(kind, is_live_thread));
    RESERVE(capture->types, capture->type_capacity, type + 1);
    capture->types[type] = (struct object_type){kind, named};
    number_map_set(&capture->type_numbers, key, type + 1);
    return type;
}

static uint32_t note_for(struct capture *capture, uint64_t address)
{
    uint32_t number = number_map_get(&capture->static_numbers, address);
    if (number == 0 && capture->static_count < MAX_STATICS &&
        maps_find(&capture->heap->maps, address)) {
        number = (uint32_t)capture->static_count++;
        RESERVE(capture->statics, capture->static_capacity, capture->static_count);
        capture->statics[number] = address;
        number_map_set(&capture->static_numbers, address, number);
    }
    return CELL_NOTE | number;
}

uint32_t capture_slot_cell(const struct capture *capture, uint64_t address)
{
    const uint64_t index = (address - capture->reserved.start) / BLOCK_BYTES;
    if (index >= capture->block_capacity || !capture->blocks[index].has_slots)
        return 0;
    return capture->blocks[index].first + (uint32_t)(address % BLOCK_BYTES / WORD_BYTES);
}

uint32_t capture_edge_elsewhere(struct capture *capture, uint64_t pointer, uint32_t cell)
{
    if (!extent_has(capture->reserved, pointer)) {
        struct note_slot *slot = capture_note_slot(capture, pointer);
        *slot = (struct note_slot){pointer, note_for(capture, untagged(pointer))};
        return slot->note;
    }
    const uint64_t index = (pointer - capture->reserved.start) / BLOCK_BYTES;
    if (index < capture->block_capacity && capture->blocks[index].is_compact)
        return capture->blocks[index].first;
    const uint32_t slot = capture_slot_cell(capture, pointer);
    if (slot != 0 && capture->graph.cells[slot] == 0)
        capture_revisit(capture, (struct revisit){untagged(pointer), 0, REVISIT_EDGE});
    if (slot != 0)
        return slot;
    CAPTURE_APPEND(capture, capture->loose_ends, capture->loose_count, capture->loose_capacity,
                   ((struct loose_end){untagged(pointer), cell}));
    return UNREAD;
}

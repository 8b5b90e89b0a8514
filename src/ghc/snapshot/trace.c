#include "ghc/snapshot/trace.h"

#include <stdlib.h>

#include "ghc/snapshot/program_data.h"
#include "ghc/snapshot/threads.h"
#include "graph/mark.h"
#include "target/cached.h"

enum {
    MAX_STATIC_FIELDS = 1 << 12,
    MAX_STATIC_PAGES = 1 << 18,
    /* A pass follows any chain of weak pointers that runs its way, so few programs need three. */
    MAX_WEAK_PASSES = 64,
};

struct tracer {
    struct capture *capture;
    struct roots *roots;
    struct target statics;
    /* A bit for each word of a page of static objects. Neighbours are often reached together. */
    struct number_map page_numbers; /* from 1 */
    uint64_t (*seen)[BLOCK_WORDS / 64];
    size_t seen_capacity;
    uint64_t *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
};

static void add_root(struct capture *capture, struct root root)
{
    if (root.edge != 0 && !graph_add_root(&capture->graph, root))
        capture_fail(capture, HEAP_NO_ROOM);
}

static void reach_static(struct tracer *tracer, uint64_t pointer)
{
    const uint64_t address = untagged(pointer);
    const uint64_t word = address % BLOCK_BYTES / WORD_BYTES;
    uint32_t page =
        address < BLOCK_BYTES ? 0 : number_map_get(&tracer->page_numbers, address / BLOCK_BYTES);
    if (page == 0) {
        if (address < BLOCK_BYTES || tracer->page_numbers.count == MAX_STATIC_PAGES)
            return;
        page = (uint32_t)tracer->page_numbers.count + 1;
        number_map_set(&tracer->page_numbers, address / BLOCK_BYTES, page);
    }
    RESERVE(tracer->seen, tracer->seen_capacity, (size_t)page + 1);
    if (tracer->seen[page][word / 64] >> word % 64 & 1)
        return;
    tracer->seen[page][word / 64] |= UINT64_C(1) << word % 64;
    RESERVE(tracer->waiting, tracer->waiting_capacity, tracer->waiting_count + 1);
    tracer->waiting[tracer->waiting_count++] = address;
}

/* What some code uses. The field is where a constructor's is, or before a function's arity. */
static void reach_references(struct tracer *tracer, uint64_t info, struct info_table table)
{
    if (table.srt == 0 ||
        !(is_function(table.type) || is_thunk(table.type) || is_frame(table.type)))
        return;
    uint64_t field =
        tracer->capture->heap->runtime.profiled ? PROFILED_CONSTRUCTOR_FIELD : CONSTRUCTOR_FIELD;
    if (is_function(table.type))
        field += WORD_BYTES;
    int32_t offset = table.srt;
    if (offset != HAS_SRT_FIELD ||
        target_read(&tracer->statics, info - field, &offset, sizeof offset))
        reach_static(tracer, info + (uint64_t)offset);
}

static void reach_caf(struct tracer *tracer, struct captured_caf *caf)
{
    if (!caf->is_root)
        add_root(tracer->capture, roots_top_level(tracer->roots, caf));
    caf->is_root = true;
}

/* One that was evaluated after the capture, or that lies in code which the runtime has loaded. */
static void reach_unseen_caf(struct tracer *tracer, uint64_t address)
{
    struct capture *capture = tracer->capture;
    uint64_t words[1 + PROFILING_WORDS + CAF_FIELDS];
    const uint64_t header = runtime_header_words(&capture->heap->runtime);
    if (!target_read(capture->heap->target, address, words, (header + CAF_FIELDS) * WORD_BYTES))
        return;
    if (!extent_has(capture->reserved, words[header + CAF_VALUE])) {
        reach_static(tracer, words[header + CAF_VALUE]);
    } else if (survey_holds(&capture->heap->survey, OLD)) {
        struct captured_caf *caf = capture_add_caf(capture, address, words);
        if (caf && capture->graph.cells[caf->cell] != UNREAD)
            reach_caf(tracer, caf);
    }
}

static void follow_static(struct tracer *tracer, uint64_t address)
{
    struct capture *capture = tracer->capture;
    const uint32_t caf = number_map_get(&capture->caf_numbers, address);
    if (caf != 0) {
        reach_caf(tracer, &capture->cafs[caf - 1]);
        return;
    }
    uint64_t info;
    struct info_table table;
    if (!target_read(&tracer->statics, address, &info, sizeof info) ||
        !target_read(&tracer->statics, info - sizeof table, &table, sizeof table))
        return;
    if (table.type == IND_STATIC)
        reach_unseen_caf(tracer, address);
    reach_references(tracer, info, table);
    if (table.type != FUN_STATIC && (!is_constructor(table.type) || table.type == CONSTR_NOCAF))
        return;
    address += (uint64_t)runtime_header_words(&capture->heap->runtime) * WORD_BYTES;
    uint64_t field;
    for (uint64_t i = 0;
         i < MIN(table.pointers, MAX_STATIC_FIELDS) &&
         target_read(&tracer->statics, address + i * WORD_BYTES, &field, WORD_BYTES);
         i++)
        reach_static(tracer, field);
}

static bool is_new(uint8_t *reach)
{
    const bool was_new = *reach == REACH_NEW;
    *reach = was_new ? REACH_KNOWN : *reach;
    return was_new;
}

static void follow_new_reach(struct tracer *tracer)
{
    struct capture *capture = tracer->capture;
    struct object_graph *graph = &capture->graph;
    const struct stack_frames *frames = &capture->heap->frames;
    graph->has_new_reach = false;
    for (size_t i = 0; i < graph->type_count; i++) {
        const struct kind *kind = capture->types[i].kind;
        if (is_new(&graph->types[i].is_reached))
            reach_references(tracer, kind->code, kind->table);
    }
    for (size_t i = 1; i <= frames->count; i++) {
        if (is_new(&graph->labels[i]))
            reach_references(tracer, frames->items[i]->code, frames->items[i]->table);
    }
    for (size_t i = 1; i < capture->static_count; i++) {
        if (is_new(&graph->notes[i]))
            reach_static(tracer, capture->statics[i]);
    }
    while (tracer->waiting_count > 0 && !graph_is_abandoned(graph))
        follow_static(tracer, tracer->waiting[--tracer->waiting_count]);
}

static void mark(struct capture *capture, bool are_weak)
{
    struct object_graph *graph = &capture->graph;
    RESERVE(graph->labels, graph->label_capacity, capture->heap->frames.count + 1);
    RESERVE(graph->notes, graph->note_capacity, capture->static_count);
    if (capture->status == HEAP_OK && !graph_mark(graph, are_weak))
        capture_fail(capture, HEAP_NO_ROOM);
}

static void mark_with_statics(struct tracer *tracer, bool are_weak)
{
    struct capture *capture = tracer->capture;
    do {
        mark(capture, are_weak);
        follow_new_reach(tracer);
    } while (capture->graph.marked_roots < capture->graph.root_count && capture->status == HEAP_OK);
}

/* A key that could not be read is given the benefit of the doubt. */
static bool key_is_alive(const struct object_graph *graph, uint32_t weak)
{
    const uint32_t key = graph_resolve(graph, graph->cells[weak + WEAK_KEY]);
    if (!graph_has_object(graph, key))
        return key != 0;
    return graph->cells[key] & HEADER_LIVE || graph_type(graph, key)->role == NODE_THREAD;
}

/* Returns whether it found any weak pointer to be alive. Those become 0 in the list. */
static bool pass_over_weak_pointers(struct tracer *tracer, bool goes_backwards)
{
    struct capture *capture = tracer->capture;
    const struct object_graph *graph = &capture->graph;
    bool has_found = false;
    for (size_t i = 0; i < capture->weak_count; i++) {
        uint32_t *weak = &capture->weak_pointers[goes_backwards ? capture->weak_count - 1 - i : i];
        if (!graph_has_object(graph, *weak) ||
            (size_t)*weak + WEAK_FINALIZER >= graph->cell_count || !key_is_alive(graph, *weak))
            continue;
        const uint32_t edges[] = {*weak, graph->cells[*weak + WEAK_VALUE],
                                  graph->cells[*weak + WEAK_FINALIZER]};
        for (size_t at = 0; at < COUNT_OF(edges); at++) {
            const bool is_live =
                graph_has_object(graph, edges[at]) && graph->cells[edges[at]] & HEADER_LIVE;
            if (!is_live && !cell_is_header(edges[at]))
                add_root(capture, roots_weak(tracer->roots, edges[at]));
        }
        mark(capture, true);
        *weak = 0;
        has_found = true;
    }
    mark_with_statics(tracer, true);
    return has_found;
}

static void reverse(struct root *roots, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const struct root root = roots[i];
        roots[i] = roots[count - 1 - i];
        roots[count - 1 - i] = root;
    }
}

void trace(struct capture *capture, struct roots *roots)
{
    struct object_graph *graph = &capture->graph;
    struct target_cache cache = {capture->heap->target};
    struct tracer tracer = {capture, roots, cached_target(&cache)};
    threads_add_roots(roots);
    for (uint32_t i = 0; i < capture->stable_count; i++)
        add_root(capture, roots_stable(roots, graph->cells[capture->stable_cells + i]));
    const size_t others = graph->root_count;
    for (size_t i = 0; i < capture->caf_count; i++) {
        if (capture->cafs[i].is_kept)
            reach_caf(&tracer, &capture->cafs[i]);
    }
    mark_with_statics(&tracer, false);
    /* Top-level values move to the front: unlike a stack, they are the same in every snapshot. */
    if (graph->root_count > others) {
        reverse(graph->roots, graph->root_count);
        reverse(graph->roots + graph->root_count - others, others);
    }

    int pass = 0;
    while (pass < MAX_WEAK_PASSES && capture->status == HEAP_OK &&
           pass_over_weak_pointers(&tracer, pass % 2 == 1))
        pass++;
    graph->unread += pass == MAX_WEAK_PASSES;
    target_cache_free(&cache);
    number_map_free(&tracer.page_numbers);
    free(tracer.seen);
    free(tracer.waiting);
}

#include "ghc/snapshot/revisit.h"

#include "base/system.h"
#include "ghc/snapshot/revisit_thread.h"
#include "ghc/snapshot/settled.h"
#include "ghc/snapshot/weak_lists.h"

enum {
    LATE_ATTEMPTS = 3,
    LIST_ATTEMPTS = 12,
    /* Promoted objects are translated block by block, unless no more than this many wait. */
    FEW_EDGES = 256,
    MAX_CATCH_UPS = 3,
    /* New threads come first in a list. After this many known ones, the rest are taken as known. */
    KNOWN_IN_A_ROW = 64,
    NEWEST_THREADS = 256,
    /* In bytes from the end of a generation's record: its threads while it is being collected. */
    OLD_THREADS_FROM_END = 16,
    MVAR_VALUE = 2,
    MOST_TAKEN_MVARS = 64,
    MVAR_ROUNDS = 24,
};

/* In seconds, for all retries together. */
#define PATIENCE 2.0
/* In seconds, between two looks at an MVar that has been taken. */
#define MVAR_INTERVAL 0.0001

struct revisitor {
    struct capture *capture;
    struct chase chase;
    struct thread_reader threads;
    size_t done;           /* of the capture's revisits */
    size_t edges_followed; /* one by one, since the last catching up */
    int catch_ups;
};

static bool revisit_word(struct chase *chase, struct revisit revisit)
{
    uint64_t word = 0;
    uint32_t known_at = 0;
    if (extent_has(chase->capture->reserved, revisit.address)) {
        const struct glimpse *glimpse = glimpses_get(&chase->glimpses, revisit.address, 0);
        word = glimpse ? *glimpse_words(glimpse, revisit.address) : 0;
        known_at = glimpse ? glimpse->same_since : 0;
    } else if (glimpses_read(&chase->glimpses, &(struct span){revisit.address, sizeof word, &word},
                             1)) {
        known_at = chase->glimpses.reads;
    }
    if (known_at != 0)
        chase_pointer(chase, word, revisit.cell, known_at);
    return chase_end(chase);
}

static bool revisit_object(struct revisitor *revisitor, uint64_t address)
{
    struct chase *chase = &revisitor->chase;
    struct capture *capture = revisitor->capture;
    struct sighting sighting;
    if (!chase_sight(chase, address, chase_long_known(chase), &sighting) || !sighting.is_settled)
        return chase_end(chase);
    const enum closure_type type = sighting.object.kind->shape.type;
    const bool is_new = chase_find(chase, address) == 0;
    if (type == TSO)
        return revisit_thread(&revisitor->threads, &sighting);
    if (type == STACK && !is_new &&
        number_map_get(&revisitor->threads.stacks, address) == chase_find(chase, address))
        return true;
    /* An array may be too long to chase in one epoch, so each of its words goes by itself. */
    const uint32_t cell = is_new ? chase_give_cells(chase, &sighting) : 0;
    if (cell != 0 && (is_array(type) || is_small_array(type))) {
        translate(capture, &sighting.object, cell);
        capture_revisit_words(capture, address, cell);
        return true;
    }
    if (cell != 0 && type == WEAK)
        capture_add_weak(capture, cell);
    const bool is_whole = chase_object(chase, &sighting) != 0;
    if (!is_whole) /* the next attempt needs a newer look */
        glimpses_get(&chase->glimpses, address, chase->glimpses.reads);
    return chase_end(chase) && is_whole;
}

static void revisit_one(struct revisitor *revisitor, struct revisit revisit)
{
    struct capture *capture = revisitor->capture;
    const struct thread_reader *threads = &revisitor->threads;
    for (size_t i = 0; threads->has_read_companions && i < threads->companion_count; i++) {
        if (revisit.kind == REVISIT_VARIABLE && threads->companions[i] == revisit.address)
            return;
    }
    for (int attempt = 0; attempt < REVISIT_ATTEMPTS && capture->status == HEAP_OK; attempt++) {
        if (attempt > 0 && capture->is_still)
            return;
        if (attempt >= LATE_ATTEMPTS && clock_now() > revisitor->threads.deadline)
            return;
        chase_begin(&revisitor->chase);
        if (revisit.kind == REVISIT_WORD ? revisit_word(&revisitor->chase, revisit)
                                         : revisit_object(revisitor, revisit.address))
            return;
    }
}

/*
 * The non-moving collector may keep a dead object for long after it has freed what that points to.
 * A free slot can be taken at any time, so what was seen of one earlier is not used.
 */
static bool is_free_slot(struct chase *chase, uint64_t address)
{
    const struct ghc_heap *heap = chase->capture->heap;
    if (!survey_is_nonmoving(&heap->survey))
        return false;
    const bool is_free =
        address_is_in_free_slot(heap->target, &heap->runtime, &heap->survey.slots, address);
    if (!is_free)
        glimpses_get(&chase->glimpses, address, chase->glimpses.reads);
    return is_free;
}

static void revisit_edge(struct revisitor *revisitor, struct revisit edge)
{
    struct chase *chase = &revisitor->chase;
    chase_begin(chase);
    if (chase_find(chase, edge.address) == 0 && !is_free_slot(chase, edge.address))
        revisit_one(revisitor, edge);
    const uint32_t cell = chase_find(chase, edge.address);
    /* Its holder may have been read again since, and may then have another edge there. */
    if (cell != 0 && revisitor->capture->graph.cells[edge.cell] == UNREAD)
        revisitor->capture->graph.cells[edge.cell] = cell;
}

static size_t count_waiting_edges(const struct revisitor *revisitor)
{
    size_t count = 0;
    for (size_t i = revisitor->done; i < revisitor->capture->revisit_count; i++) {
        const struct revisit revisit = revisitor->capture->revisits[i];
        count +=
            revisit.kind == REVISIT_EDGE && chase_find(&revisitor->chase, revisit.address) == 0;
    }
    return count;
}

/*
 * Threads come first, since reading one settles its stack, and variables follow at once. Each
 * revisit can add more, but only as fast as the program makes new objects.
 */
static void revisit_waiting(struct revisitor *revisitor,
                            void (*find_more)(struct revisitor *revisitor))
{
    struct capture *capture = revisitor->capture;
    do {
        revisitor->edges_followed += count_waiting_edges(revisitor);
        if (revisitor->edges_followed > FEW_EDGES && revisitor->catch_ups++ < MAX_CATCH_UPS) {
            revisitor->edges_followed = 0;
            settled_catch_up(capture);
            glimpses_read(&revisitor->chase.glimpses, NULL, 0);
        }
        const size_t end = capture->revisit_count;
        for (enum revisit_kind kind = REVISIT_THREAD; kind <= REVISIT_EDGE; kind++) {
            for (size_t i = revisitor->done; i < end && capture->status == HEAP_OK; i++) {
                if (capture->revisits[i].kind == kind)
                    (kind == REVISIT_EDGE ? revisit_edge : revisit_one)(revisitor,
                                                                        capture->revisits[i]);
            }
            if (kind == REVISIT_VARIABLE && find_more && capture->status == HEAP_OK)
                find_more(revisitor);
        }
        revisitor->done = end;
        find_more = NULL;
    } while (revisitor->done < capture->revisit_count && capture->status == HEAP_OK);
}

/* Where a generation's list of threads starts. The second is for during its collection, or 0. */
static void find_lists(const struct runtime *runtime, size_t number, uint64_t starts[2])
{
    const uint64_t *records = runtime->generations;
    starts[0] = records[number] + offsetof(struct generation, threads);
    starts[1] = runtime->generation_count > 1
                    ? records[number] + (records[1] - records[0]) - OLD_THREADS_FROM_END
                    : 0;
}

/* Adds the threads that are not known yet. False if a collection has changed the list. */
static bool walk_threads(struct revisitor *revisitor, uint64_t start, bool is_young)
{
    struct chase *chase = &revisitor->chase;
    struct capture *capture = revisitor->capture;
    const struct runtime *runtime = &capture->heap->runtime;
    const uint64_t header = runtime_header_words(runtime);
    uint64_t address;
    if (!chase_read_word(chase, start, &address))
        return false;
    const uint32_t epoch = chase->glimpses.epoch;
    const uint32_t known_at = chase->glimpses.reads;
    const uint64_t most = capture->heap->survey.blocks[OLD].total / WORD_BYTES / MAX_TSO_FIELDS;
    uint64_t known = 0;
    for (uint64_t count = 0; extent_has(capture->reserved, address) && count < most &&
                             (is_young || known < KNOWN_IN_A_ROW);
         count++) {
        struct sighting thread;
        uint64_t fields[MAX_TSO_FIELDS];
        chase_begin(chase);
        if (!chase_sight(chase, address, known_at, &thread) &&
            (is_young || (chase_begin(chase), !chase_sight(chase, address, known_at, &thread))))
            return false;
        const struct object *object = &thread.object;
        const size_t bytes = runtime->layout->fields * sizeof *fields;
        if (object->kind->shape.type != TSO)
            return false;
        if (object->copied >= object->layout.words)
            memcpy(fields, thread_fields(object), bytes);
        else if (!target_read(capture->heap->target, object->address + header * WORD_BYTES, fields,
                              bytes))
            return false;

        const bool is_known = capture_has_thread(capture, fields) || !thread_is_alive(fields);
        known = is_known && capture_settled_cell(capture, address) != 0 ? known + 1 : 0;
        if (!is_known && thread.is_settled)
            revisit_one(revisitor, (struct revisit){object->address, 0, REVISIT_THREAD});
        else if (!is_known && !revisit_thread(&revisitor->threads, &thread))
            return false;
        if (is_young && chase->glimpses.epoch != epoch)
            return false;
        address = fields[TSO_NEXT_IN_GENERATION];
    }
    return true;
}

static bool walk_young_threads(struct revisitor *revisitor)
{
    const struct capture *capture = revisitor->capture;
    uint64_t starts[2];
    uint64_t collected = 0;
    find_lists(&capture->heap->runtime, 0, starts);
    if (capture->is_still)
        return walk_threads(revisitor, starts[0], true) &&
               (starts[1] == 0 || walk_threads(revisitor, starts[1], true));
    return walk_threads(revisitor, starts[0], true) &&
           (starts[1] == 0 || (chase_read_word(&revisitor->chase, starts[1], &collected) &&
                               !extent_has(capture->reserved, collected)));
}

/* A young thread that escapes is old two collections later, so the old lists come last. */
static void find_new_threads(struct revisitor *revisitor)
{
    struct capture *capture = revisitor->capture;
    const struct runtime *runtime = &capture->heap->runtime;
    const uint32_t epoch = revisitor->chase.glimpses.epoch;
    for (int attempt = 1; capture->status == HEAP_OK && !walk_young_threads(revisitor); attempt++) {
        if (attempt >= LIST_ATTEMPTS && revisitor->chase.glimpses.epoch - epoch > 2)
            break;
        if (capture->is_still || clock_now() > revisitor->threads.deadline) {
            capture->graph.unread++;
            break;
        }
        if (attempt >= LIST_ATTEMPTS) /* it is a long collection */
            sleep_seconds(0.001);
    }
    for (size_t number = 1; number < runtime->generation_count; number++) {
        uint64_t starts[2];
        find_lists(runtime, number, starts);
        int attempt = 0;
        while (attempt < LIST_ATTEMPTS && !walk_threads(revisitor, starts[0], false))
            attempt++;
        capture->graph.unread += attempt == LIST_ATTEMPTS;
    }
}

static void find_young_weak_pointers(struct revisitor *revisitor)
{
    weak_lists_add_young(&revisitor->chase);
}

/* NULL unless the object is an MVar that holds nothing of the heap. */
static const struct kind *empty_mvar_at(const struct chase *chase, uint64_t address)
{
    const struct object_graph *graph = &chase->capture->graph;
    const uint32_t node = chase_find(chase, address);
    if (node == 0)
        return NULL;
    const struct kind *kind = chase->capture->types[graph->cells[node] & CELL_NUMBER].kind;
    const uint64_t value = node + kind->shape.least.first_pointer + MVAR_VALUE;
    const bool is_mvar = kind->shape.type == MVAR_CLEAN || kind->shape.type == MVAR_DIRTY;
    return is_mvar && value < graph->cell_count && cell_is_note(graph->cells[value]) ? kind : NULL;
}

/*
 * The thread that has taken an MVar may have been read a moment earlier, without its value. So one
 * that has been used lately is given a short while to be filled again.
 */
static void await_taken_mvars(struct revisitor *revisitor)
{
    struct chase *chase = &revisitor->chase;
    struct capture *capture = revisitor->capture;
    uint64_t taken[MOST_TAKEN_MVARS];
    size_t count = 0;
    for (size_t i = 0; i < capture->revisit_count && count < COUNT_OF(taken); i++) {
        const struct revisit revisit = capture->revisits[i];
        const struct kind *kind = revisit.kind == REVISIT_VARIABLE || revisit.kind == REVISIT_OBJECT
                                      ? empty_mvar_at(chase, revisit.address)
                                      : NULL;
        if (kind && kind->shape.type == MVAR_DIRTY)
            taken[count++] = revisit.address;
    }
    for (int round = 0; round < MVAR_ROUNDS && count > 0 && capture->status == HEAP_OK; round++) {
        sleep_seconds(MVAR_INTERVAL);
        const uint32_t now = chase->glimpses.reads;
        for (size_t i = count; i-- > 0;) {
            glimpses_get(&chase->glimpses, taken[i], now);
            revisit_one(revisitor, (struct revisit){taken[i], 0, REVISIT_OBJECT});
            if (!empty_mvar_at(chase, taken[i]))
                taken[i] = taken[--count];
        }
    }
}

void revisit_all(struct capture *capture)
{
    struct revisitor revisitor = {capture};
    chase_init(&revisitor.chase, capture);
    revisitor.threads = (struct thread_reader){&revisitor.chase, clock_now() + PATIENCE};
    for (size_t i = 0;
         i < capture->revisit_count && revisitor.threads.companion_count < MAX_COMPANIONS; i++) {
        if (capture->revisits[i].kind == REVISIT_VARIABLE)
            revisitor.threads.companions[revisitor.threads.companion_count++] =
                capture->revisits[i].address;
    }
    revisit_waiting(&revisitor, find_new_threads);
    if (!capture->is_still)
        await_taken_mvars(&revisitor);
    revisit_waiting(&revisitor, find_young_weak_pointers);
    /* The count may then have two versions of the same data, so it must not pass for exact. */
    capture->graph.unread += revisitor.threads.has_parted_companions;
    thread_reader_free(&revisitor.threads);
    chase_free(&revisitor.chase);
}

static bool is_running_a_thread(const struct ghc_heap *heap, uint64_t capability)
{
    const uint64_t header_bytes = (uint64_t)runtime_header_words(&heap->runtime) * WORD_BYTES;
    uint64_t running;
    uint64_t fields[MAX_TSO_FIELDS];
    return target_read(heap->target, capability + CURRENT_TSO_OFFSET, &running, sizeof running) &&
           target_read(heap->target, running + header_bytes, fields, sizeof fields) &&
           thread_why_blocked(&heap->runtime, fields) == NOT_BLOCKED;
}

static bool list_has_runner(const struct ghc_heap *heap, uint64_t start)
{
    const struct runtime *runtime = &heap->runtime;
    const uint64_t header_bytes = (uint64_t)runtime_header_words(runtime) * WORD_BYTES;
    uint64_t address = 0;
    uint64_t fields[MAX_TSO_FIELDS];
    target_read(heap->target, start, &address, sizeof address);
    for (int count = 0; count < NEWEST_THREADS && extent_has(heap->survey.heap, address); count++) {
        if (!target_read(heap->target, address + header_bytes, fields, sizeof fields))
            return false;
        address = fields[TSO_NEXT_IN_GENERATION];
        if (is_running_a_thread(heap, fields[runtime->layout->capability]))
            return true;
    }
    return false;
}

bool no_thread_runs(const struct ghc_heap *heap)
{
    for (size_t number = 0; number < heap->runtime.generation_count; number++) {
        uint64_t starts[2];
        find_lists(&heap->runtime, number, starts);
        if (list_has_runner(heap, starts[0]))
            return false;
    }
    /* The old threads are on no list while the non-moving collector marks. */
    return !is_running_a_thread(heap, heap->old_capability);
}

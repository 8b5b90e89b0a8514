#include "ghc/snapshot/threads.h"

#include <stdlib.h>

#include "graph/mark.h"
#include "graph/owners.h"

enum { SHOWN_FRAMES = 24 };

/* How much a frame says about what its thread is for. */
enum interest { UNNAMED, IN_PLUMBING, IN_LIBRARY, IN_OWN_CODE };

/* What the frames of one return address say. */
struct frame_facts {
    bool is_known;
    uint8_t interest;
};

/* Frames are known by their numbers, and 0 means none. */
struct stack_summary {
    uint32_t innermost; /* of the most interesting */
    uint32_t outermost;
    uint32_t lowest; /* by address */
    enum interest interest;
    enum thread_state state;
    uint32_t shown[SHOWN_FRAMES];
    size_t shown_count;
};

struct sorter {
    struct roots *roots;
    struct frame_facts *facts;
    uint64_t cells_left; /* stacks may be linked in a circle */
    struct names group_keys;
    struct number_map requests; /* an enum awaited, by the node of the MVar that answers it */
};

static const struct kind *kind_of(const struct capture *capture, uint32_t node)
{
    return graph_has_object(&capture->graph, node)
               ? capture->types[capture->graph.cells[node] & CELL_NUMBER].kind
               : NULL;
}

/* What the object's pointer of that number leads to, or 0. */
static uint32_t field_of(const struct capture *capture, uint32_t node, uint32_t number)
{
    const struct object_graph *graph = &capture->graph;
    const struct node_type *type = graph_type(graph, node);
    const uint32_t at = node + type->first_edge + number;
    return at < graph_edges_end(graph, node, type) ? graph_resolve(graph, graph->cells[at]) : 0;
}

/*
 * The threaded runtime leaves timers and files to a manager, and a thread waits for that on an
 * MVar. What shows it is the manager's request, with a function that holds nothing but the MVar.
 */
static void note_requests(struct sorter *sorter)
{
    const struct capture *capture = sorter->roots->capture;
    for (size_t i = 0; i < capture->request_count; i++) {
        const struct kind *request = kind_of(capture, capture->requests[i]);
        for (uint32_t at = 0; request && request->request && at < request->table.pointers; at++) {
            const uint32_t callback = field_of(capture, capture->requests[i], at);
            const struct kind *kind = kind_of(capture, callback);
            if (!kind || !is_function(kind->shape.type) || kind->table.pointers != 1)
                continue;
            const uint32_t variable = field_of(capture, callback, 0);
            if (kind_of(capture, variable))
                number_map_set(&sorter->requests, variable, request->request);
        }
    }
}

static bool is_plumbing(struct str name)
{
    static const char *const starts[] = {"GHC.",     "Control.", "System.IO", "System.Timeout",
                                         "Foreign.", "Data.",    "UnliftIO."};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (str_starts(name, starts[i]))
            return true;
    }
    return false;
}

static struct frame_facts facts_of(struct sorter *sorter, uint32_t frame)
{
    struct frame_facts *facts = &sorter->facts[frame];
    if (!facts->is_known) {
        struct namer *namer = sorter->roots->namer;
        const struct path_step step = name_frame(namer, frame);
        const struct str name = owner_paths_text(namer->paths, step.name);
        facts->is_known = true;
        facts->interest = step.name == NO_TEXT       ? UNNAMED
                          : step.flags & STEP_IS_OWN ? IN_OWN_CODE
                          : is_plumbing(name)        ? IN_PLUMBING
                                                     : IN_LIBRARY;
    }
    return *facts;
}

static void note_frame(struct sorter *sorter, struct stack_summary *summary, uint32_t frame)
{
    struct return_point *const *kinds = sorter->roots->capture->heap->frames.items;
    const struct frame_facts facts = facts_of(sorter, frame);
    if (summary->lowest == 0 || kinds[frame]->code < kinds[summary->lowest]->code)
        summary->lowest = frame;
    if (facts.interest == UNNAMED)
        return;
    if (facts.interest > summary->interest) {
        summary->interest = facts.interest;
        summary->innermost = frame;
    }
    if (facts.interest == summary->interest)
        summary->outermost = frame;
    if (summary->shown_count < SHOWN_FRAMES)
        summary->shown[summary->shown_count++] = frame;
}

static enum thread_state state_on_mvar(const struct sorter *sorter, uint32_t thread)
{
    const uint32_t variable =
        field_of(sorter->roots->capture, thread, THREAD_BLOCKER - THREAD_STACK);
    const uint32_t request = variable != 0 ? number_map_get(&sorter->requests, variable) : 0;
    return request == AWAITS_TIMER  ? THREAD_ON_DELAY
           : request == AWAITS_FILE ? THREAD_ON_IO
                                    : THREAD_ON_MVAR;
}

static enum thread_state state_of(const struct sorter *sorter, const struct captured_thread *thread)
{
    switch (thread->why_blocked) {
    case BLOCKED_ON_MVAR:
        return state_on_mvar(sorter, thread->node);
    case BLOCKED_ON_MVAR_READ:
        return THREAD_ON_MVAR;
    case BLOCKED_ON_BLACK_HOLE:
        return THREAD_ON_BLACK_HOLE;
    case BLOCKED_ON_READ:
    case BLOCKED_ON_WRITE:
        return THREAD_ON_IO;
    case BLOCKED_ON_DELAY:
        return THREAD_ON_DELAY;
    case BLOCKED_ON_STM:
        return THREAD_ON_STM;
    case BLOCKED_ON_FOREIGN_CALL:
    case BLOCKED_ON_INTERRUPTIBLE_CALL:
        return THREAD_IN_FOREIGN_CALL;
    case BLOCKED_ON_THROW_TO:
        return THREAD_ON_THROW_TO;
    default:
        return THREAD_RUNNING;
    }
}

static struct stack_summary summarise(struct sorter *sorter, const struct captured_thread *thread)
{
    const struct object_graph *graph = &sorter->roots->capture->graph;
    const struct stack_frames *frames = &sorter->roots->capture->heap->frames;
    struct stack_summary summary = {.state = state_of(sorter, thread)};
    uint32_t last = 0;
    for (uint32_t chunk = graph->cells[thread->node + THREAD_STACK];
         graph_has_object(graph, chunk);) {
        const struct node_type *type = graph_type(graph, chunk);
        const uint32_t end = graph_edges_end(graph, chunk, type);
        uint32_t at = chunk + type->first_edge;
        for (chunk = 0; at < end && sorter->cells_left > 0; at++, sorter->cells_left--) {
            const uint32_t frame = graph->cells[at] & CELL_NUMBER;
            if (!cell_is_label(graph->cells[at]) || frame == last)
                continue;
            const struct return_point *kind = frames->items[frame];
            const uint32_t last_cell = graph->cells[MIN(at + kind->size, end)];
            if (kind->table.type == UNDERFLOW_FRAME)
                chunk = last_cell;
            else
                note_frame(sorter, &summary, last = frame);
        }
    }
    return summary;
}

/* Without symbols, the lowest address is the likeliest to be the program's: it is linked first. */
static struct path_step name_function(struct sorter *sorter, const struct stack_summary *summary,
                                      uint32_t frame)
{
    struct namer *namer = sorter->roots->namer;
    if (frame != 0)
        return name_frame(namer, frame);
    return name_address(namer, STEP_FRAME,
                        summary->lowest ? namer->heap->frames.items[summary->lowest]->code : 0);
}

/* A recursion is shown once. */
static uint32_t add_stack(struct namer *namer, const struct stack_summary *summary)
{
    uint32_t stack = TOP_STEP;
    for (size_t i = summary->shown_count; i-- > 0;) {
        struct path_step step = name_frame(namer, summary->shown[i]);
        step.parent = namer->paths->steps[stack].name == step.name
                          ? namer->paths->steps[stack].parent
                          : stack;
        stack = owner_paths_add(namer->paths, step);
    }
    return stack;
}

/* Its line is left out, since that changes from one snapshot to the next. */
static uint32_t add_root_step(struct owner_paths *paths, struct path_step model, uint32_t flags)
{
    return owner_paths_add(paths, (struct path_step){TOP_STEP, STEP_THREAD, model.flags | flags,
                                                     model.name, .field = NO_FIELD});
}

static struct root_label sort_thread(struct sorter *sorter, const struct captured_thread *thread,
                                     bool is_main)
{
    struct namer *namer = sorter->roots->namer;
    struct owner_paths *paths = namer->paths;
    struct snapshot *snapshot = sorter->roots->snapshot;
    const struct stack_summary summary = summarise(sorter, thread);
    const struct path_step function = name_function(sorter, &summary, summary.innermost);
    const name_id label =
        thread->label == NO_NAME
            ? NO_TEXT
            : owner_paths_name(paths, names_text(&sorter->roots->capture->texts, thread->label));
    const name_id name = is_main ? owner_paths_name(paths, STR("main")) : label;
    const uint32_t root =
        name != NO_TEXT ? add_root_step(paths, (struct path_step){.name = name}, 0)
                        : add_root_step(paths, name_function(sorter, &summary, summary.outermost),
                                        STEP_IN_FUNCTION);

    const uint32_t key[] = {function.name, summary.state, label};
    const name_id number =
        names_intern(&sorter->group_keys, (struct str){(const char *)key, sizeof key});
    if (number == snapshot->thread_count)
        snapshot_add_threads(snapshot, (struct thread_group){root, owner_paths_add(paths, function),
                                                             add_stack(namer, &summary),
                                                             summary.state, label});
    snapshot->threads[number].count++;
    return (struct root_label){root, number + 1};
}

/* By group: the number of its crowd, which is all groups of its function and label. */
static name_id *find_crowds(const struct snapshot *snapshot, const struct owner_paths *paths)
{
    struct names keys = {0};
    name_id *crowds = xcalloc(snapshot->thread_count, sizeof *crowds);
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        const struct thread_group *group = &snapshot->threads[i];
        const uint32_t key[] = {paths->steps[group->function].name, group->label};
        crowds[i] = names_intern(&keys, (struct str){(const char *)key, sizeof key});
    }
    names_free(&keys);
    return crowds;
}

/* One thread is known by what it was started for, and a crowd by where it is, in whatever state. */
static void name_crowds(struct snapshot *snapshot, struct owner_paths *paths)
{
    name_id *crowds = find_crowds(snapshot, paths);
    int64_t *sizes = xcalloc(snapshot->thread_count, sizeof *sizes);
    for (size_t i = 0; i < snapshot->thread_count; i++)
        sizes[crowds[i]] += snapshot->threads[i].count;
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        struct thread_group *group = &snapshot->threads[i];
        if (sizes[crowds[i]] <= FEW_RECORDS)
            continue;
        group->root =
            group->label != NO_TEXT
                ? add_root_step(paths, (struct path_step){.name = group->label}, STEP_MANY_THREADS)
                : add_root_step(paths, paths->steps[group->function],
                                STEP_IN_FUNCTION | STEP_MANY_THREADS);
    }
    free(sizes);
    free(crowds);
}

/* The first of those that are bound to a thread of the system; or NULL. */
static const struct captured_thread *find_main(const struct capture *capture)
{
    const struct captured_thread *main = NULL;
    for (size_t i = 0; i < capture->thread_count; i++) {
        const struct captured_thread *thread = &capture->threads[i];
        if (thread->node != 0 && thread->is_bound && (!main || thread->id < main->id))
            main = thread;
    }
    return main;
}

static void add_root(struct roots *roots, struct root_label label, uint32_t node)
{
    if (!graph_add_root(&roots->capture->graph, roots_make(roots, label, node)))
        capture_fail(roots->capture, HEAP_NO_ROOM);
}

void threads_add_roots(struct roots *roots)
{
    struct capture *capture = roots->capture;
    struct sorter sorter = {roots, xcalloc(capture->heap->frames.count + 1, sizeof *sorter.facts),
                            2 * capture->graph.cell_count};
    struct root_label *labels = xcalloc(capture->thread_count, sizeof *labels);
    const struct captured_thread *main = find_main(capture);
    note_requests(&sorter);
    for (size_t i = 0; i < capture->thread_count; i++) {
        const struct captured_thread *thread = &capture->threads[i];
        if (graph_has_object(&capture->graph, thread->node))
            labels[i] = sort_thread(&sorter, thread, thread == main);
        if (thread == main && labels[i].group_after != 0)
            add_root(roots, labels[i], thread->node);
    }
    name_crowds(roots->snapshot, roots->namer->paths);
    for (size_t i = 0; i < capture->thread_count; i++) {
        if (labels[i].group_after == 0 || &capture->threads[i] == main)
            continue;
        const struct thread_group *group = &roots->snapshot->threads[labels[i].group_after - 1];
        if (roots->namer->paths->steps[group->root].flags & STEP_MANY_THREADS)
            labels[i].step = group->root;
        add_root(roots, labels[i], capture->threads[i].node);
    }
    free(labels);
    free(sorter.facts);
    names_free(&sorter.group_keys);
    number_map_free(&sorter.requests);
}

#include "model/calls.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "model/calls_merge.h"

static uint32_t stack_for(struct calls *calls, struct path path)
{
    const uint32_t stack = paths_intern(&calls->stacks, path);
    if (stack < calls->capacity)
        return stack;
    const size_t old_capacity = calls->capacity;
    RESERVE(calls->counts, calls->capacity, (size_t)stack + 1);
    for (size_t i = 0; i < calls->column_count; i++) {
        int64_t **costs = &calls->costs[i].by_stack;
        if (*costs) {
            *costs = xresize(*costs, calls->capacity, sizeof **costs);
            memset(*costs + old_capacity, 0, (calls->capacity - old_capacity) * sizeof **costs);
        }
    }
    return stack;
}

struct calls *calls_new(struct names *names)
{
    static uint64_t last_id;
    struct calls *calls = xcalloc(1, sizeof *calls);
    calls->id = ++last_id;
    calls->names = names;
    calls->merge_at = MAX_STACKS;
    calls->from = calls->end = -INT64_MAX;
    calls->to = calls->start = INT64_MAX;
    stack_for(calls, (struct path){NO_PATH, NO_NAME, NO_NAME});
    return calls;
}

void calls_free(struct calls *calls)
{
    if (!calls)
        return;
    for (size_t i = 0; i < calls->column_count; i++)
        free(calls->costs[i].by_stack);
    small_frames_free(&calls->small);
    threads_free(&calls->threads);
    paths_free(&calls->stacks);
    paths_free(&calls->detail_keys);
    free(calls->counts);
    free(calls->details);
    free(calls);
}

void calls_define_column(struct calls *calls, size_t column, enum column_kind kind)
{
    calls->column_count = MAX(calls->column_count, column + 1);
    calls->costs[column].kind = kind;
    if (kind == COLUMN_CLOCK) {
        calls->clock = column;
        calls->costs[column].places = CLOCK_PLACES;
    }
}

/* Frames that exist only in detail state no total, so those right under them are outermost. */
static bool is_outermost(const struct calls *calls, const struct thread *thread)
{
    size_t depth = thread->depth;
    while (depth > 1 && calls->stacks.items[thread->open[depth - 2].id].variant == ONLY_IN_DETAIL &&
           !calls->has_files)
        depth--;
    return depth == 1;
}

static void charge(struct calls *calls, struct stack_costs *costs, const struct thread *thread,
                   int64_t digits)
{
    if (!costs->by_stack)
        costs->by_stack = xcalloc(calls->capacity, sizeof *costs->by_stack);
    int64_t *cost = &costs->by_stack[calls_present_stack(thread)];
    const bool adds_to_sum = costs->kind != COLUMN_TOTAL_COST || is_outermost(calls, thread);
    int64_t sum;
    if (__builtin_add_overflow(costs->sum, adds_to_sum ? digits : 0, &sum)) {
        calls->overflowed = true;
        return;
    }
    costs->sum = sum;
    *cost = add_saturating(*cost, digits);
}

/* The time since the thread's last event was spent in its innermost frame. */
static struct thread *advance(struct calls *calls, uint32_t number, int64_t time)
{
    struct thread *thread = threads_get(&calls->threads, number);
    calls->revision++;
    if (!calls_have_clock(calls))
        return thread;
    time = CLAMP(time, calls->from, calls->to);
    if (thread->depth > 0 && time > thread->time) {
        const int64_t spent = add_saturating(time, -thread->time);
        charge(calls, &calls->costs[calls->clock], thread, spent);
        thread_innermost(thread)->cost = add_saturating(thread_innermost(thread)->cost, spent);
    }
    thread->time = thread->depth > 0 ? MAX(thread->time, time) : time;
    calls->start = MIN(calls->start, time);
    calls->end = MAX(calls->end, time);
    return thread;
}

/* The frame that has just been entered takes its share of its caller's time. */
static void take_share(struct calls *calls, const struct thread *thread,
                       const struct detail_frame *frame, int64_t time)
{
    struct open_frame *inner = thread_innermost(thread);
    int64_t *spent = calls->costs[calls->clock].by_stack;
    if (thread->depth > 1 && spent && calls_have_clock(calls)) {
        inner->cost = detail_frame_share(frame, inner[-1].cost);
        inner[-1].cost -= inner->cost;
        spent[inner[-1].id] -= inner->cost;
        spent[inner->id] = add_saturating(spent[inner->id], inner->cost);
    }
    /* It stands for several calls, or goes on with an earlier one. Leaving takes one back. */
    calls->counts[inner->id] -= time <= calls->to;
    calls->counts[inner->id] += time < calls->from;
    if (inner->cost > 0 || (time >= calls->from && time <= calls->to))
        calls->counts[inner->id] += (uint64_t)frame->calls;
}

void calls_begin_frame(struct calls *calls, const struct call_event *event)
{
    if (calls->stacks.count >= calls->merge_at)
        calls_merge_smallest(calls);
    struct thread *thread = advance(calls, event->thread, event->time);
    if (thread->id == 0)
        thread->id = stack_for(calls, (struct path){0, event->thread, THREAD_CLASS});
    const uint32_t stack = stack_for(calls, (struct path){calls_present_stack(thread), event->name,
                                                          event->class, event->variant});
    calls->counts[stack] += event->time <= calls->to;
    calls->has_detail = calls->has_detail || event->variant != 0;
    thread_push(thread, stack, event->time);
    if (event->kind == CALL_ENTER_DETAIL)
        take_share(calls, thread, event->detail, event->time);
}

void calls_leave(struct calls *calls, uint32_t number, int64_t time)
{
    const struct open_frame *frame = thread_pop(advance(calls, number, time));
    if (frame && time < calls->from && calls->counts[frame->id] > 0)
        calls->counts[frame->id]--;
}

static void rescale(struct calls *calls, struct stack_costs *costs, int places)
{
    for (size_t i = 0; costs->by_stack && i < calls->stacks.count; i++)
        rescale_digits(&costs->by_stack[i], costs->places, places);
    small_frames_rescale(&calls->small, (size_t)(costs - calls->costs), costs->places, places);
    rescale_digits(&costs->sum, costs->places, places);
    costs->places = places;
}

void calls_add_cost(struct calls *calls, uint32_t number, size_t column, struct decimal cost)
{
    struct stack_costs *costs = &calls->costs[column];
    const struct thread *thread = threads_get(&calls->threads, number);
    if (thread->depth == 0)
        return;
    if (cost.places > 0 || costs->places > 0) {
        int places = places_that_fit(cost, MAX(cost.places, costs->places));
        places = places_that_fit((struct decimal){costs->sum, costs->places}, places);
        if (places != costs->places)
            rescale(calls, costs, places);
        rescale_digits(&cost.digits, cost.places, places);
    }
    charge(calls, costs, thread, cost.digits);
    calls->revision++;
}

void calls_add_detail(struct calls *calls, uint32_t number, name_id name, struct detail detail)
{
    const struct thread *thread = threads_get(&calls->threads, number);
    if (thread->depth == 0 || calls->stacks.items[calls_present_stack(thread)].variant != 0)
        return;
    const struct path key = {calls_present_stack(thread), name, NO_NAME};
    const uint32_t index = calls->detail_keys.count < MAX_STACKS
                               ? paths_intern(&calls->detail_keys, key)
                               : paths_find(&calls->detail_keys, key);
    if (index == NO_PATH)
        return;
    RESERVE(calls->details, calls->detail_capacity, (size_t)index + 1);
    struct detail *sum = &calls->details[index];
    sum->nanoseconds = add_saturating(sum->nanoseconds, detail.nanoseconds);
    sum->calls = add_saturating(sum->calls, detail.calls);
}

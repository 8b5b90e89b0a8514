#include "model/activity.h"

#include <stdlib.h>

#include "model/calls.h"

enum { MOST_SLICES = 512, FIRST_SLICE_NANOSECONDS = 1000, MOST_CELLS = 1 << 17 };

struct activity {
    struct names *names;
    struct activity_options options;
    int64_t from;
    int64_t to;
    int64_t width;
    struct paths cells; /* the parent is a slice */
    int64_t *amounts;
    size_t capacity;
    struct threads threads; /* a frame's id is its name, and its cost leaves out its callees' */
};

struct activity *activity_new(struct names *names, struct activity_options options, int64_t from,
                              int64_t to)
{
    struct activity *activity = xcalloc(1, sizeof *activity);
    *activity = (struct activity){
        .names = names,
        .options = options,
        .from = MAX(from, 0),
        .to = MIN(to, INT64_MAX / 2),
        .width = FIRST_SLICE_NANOSECONDS,
    };
    return activity;
}

void activity_free(struct activity *activity)
{
    if (!activity)
        return;
    paths_free(&activity->cells);
    free(activity->amounts);
    threads_free(&activity->threads);
    free(activity);
}

/* Slices are numbered from the one that holds `from`. */
static uint32_t slice_at(const struct activity *activity, int64_t time)
{
    return (uint32_t)(time / activity->width - activity->from / activity->width);
}

static int64_t slice_start(const struct activity *activity, uint32_t slice)
{
    return (activity->from / activity->width + slice) * activity->width;
}

static void add_to_cell(struct activity *activity, uint32_t slice, name_id name, int64_t amount)
{
    struct path key = {slice, name, NO_NAME};
    if (activity->cells.count >= MOST_CELLS && paths_find(&activity->cells, key) == NO_PATH)
        key.name = names_intern(activity->names, STR("(more frames)"));
    const uint32_t cell = paths_intern(&activity->cells, key);
    RESERVE(activity->amounts, activity->capacity, (size_t)cell + 1);
    activity->amounts[cell] = add_saturating(activity->amounts[cell], amount);
}

static void widen(struct activity *activity)
{
    struct activity old = *activity;
    activity->cells = (struct paths){0};
    activity->amounts = NULL;
    activity->capacity = 0;
    activity->width *= 2;
    for (size_t i = 0; i < old.cells.count; i++) {
        const struct path cell = old.cells.items[i];
        const int64_t time = MAX(slice_start(&old, cell.parent), old.from);
        add_to_cell(activity, slice_at(activity, time), cell.name, old.amounts[i]);
    }
    paths_free(&old.cells);
    free(old.amounts);
}

/* Shares an amount evenly over a stretch of time, and keeps what falls into the range. */
static void spread(struct activity *activity, name_id name, int64_t start, int64_t end,
                   int64_t amount)
{
    end = MAX(end, add_saturating(start, 1));
    const double density = (double)amount / ((double)end - (double)start);
    start = MAX(start, activity->from);
    end = MIN(end, activity->to);
    if (start >= end || amount <= 0 || name == activity->options.left_out)
        return;
    while ((end - activity->from) / activity->width >= MOST_SLICES)
        widen(activity);
    while (start < end) {
        const uint32_t slice = slice_at(activity, start);
        const int64_t next = MIN(slice_start(activity, slice + 1), end);
        add_to_cell(activity, slice, name, round_saturating(density * (double)(next - start)));
        start = next;
    }
}

/* A detail frame has no times of its own, so it takes the same share of each of its caller's
 * slices. */
static void take_over(struct activity *activity, struct thread *thread,
                      const struct call_event *event)
{
    const bool has_caller = thread->depth > 0;
    thread_push(thread, event->name, has_caller ? thread_innermost(thread)->start : event->time);
    struct open_frame *inner = thread_innermost(thread);
    if (!has_caller || !activity->options.is_clock)
        return;
    struct open_frame *caller = inner - 1;
    inner->cost = detail_frame_share(event->detail, caller->cost);
    caller->cost -= inner->cost;
    if (inner->cost == 0)
        return;

    const uint32_t first = slice_at(activity, MAX(caller->start, activity->from));
    const uint32_t last = MIN(slice_at(activity, MIN(event->time, activity->to)), MOST_SLICES + 1U);
    double there = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t slice = first; slice <= last; slice++) {
            const uint32_t cell =
                paths_find(&activity->cells, (struct path){slice, caller->id, NO_NAME});
            const int64_t amount = cell == NO_PATH ? 0 : activity->amounts[cell];
            if (pass == 0) {
                there += (double)amount;
            } else if (amount > 0) {
                const int64_t moved =
                    MIN(round_saturating((double)amount * (double)inner->cost / there), amount);
                activity->amounts[cell] -= moved;
                add_to_cell(activity, slice, inner->id, moved);
            }
        }
    }
}

void activity_take(struct activity *activity, const struct call_event *event)
{
    struct thread *thread = threads_get(&activity->threads, event->thread);
    struct open_frame *frame = thread_innermost(thread);
    if (event->kind == CALL_COST) {
        if (frame && event->column == activity->options.column) {
            frame->cost = add_saturating(frame->cost, event->cost);
            if (thread->depth > 1)
                frame[-1].cost = add_saturating(frame[-1].cost, -event->cost);
        }
        return;
    }

    if (frame && activity->options.is_clock) {
        spread(activity, frame->id, thread->time, event->time,
               add_saturating(event->time, -thread->time));
        const int64_t in_range =
            add_saturating(MIN(event->time, activity->to), -MAX(thread->time, activity->from));
        frame->cost = add_saturating(frame->cost, MAX(in_range, 0));
    }
    thread->time = event->time;
    if (event->kind == CALL_ENTER_DETAIL) {
        take_over(activity, thread, event);
    } else if (event->kind == CALL_ENTER) {
        const name_id name =
            activity->options.by_class && event->class != NO_NAME ? event->class : event->name;
        thread_push(thread, name, event->time);
    } else if (frame) {
        if (!activity->options.is_clock)
            spread(activity, frame->id, frame->start, event->time, frame->cost);
        thread_pop(thread);
    }
}

struct series *activity_series(const struct activity *activity)
{
    /* Threads the cells of each slice into a list. */
    uint32_t first_after[MOST_SLICES + 2] = {0};
    uint32_t *next_after = xcalloc(activity->cells.count, sizeof *next_after);
    uint32_t slice_count = 0;
    for (size_t i = activity->cells.count; i-- > 0;) {
        const uint32_t slice = activity->cells.items[i].parent;
        next_after[i] = first_after[slice];
        first_after[slice] = (uint32_t)i + 1;
        slice_count = MAX(slice_count, slice + 1);
    }

    struct series *series =
        series_new(activity->names, NULL, true, (double)activity->width / NANOSECONDS_PER_SECOND);
    struct sample_builder builder = {0};
    for (uint32_t slice = 0; slice < slice_count; slice++) {
        sample_builder_clear(&builder);
        for (uint32_t after = first_after[slice]; after; after = next_after[after - 1])
            sample_builder_add(&builder, activity->cells.items[after - 1].name,
                               activity->amounts[after - 1]);
        struct sample sample =
            sample_built(&builder, (double)slice_start(activity, slice) / NANOSECONDS_PER_SECOND);
        sample.places = activity->options.is_clock ? CLOCK_PLACES : 0;
        series_add(series, &sample);
    }
    sample_builder_free(&builder);
    free(next_after);
    return series;
}

#include "model/call_lens.h"

#include <stdlib.h>

enum { EVENTS_PER_LOOK = 150000 };

bool run_has_call_times(const struct run *run)
{
    return run->calls && calls_have_clock(run->calls) && call_log_is_whole(&run->call_log);
}

void call_lens_free(struct call_lens *lens)
{
    spill_reader_free(&lens->cursor.reader);
    calls_free(lens->calls);
    activity_free(lens->activity);
    series_free(lens->series);
    free(lens->costs);
    *lens = (struct call_lens){0};
}

static int64_t nanoseconds(double seconds)
{
    return round_saturating(seconds * NANOSECONDS_PER_SECOND);
}

/* True if the lens had to start afresh. */
static bool aim(struct call_lens *lens, const struct run *run, size_t column,
                struct lens_query query)
{
    const struct lens_query old = lens->query;
    const bool goes_on = lens->source_id == run->calls->id && lens->column == column &&
                         old.group == query.group && old.range.from == query.range.from &&
                         old.range.to == query.range.to;
    if (!goes_on) {
        call_lens_free(lens);
        lens->source_id = run->calls->id;
        lens->column = column;
        lens->cursor = call_log_start(&run->call_log);
    }
    lens->query = query;
    return !goes_on;
}

/* A cost is taken to accrue evenly over its frame. */
static void take_costs(struct call_lens *lens, const struct call_event *leave)
{
    struct calls *calls = lens->calls;
    const struct call_thread *thread = &calls->threads[leave->thread];
    const double start = (double)thread->open[thread->depth - 1].start;
    const double length = (double)leave->time - start;
    const double overlap =
        MIN((double)leave->time, (double)calls->to) - MAX(start, (double)calls->from);
    const double share = overlap < 0 ? 0 : length > 0 ? overlap / length : 1;
    for (size_t i = 0; i < lens->cost_count; i++) {
        const struct decimal cost = {round_saturating((double)lens->costs[i].cost * share), 0};
        calls_add_cost(calls, leave->thread, lens->costs[i].column, cost);
    }
    lens->cost_count = 0;
}

static void take_call(struct call_lens *lens, const struct call_event *event)
{
    if (event->kind == CALL_ENTER) {
        calls_enter(lens->calls, event->thread, event->name, event->class, event->time);
    } else if (event->kind == CALL_COST) {
        RESERVE(lens->costs, lens->cost_capacity, lens->cost_count + 1);
        lens->costs[lens->cost_count++] = *event;
    } else {
        take_costs(lens, event);
        calls_leave(lens->calls, event->thread, event->time);
    }
}

/* True if there were new events. */
static bool replay(struct call_lens *lens)
{
    size_t count = 0;
    struct call_event event;
    while ((lens->query.waits || count < EVENTS_PER_LOOK) && call_log_next(&lens->cursor, &event)) {
        if (lens->activity)
            activity_take(lens->activity, &event);
        else
            take_call(lens, &event);
        count++;
    }
    lens->is_working = !spill_reader_done(&lens->cursor.reader);
    return count > 0;
}

const struct calls *call_lens_calls(struct call_lens *lens, struct run *run,
                                    struct lens_query query)
{
    const int64_t from = nanoseconds(query.range.from);
    const int64_t to = nanoseconds(query.range.to);
    if (!run_has_call_times(run) || (from <= run->calls->start && to >= run->calls->end)) {
        call_lens_free(lens);
        return run->calls;
    }
    query.group = GROUP_NONE;
    if (aim(lens, run, 0, query)) {
        lens->calls = calls_new(&run->names);
        lens->calls->from = from;
        lens->calls->to = to;
        for (size_t i = 0; i < run->calls->column_count; i++)
            calls_define_column(lens->calls, i, run->calls->costs[i].kind);
    }
    replay(lens);
    return lens->calls;
}

const struct series *call_lens_activity(struct call_lens *lens, struct run *run, size_t column,
                                        struct lens_query query)
{
    if (aim(lens, run, column, query))
        lens->activity = activity_new(&run->names, column, query.group != GROUP_NONE,
                                      nanoseconds(query.range.from), nanoseconds(query.range.to));
    if (replay(lens) || !lens->series) {
        series_free(lens->series);
        lens->series = activity_series(lens->activity);
    }
    return lens->series;
}

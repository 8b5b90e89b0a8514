/* Range queries on a timed call profile, which replay its log. */
#include <stdlib.h>

#include "model/activity.h"
#include "model/range_query.h"

/* One replay of the log, into either `calls` or `activity`. */
struct call_pass {
    struct call_cursor cursor;

    struct calls *calls;
    struct call_event *costs; /* wait for their frame's end, which tells how much is in range */
    size_t cost_count;
    size_t cost_capacity;

    struct activity *activity;
    struct series *series; /* made from the activity when it is asked for */
    bool is_series_stale;
};

/* A cost is taken to accrue evenly over its frame. */
static void take_costs(struct call_pass *pass, const struct call_event *leave)
{
    struct calls *calls = pass->calls;
    const struct open_frame *frame = thread_innermost(threads_get(&calls->threads, leave->thread));
    const double start = (double)(frame ? frame->start : leave->time);
    const double length = (double)leave->time - start;
    const double overlap =
        MIN((double)leave->time, (double)calls->to) - MAX(start, (double)calls->from);
    const double share = overlap < 0 ? 0 : length > 0 ? overlap / length : 1;
    for (size_t i = 0; i < pass->cost_count; i++) {
        const struct decimal cost = {round_saturating((double)pass->costs[i].cost * share), 0};
        calls_add_cost(calls, leave->thread, pass->costs[i].column, cost);
    }
    pass->cost_count = 0;
}

static void take_event(struct call_pass *pass, const struct call_event *event)
{
    if (pass->activity) {
        activity_take(pass->activity, event);
        pass->is_series_stale = true;
    } else if (event->kind == CALL_ENTER || event->kind == CALL_ENTER_DETAIL) {
        calls_begin_frame(pass->calls, event);
    } else if (event->kind == CALL_COST) {
        RESERVE(pass->costs, pass->cost_capacity, pass->cost_count + 1);
        pass->costs[pass->cost_count++] = *event;
    } else {
        take_costs(pass, event);
        calls_leave(pass->calls, event->thread, event->time);
    }
}

static bool replay(void *work)
{
    struct call_pass *pass = work;
    for (struct call_event event; worker_continues(1); take_event(pass, &event)) {
        if (!call_log_next(&pass->cursor, &event))
            return true;
    }
    return false;
}

static void free_pass(void *work)
{
    struct call_pass *pass = work;
    spill_reader_free(&pass->cursor.reader);
    calls_free(pass->calls);
    activity_free(pass->activity);
    series_free(pass->series);
    free(pass->costs);
    free(pass);
}

static const struct job_ops pass_ops = {replay, free_pass};

/* Returns the new pass, or NULL if the present one still serves. */
static struct call_pass *start_if_due(struct range_query *query, const struct run *run,
                                      struct job_key key, struct scope scope)
{
    if (!job_is_due(&query->job, key, scope.waits))
        return NULL;
    struct call_pass *pass = xcalloc(1, sizeof *pass);
    pass->cursor = call_log_start(&run->call_log, scope.group == GROUP_DETAIL);
    job_start(&query->job, &pass_ops, key, pass);
    return pass;
}

/* Before any pass is finished, the one under way is shown as it grows. */
static struct call_pass *ask(struct range_query *query, struct job_key key, struct scope scope)
{
    struct call_pass *finished = range_query_ask(query, key, scope);
    return finished ? finished : query->job.task->work;
}

static int64_t nanoseconds(double seconds)
{
    return round_saturating(seconds * NANOSECONDS_PER_SECOND);
}

const struct calls *range_calls(struct range_query *query, struct run *run, struct scope scope)
{
    const int64_t from = nanoseconds(scope.range.from);
    const int64_t to = nanoseconds(scope.range.to);
    if (!run_has_call_times(run) || (from <= run->calls->start && to >= run->calls->end)) {
        range_query_free(query);
        return run->calls;
    }
    scope.group = GROUP_DETAIL;
    const struct job_key key =
        range_query_key(JOB_HASH(run->calls->id, run->calls->column_count), scope);
    struct call_pass *pass = start_if_due(query, run, key, scope);
    if (pass) {
        pass->calls = calls_new(&run->names);
        pass->calls->from = from;
        pass->calls->to = to;
        for (size_t i = 0; i < run->calls->column_count; i++)
            calls_define_column(pass->calls, i, run->calls->costs[i].kind);
    }
    return ask(query, key, scope)->calls;
}

const struct series *range_activity(struct range_query *query, struct run *run, size_t column,
                                    name_id left_out, struct scope scope)
{
    const struct job_key key = range_query_key(JOB_HASH(run->calls->id, column, left_out), scope);
    const struct activity_options options = {column, column == run->calls->clock,
                                             group_merges_frames(scope.group), left_out};
    struct call_pass *pass = start_if_due(query, run, key, scope);
    if (pass)
        pass->activity = activity_new(&run->names, options, nanoseconds(scope.range.from),
                                      nanoseconds(scope.range.to));
    pass = ask(query, key, scope);
    if (!pass->series || pass->is_series_stale) {
        series_free(pass->series);
        pass->series = activity_series(pass->activity);
        pass->is_series_stale = false;
    }
    return pass->series;
}

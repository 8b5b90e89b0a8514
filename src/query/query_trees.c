/* A query's trees: of its calls, or of one heap sample's stacks. */
#include <stdlib.h>

#include "model/tree_arrange.h"
#include "model/tree_source.h"
#include "query/cache.h"

double query_sample_time(struct query *query)
{
    const struct series *series = query_main_series(query);
    if (!query->view->has_cursor || series->history.count == 0)
        return query_spec(query)->is_of_snapshots ? series->end : series->peak_time;
    return series->history.slices[history_nearest(&series->history, query->view->cursor)].time;
}

static const struct calls *calls_in_range(struct query *query)
{
    struct cached_range *cached = &query->cache->calls;
    if (cached->used_at != query->cache->updates)
        cached->result = range_calls(&cached->query, query->run, query->scope);
    cached->used_at = query->cache->updates;
    query->is_working = query->is_working || cached->query.is_working;
    return cached->result;
}

uint64_t query_tree_version(struct query *query)
{
    if (query_is_tree(query))
        return JOB_HASH(calls_in_range(query)->id, calls_in_range(query)->revision);
    const struct series *series = query->run->columns[query->columns[0]]->series;
    return JOB_HASH(series->id, series->steps > 0, job_bits(query_sample_time(query)),
                    query->run->whole_stacks.after ? query->run->facts_revision : 0);
}

static struct job_key tree_key(struct query *query, uint64_t variant)
{
    return (struct job_key){
        JOB_HASH(query->columns[0], query->scope.group, query->scope.counts_idle, variant),
        query_tree_version(query)};
}

static struct tree *make_tree(struct query *query, size_t column, bool keeps_threads)
{
    if (!query_is_tree(query))
        return tree_from_sample(query->run, column, query_sample_time(query));
    const bool joins_threads = query->scope.group == GROUP_DETAIL && query->run->spec.joins_threads;
    return tree_from_calls(query->run, calls_in_range(query), column, query->scope,
                           keeps_threads && !joins_threads);
}

struct tree *query_new_tree(struct query *query, size_t column)
{
    return make_tree(query, column, false);
}

/* ---- The flame graph's tree: with threads, inverted if asked, and in the view's order ---- */

struct flame_work {
    struct arrangement arrangement;
    uint64_t search; /* the last one whose cost was asked for */
    int64_t matched_cost;
    uint32_t zoomed; /* the last node whose frames were asked for */
    struct frames under_zoomed;
};

static void *begin_flame(struct query *query, const void *wanted)
{
    struct flame_work *work = xcalloc(1, sizeof *work);
    work->arrangement = *(const struct arrangement *)wanted;
    work->arrangement.tree = make_tree(query, query->columns[0], true);
    return work;
}

static bool arrange_flame(void *work)
{
    return tree_arrange(&((struct flame_work *)work)->arrangement);
}

static void free_flame(void *work)
{
    tree_free(((struct flame_work *)work)->arrangement.tree);
    frames_free(&((struct flame_work *)work)->under_zoomed);
    free(work);
}

static struct flame_work *get_flame(struct query *query, bool inverts, bool collapses)
{
    static const struct recipe recipe = {{arrange_flame, free_flame}, begin_flame, true};
    const enum band_order order = query->view->order;
    const struct arrangement wanted = {
        .collapses = collapses,
        .inverts = inverts,
        .order = order == SORT_SIZE   ? TREE_BY_SIZE
                 : order == SORT_NAME ? TREE_BY_NAME
                                      : TREE_BY_ARRIVAL,
    };
    return cache_get(query, &query->cache->flames, &recipe,
                     tree_key(query, JOB_HASH(wanted.order, inverts, collapses)), &wanted);
}

const struct tree *query_flame(struct query *query)
{
    const struct flame_work *work =
        get_flame(query, query->view->is_inverted, query->view->collapses_recursion);
    return work ? work->arrangement.tree : NULL;
}

static void *begin_earlier_flame(struct query *query, const void *wanted)
{
    const int64_t *before = query_bytes_before(query);
    const struct snapshot *now = query_snapshot(query);
    struct snapshot then = {.holdings = xcalloc(now->holding_count, sizeof *then.holdings),
                            .holding_count = now->holding_count};
    for (size_t i = 0; i < now->holding_count; i++) {
        then.holdings[i] = now->holdings[i];
        then.holdings[i].own.bytes = before[i];
    }
    struct flame_work *work = xcalloc(1, sizeof *work);
    work->arrangement = *(const struct arrangement *)wanted;
    work->arrangement.tree = tree_from_snapshot(query->run, &then);
    snapshot_free(&then);
    return work;
}

const struct tree *query_earlier_flame(struct query *query)
{
    static const struct recipe recipe = {{arrange_flame, free_flame}, begin_earlier_flame};
    if (!query_compares_snapshots(query) || !query_bytes_before(query))
        return NULL;
    const struct arrangement wanted = {.collapses = query->view->collapses_recursion,
                                       .inverts = query->view->is_inverted};
    const struct job_key key = {JOB_HASH(wanted.inverts, wanted.collapses),
                                query_snapshots_version(query)};
    const struct flame_work *work =
        cache_get(query, &query->cache->earlier_flames, &recipe, key, &wanted);
    return work ? work->arrangement.tree : NULL;
}

const struct frames *query_frames_under(struct query *query, const struct tree *tree, uint32_t top)
{
    struct flame_work *work =
        get_flame(query, query->view->is_inverted, query->view->collapses_recursion);
    if (!work || work->arrangement.tree != tree)
        return NULL;
    if (top != work->zoomed) {
        frames_free(&work->under_zoomed);
        work->under_zoomed = frames_under(tree, top);
        work->zoomed = top;
    }
    return &work->under_zoomed;
}

/* Inverting repeats frames and collapsing moves them, so the cost is that in the plain tree. */
bool query_matched_cost(struct query *query, double *cost, double *whole)
{
    const struct matches *matches = query_matches(query);
    struct flame_work *work = matches ? get_flame(query, false, false) : NULL;
    const struct tree *tree = work ? work->arrangement.tree : NULL;
    if (!tree || tree->is_inverted)
        return false;
    const uint64_t search = hash_bytes((struct str){(const char *)matches->marks, matches->count});
    if (search != work->search)
        work->matched_cost = frames_covered(tree, matches->marks, matches->count);
    work->search = search;
    *cost = tree_value(tree, work->matched_cost);
    *whole = tree_value(tree, tree->nodes[TREE_ROOT].total);
    return true;
}

/* ---- The table of frames ---- */

struct table_work {
    struct frame_table table;
    struct tree *tree;
};

static void *begin_table(struct query *query, const void *order)
{
    struct table_work *work = xcalloc(1, sizeof *work);
    work->table.tree = work->tree = make_tree(query, query->columns[0], false);
    work->table.order = *(const enum frame_order *)order;
    return work;
}

static bool fill_table(void *context)
{
    struct table_work *work = context;
    if (!worker_continues(work->tree->count))
        return false;
    if (!work->table.frames.items) {
        work->table.frames = frames_of(work->tree);
        if (work->table.frames.items && work->table.order == FRAMES_BY_SELF)
            work->table.compile_costs =
                compile_costs_of(work->tree, &work->table.frames, MOST_COSTLIEST);
    }
    return frames_sort_in_task(&work->table.frames, work->table.order);
}

static void free_table(void *context)
{
    struct table_work *work = context;
    compile_costs_free(&work->table.compile_costs);
    frames_free(&work->table.frames);
    tree_free(work->tree);
    free(work);
}

const struct frame_table *query_frames(struct query *query, enum frame_order order)
{
    static const struct recipe recipe = {{fill_table, free_table}, begin_table, true};
    const struct table_work *work =
        cache_get(query, &query->cache->frame_tables, &recipe, tree_key(query, order), &order);
    return work ? &work->table : NULL;
}

static void *add_up_other_columns(struct query *query, const void *unused)
{
    struct frame_costs *all = xcalloc(query->column_count, sizeof *all);
    struct frame_costs *costs = all;
    (void)unused;
    for (size_t i = 1; i < query->column_count; i++) {
        const struct column *column = query->run->columns[query->columns[i]];
        if (!column_is_tree(column))
            continue;
        struct tree *tree = make_tree(query, query->columns[i], false);
        struct frames frames = frames_of(tree);
        const size_t names = tree->names->count;
        *costs = (struct frame_costs){&column->spec, tree->places, xcalloc(names, sizeof(int64_t)),
                                      xcalloc(names, sizeof(int64_t)), names};
        for (size_t at = 0; at < frames.count; at++) {
            const struct frame *frame = &frames.items[at];
            costs->selves[frame->name] = frame->self;
            costs->totals[frame->name] = frame->total;
        }
        costs++;
        frames_free(&frames);
        tree_free(tree);
    }
    return all;
}

static void free_costs(void *all)
{
    for (struct frame_costs *costs = all; costs->spec; costs++) {
        free(costs->selves);
        free(costs->totals);
    }
    free(all);
}

const struct frame_costs *query_frame_costs(struct query *query)
{
    static const struct recipe recipe = {{.free = free_costs}, add_up_other_columns};
    const struct str columns = {(const char *)query->columns,
                                query->column_count * sizeof *query->columns};
    return cache_get(query, &query->cache->frame_costs, &recipe,
                     tree_key(query, hash_bytes(columns)), NULL);
}

/* ---- The figures for the title, which need no tree ---- */

static void *measure_calls(struct query *query, const void *in_range)
{
    const struct calls *calls = in_range;
    const size_t column = query->columns[0];
    int64_t *selves = xcalloc(calls->stacks.count, sizeof *selves);
    int64_t *totals = xcalloc(calls->stacks.count, sizeof *totals);
    calls_sum_up(calls, column, selves, totals);
    struct tree_size *size = xcalloc(1, sizeof *size);
    size->hidden =
        (struct decimal){calls_leave_out(calls, query_hidden_frame(query), selves, totals),
                         calls->costs[column].places};
    size->total = (struct decimal){totals[0], calls->costs[column].places};
    for (size_t i = 1; i < calls->stacks.count; i++)
        size->stacks += calls->stacks.items[i].class != THREAD_CLASS &&
                        (calls->counts[i] > 0 || totals[i] != 0);
    if (calls->has_detail && query->scope.group != GROUP_DETAIL) {
        struct tree *tree = make_tree(query, column, false);
        size->stacks = tree->count - 1;
        tree_free(tree);
    }
    free(selves);
    free(totals);
    return size;
}

struct tree_size query_tree_size(struct query *query)
{
    static const struct recipe recipe = {{.free = free}, measure_calls};
    return *(const struct tree_size *)cache_get(query, &query->cache->tree_sizes, &recipe,
                                                tree_key(query, 0), calls_in_range(query));
}

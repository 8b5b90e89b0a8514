/* A query's run against the baseline. */
#include <stdlib.h>

#include "compare/align.h"
#include "query/cache.h"

struct compared {
    struct comparison comparison;
    const struct summary *before; /* the baseline's; valid while the job's version stands */
    struct summary after;
    struct summary aligned; /* stands in for it where commands have moved */
};

/* A replay and a moving window hide nothing of the baseline's future. */
static struct scope baseline_scope(const struct query *query)
{
    struct scope scope = query->scope;
    scope.range.to = query->view->range.to;
    scope.hides_future = false;
    if (query->view->window > 0)
        scope.range.to = MIN(scope.range.to, query->extent.to);
    return scope;
}

static void *compare_with(struct query *query, const void *before)
{
    struct compared *compared = xcalloc(1, sizeof *compared);
    struct tree *tree = query_is_tree(query) ? query_new_tree(query, query->columns[0]) : NULL;
    compared->after = tree ? summary_of_tree(query_spec(query), tree)
                           : summary_of_series(query_spec(query), query_main_series(query));
    compared->before = align_commands(before, &compared->after, &compared->aligned);
    compared->comparison = compare(compared->before, &compared->after);
    tree_free(tree);
    return compared;
}

static void free_compared(void *work)
{
    struct compared *compared = work;
    comparison_free(&compared->comparison);
    summary_free(&compared->after);
    summary_free(&compared->aligned);
    free(compared);
}

static const struct compared *find_compared(struct query *query, struct buffer *error)
{
    static const struct recipe recipe = {{.free = free_compared}, compare_with};
    struct query_cache *cache = query->cache;
    struct baseline *baseline = query->subject.baseline;
    if (!baseline_is_set(baseline) || query->column_count == 0)
        return NULL;
    /* Asking again could replace the summary that this update's comparison borrows from. */
    if (cache->baseline_summary.used_at != cache->updates || !cache->baseline_summary.result)
        cache->baseline_summary.result =
            baseline_summary(baseline, query_spec(query), baseline_scope(query), error);
    cache->baseline_summary.used_at = cache->updates;
    query->is_working = query->is_working || baseline->query.is_working;
    const struct summary *before = cache->baseline_summary.result;
    if (!before || !baseline_names_agree(baseline, query->run, query->scope.group, error))
        return NULL;

    const struct series *series = query_is_tree(query) ? NULL : query_main_series(query);
    const uint64_t after = series ? JOB_HASH(series->id, series->steps) : query_tree_version(query);
    const struct job_key key = {JOB_HASH(query->columns[0], query->scope.group),
                                JOB_HASH(before->id, after)};
    return cache_get(query, &cache->comparisons, &recipe, key, before);
}

const struct comparison *query_comparison(struct query *query, struct buffer *error)
{
    struct buffer unheeded = {0};
    const struct compared *compared = find_compared(query, error ? error : &unheeded);
    buffer_free(&unheeded);
    return compared ? &compared->comparison : NULL;
}

double query_frame_change(struct query *query, struct str name)
{
    const struct compared *compared = find_compared(query, NULL);
    const struct change change = compare_name(compared->before, &compared->after, name);
    const double before = decimal_value(change.before.whole);
    const double after = decimal_value(change.after.whole);
    return change_is_real(&change) ? (after - before) / MAX(before, after) : 0;
}

const struct series *query_baseline_series(struct query *query)
{
    struct baseline *baseline = query->subject.baseline;
    if (!baseline_is_set(baseline) || query_is_tree(query) || baseline->run == query->run)
        return NULL;
    const size_t column = baseline_column(baseline, query_spec(query));
    if (column == NO_COLUMN)
        return NULL;
    struct cached_range *cached = &query->cache->baseline_series;
    if (cached->used_at != query->cache->updates)
        cached->result = range_series(&cached->query, baseline->run, column, baseline_scope(query));
    cached->used_at = query->cache->updates;
    query->is_working = query->is_working || cached->query.is_working;
    return cached->result;
}

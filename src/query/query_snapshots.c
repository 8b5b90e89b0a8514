/* The snapshots that a query looks at. */
#include <stdlib.h>

#include "query/cache.h"

struct wanted {
    const struct snapshot_log *log;
    size_t index;
};

static void *read_snapshot(struct query *query, const void *given)
{
    const struct wanted *wanted = given;
    struct snapshot *snapshot = xcalloc(1, sizeof *snapshot);
    (void)query;
    *snapshot = snapshot_log_read(wanted->log, wanted->index);
    return snapshot;
}

static void free_snapshot(void *snapshot)
{
    snapshot_free(snapshot);
    free(snapshot);
}

static const struct snapshot *get(struct query *query, struct job_set *set, const struct run *run,
                                  size_t index)
{
    static const struct recipe recipe = {{.free = free_snapshot}, read_snapshot};
    const struct wanted wanted = {&run->snapshots, index};
    if (index == NO_SNAPSHOT)
        return NULL;
    const struct job_key key = {JOB_HASH(run->id, index, job_bits(wanted.log->marks[index].time))};
    return cache_get(query, set, &recipe, key, &wanted);
}

static size_t last_in(const struct run *run, struct time_range range)
{
    const size_t index = snapshot_log_until(&run->snapshots, range.to);
    return index != NO_SNAPSHOT && run->snapshots.marks[index].time >= range.from ? index
                                                                                  : NO_SNAPSHOT;
}

const struct snapshot *query_snapshot(struct query *query)
{
    const struct snapshot_log *log = &query->run->snapshots;
    const size_t last = last_in(query->run, query->scope.range);
    size_t index = last;
    if (last != NO_SNAPSHOT && query->view->has_cursor) {
        const double cursor = MAX(query->view->cursor, query->scope.range.from);
        index = MIN(snapshot_log_from(log, cursor), last);
        if (index > 0 && log->marks[index - 1].time >= query->scope.range.from &&
            cursor - log->marks[index - 1].time < log->marks[index].time - cursor)
            index--;
    }
    return get(query, &query->cache->snapshots, query->run, index);
}

static const struct run *baseline_with_snapshots(const struct query *query)
{
    const struct baseline *baseline = query->subject.baseline;
    return baseline_is_set(baseline) && baseline->run && baseline->run != query->run &&
                   baseline->run->snapshots.count > 0
               ? baseline->run
               : NULL;
}

const struct snapshot *query_earlier_snapshot(struct query *query, const struct owner_paths **paths)
{
    const struct run *baseline = baseline_with_snapshots(query);
    const struct run *run = baseline ? baseline : query->run;
    *paths = &run->snapshots.paths;
    if (!query_snapshot(query))
        return NULL;
    return get(query, &query->cache->earlier_snapshots, run,
               baseline ? last_in(baseline, query->view->range)
                        : snapshot_log_from(&run->snapshots, query->scope.range.from));
}

struct path_changes query_path_changes(struct query *query)
{
    const struct owner_paths *paths;
    const struct snapshot *before =
        baseline_with_snapshots(query) ? query_earlier_snapshot(query, &paths) : NULL;
    return before ? path_changes_between(before, paths, query_snapshot(query), query_paths(query))
                  : (struct path_changes){0};
}

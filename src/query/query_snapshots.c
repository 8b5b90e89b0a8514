/* The snapshots that a query looks at. */
#include <math.h>
#include <stdlib.h>

#include "graph/path_keys.h"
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

bool query_shows_owners(const struct query *query)
{
    return query_has_snapshots(query) && query_spec(query)->is_of_snapshots &&
           !grouping_merges_bands(&(struct grouping){.by = query->scope.group});
}

bool query_compares_snapshots(const struct query *query)
{
    return query_has_snapshots(query) && query_spec(query)->is_of_snapshots &&
           baseline_with_snapshots(query);
}

uint64_t query_snapshots_version(struct query *query)
{
    const struct run *baseline = baseline_with_snapshots(query);
    const struct owner_paths *paths;
    const struct snapshot *both[] = {query_snapshot(query), query_earlier_snapshot(query, &paths)};
    return JOB_HASH(query->run->id, both[0] ? job_bits(both[0]->time) : 1,
                    baseline ? baseline->id + 1 : 0, both[1] ? job_bits(both[1]->time) : 1);
}

struct key_total {
    double before;
    double after;
    uint32_t holding; /* the first that has the key now, or 0 */
};

/* Several holdings can have one key, and then share its earlier bytes as they share its present. */
static void *match_snapshots(struct query *query, const void *unused)
{
    const struct owner_paths *earlier_paths;
    const struct snapshot *earlier = query_earlier_snapshot(query, &earlier_paths);
    const struct snapshot *now = query_snapshot(query);
    struct names keys = {0};
    name_id *old_keys = path_keys_of(earlier, earlier_paths, &keys);
    name_id *new_keys = path_keys_of(now, query_paths(query), &keys);
    struct key_total *totals = xcalloc(keys.count, sizeof *totals);
    int64_t *before = xcalloc(now->holding_count, sizeof *before);
    (void)unused;
    for (size_t i = now->holding_count; i-- > 1;) {
        totals[new_keys[i]].after += (double)now->holdings[i].own.bytes;
        totals[new_keys[i]].holding = (uint32_t)i;
    }
    for (uint32_t i = 1; i < earlier->holding_count; i++) {
        const int64_t bytes = earlier->holdings[i].own.bytes;
        uint32_t kept = i;
        while (kept != 0 && totals[old_keys[kept]].holding == 0)
            kept = earlier->holdings[kept].parent;
        struct key_total *total = &totals[old_keys[kept]];
        if (total->after > 0)
            total->before += (double)bytes;
        else
            before[total->holding] = add_saturating(before[total->holding], bytes);
    }
    for (size_t i = 1; i < now->holding_count; i++) {
        const struct key_total *total = &totals[new_keys[i]];
        if (total->after > 0)
            before[i] = llround(
                MIN(total->before * ((double)now->holdings[i].own.bytes / total->after), 0x1p62));
    }
    free(totals);
    free(old_keys);
    free(new_keys);
    names_free(&keys);
    return before;
}

const int64_t *query_bytes_before(struct query *query)
{
    static const struct recipe recipe = {{.free = free}, match_snapshots};
    const struct owner_paths *paths;
    const struct snapshot *earlier = query_earlier_snapshot(query, &paths);
    if (!earlier || (paths == query_paths(query) && earlier->time == query_snapshot(query)->time))
        return NULL;
    return cache_get(query, &query->cache->bytes_before, &recipe,
                     (struct job_key){query_snapshots_version(query)}, NULL);
}

struct path_changes query_path_changes(struct query *query)
{
    const struct owner_paths *paths;
    const struct snapshot *before =
        baseline_with_snapshots(query) ? query_earlier_snapshot(query, &paths) : NULL;
    return before ? path_changes_between(before, paths, query_snapshot(query), query_paths(query))
                  : (struct path_changes){0};
}

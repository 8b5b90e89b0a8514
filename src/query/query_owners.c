#include "query/query_owners.h"

#include <stdlib.h>

#include "leaks/callers.h"
#include "model/sample_walk.h"
#include "query/cache.h"

struct callers {
    struct snapshot snapshot;
    int64_t *before; /* by holding */
};

bool query_shows_callers(const struct query *query)
{
    return query->column_count > 0 && column_has_callers(query->run, query->columns[0]);
}

bool query_has_owners(const struct query *query)
{
    return query_has_snapshots(query) || query_shows_callers(query);
}

double query_callers_since(struct query *query)
{
    return query_main_series(query)->start;
}

/* The same frames from the call site outwards. */
static uint32_t turn_round(struct owner_paths *paths, uint32_t step)
{
    uint32_t turned = TOP_STEP;
    for (size_t depth = 0; step != TOP_STEP && depth < MAX_PATH_STEPS; depth++) {
        struct path_step copy = paths->steps[step];
        step = copy.parent;
        copy.parent = turned;
        turned = owner_paths_add(paths, copy);
    }
    return turned;
}

static struct snapshot snapshot_at(struct query *query, double time)
{
    struct run *run = query->run;
    struct owner_paths *paths = &run->snapshots.paths;
    struct snapshot snapshot = {.time = time};
    struct sample_builder sample = {0};
    column_stacks_at(run->columns[query->columns[0]], time, &sample);
    for (size_t i = 0; i < sample.count; i++) {
        const name_id band = stacks_band(&run->stacks, sample.keys[i]);
        const name_id owner = owner_paths_name(paths, names_text(&run->names, band));
        uint32_t step = stacks_step(&run->stacks, sample.keys[i]);
        if (step == TOP_STEP)
            step = owner_paths_add(
                paths, (struct path_step){.kind = STEP_FRAME, .name = owner, .field = NO_FIELD});
        else if (query->view->is_inverted)
            step = turn_round(paths, step);
        if (sample.values[i] > 0)
            snapshot_add_holding(&snapshot, (struct holding){step, owner, {sample.values[i]}});
    }
    sample_builder_free(&sample);
    snapshot_link(&snapshot, paths);

    /* A caller has no band of its own. Turned round, it has that of the site above it. */
    for (size_t i = snapshot.holding_count; i-- > 1;) {
        struct holding *holding = &snapshot.holdings[i];
        if (query->view->is_inverted)
            snapshot.holdings[holding->parent].owner = holding->parent ? holding->owner : NO_TEXT;
        else if (holding->own.bytes == 0)
            holding->owner = NO_TEXT;
    }
    return snapshot;
}

static void *make_callers(struct query *query, const void *unused)
{
    const struct owner_paths *paths = query_paths(query);
    struct callers *callers = xcalloc(1, sizeof *callers);
    struct snapshot earlier = snapshot_at(query, query_callers_since(query));
    (void)unused;
    callers->snapshot = snapshot_at(query, query_sample_time(query));
    callers->before = xcalloc(callers->snapshot.holding_count, sizeof *callers->before);
    for (size_t i = 1; i < earlier.holding_count; i++) {
        /* A path that is gone counts for the nearest one above it. */
        uint32_t step = earlier.holdings[i].step;
        while (step != TOP_STEP && snapshot_find(&callers->snapshot, step) == 0)
            step = paths->steps[step].parent;
        int64_t *before = &callers->before[snapshot_find(&callers->snapshot, step)];
        *before = add_saturating(*before, earlier.holdings[i].own.bytes);
    }
    snapshot_free(&earlier);
    return callers;
}

static void free_callers(void *given)
{
    struct callers *callers = given;
    snapshot_free(&callers->snapshot);
    free(callers->before);
    free(callers);
}

static const struct callers *get_callers(struct query *query)
{
    static const struct recipe recipe = {{.free = free_callers}, make_callers};
    const struct series *series = query_main_series(query);
    if (!series || series->samples == 0)
        return NULL;
    return cache_get(query, &query->cache->snapshots, &recipe,
                     (struct job_key){query_owners_version(query)}, NULL);
}

const struct snapshot *query_owners(struct query *query)
{
    if (!query_shows_callers(query))
        return query_snapshot(query);
    const struct callers *callers = get_callers(query);
    return callers ? &callers->snapshot : NULL;
}

const int64_t *query_owners_before(struct query *query)
{
    if (!query_shows_callers(query))
        return query_bytes_before(query);
    const struct callers *callers = get_callers(query);
    return callers && callers->snapshot.time > query_callers_since(query) ? callers->before : NULL;
}

uint64_t query_owners_version(struct query *query)
{
    if (!query_shows_callers(query))
        return query_snapshots_version(query);
    return JOB_HASH(query->run->id, job_bits(query_sample_time(query)),
                    job_bits(query_callers_since(query)), query->view->is_inverted);
}

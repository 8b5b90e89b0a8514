#include "graph/prune.h"

#include <stdlib.h>

/* Another path is worth a mention if it reaches this part of the live bytes. */
enum { LIVE_PER_OTHER_PATH = 1000 };

static int largest_first(const void *left, const void *right)
{
    return ORDER(*(const int64_t *)right, *(const int64_t *)left);
}

static int64_t weight_of(const struct holding *holding)
{
    return holding->retained + holding->retained_slack;
}

/* A holding that weighs no more than this is cut off. */
static int64_t find_threshold(const struct snapshot *snapshot)
{
    if (snapshot->holding_count <= MOST_HOLDINGS)
        return 0;
    int64_t *weights = xcalloc(snapshot->holding_count, sizeof *weights);
    for (size_t i = 0; i < snapshot->holding_count; i++)
        weights[i] = weight_of(&snapshot->holdings[i]);
    sort_array(weights, snapshot->holding_count, sizeof *weights, largest_first);
    const int64_t threshold = weights[MOST_HOLDINGS];
    free(weights);
    return threshold;
}

static int widest_first(const void *left, const void *right)
{
    const struct other_path *a = left;
    const struct other_path *b = right;
    return a->bytes != b->bytes ? ORDER(b->bytes, a->bytes) : ORDER(a->other, b->other);
}

static int by_steps(const void *left, const void *right)
{
    const struct other_path *a = left;
    const struct other_path *b = right;
    return a->step != b->step ? ORDER(a->step, b->step) : ORDER(a->other, b->other);
}

static void join_equal_others(struct snapshot *snapshot)
{
    struct other_path *others = snapshot->others;
    size_t kept = 0;
    sort_array(others, snapshot->other_count, sizeof *others, by_steps);
    for (size_t i = 0; i < snapshot->other_count; i++) {
        if (kept > 0 && by_steps(&others[kept - 1], &others[i]) == 0)
            others[kept - 1].bytes += others[i].bytes;
        else
            others[kept++] = others[i];
    }
    snapshot->other_count = kept;
}

/* A way round within one owner says nothing about who must let go. */
static void prune_others(struct snapshot *snapshot, int64_t threshold)
{
    const struct holding *holdings = snapshot->holdings;
    size_t kept = 0;
    join_equal_others(snapshot);
    sort_array(snapshot->others, snapshot->other_count, sizeof *snapshot->others, widest_first);
    for (size_t i = 0; i < snapshot->other_count && kept < MOST_OTHER_PATHS; i++) {
        const struct other_path other = snapshot->others[i];
        const struct holding *holding = &holdings[snapshot_find(snapshot, other.step)];
        if (other.bytes > holdings[0].retained / LIVE_PER_OTHER_PATH &&
            weight_of(holding) > threshold &&
            holding->owner != holdings[snapshot_find(snapshot, other.other)].owner)
            snapshot->others[kept++] = other;
    }
    snapshot->other_count = kept;
}

static int most_threads_first(const void *left, const void *right)
{
    const struct thread_group *a = left;
    const struct thread_group *b = right;
    if (a->count != b->count)
        return ORDER(b->count, a->count);
    return a->retained != b->retained ? ORDER(b->retained, a->retained) : ORDER(a->stack, b->stack);
}

static uint32_t add_rest(struct owner_paths *paths, uint32_t parent, enum step_kind kind)
{
    return owner_paths_add(paths, (struct path_step){parent, kind, STEP_IS_REST,
                                                     owner_paths_name(paths, STR(SMALL_STEPS_NAME)),
                                                     .field = NO_FIELD});
}

/* The groups past the limit become one for each state. */
static void prune_threads(struct snapshot *snapshot, struct owner_paths *paths)
{
    struct thread_group rest[THREAD_STATES] = {0};
    sort_array(snapshot->threads, snapshot->thread_count, sizeof *snapshot->threads,
               most_threads_first);
    for (; snapshot->thread_count > MOST_THREAD_GROUPS; snapshot->thread_count--) {
        const struct thread_group *group = &snapshot->threads[snapshot->thread_count - 1];
        rest[group->state].count += group->count;
        rest[group->state].retained += group->retained;
    }
    for (uint32_t state = 0; state < THREAD_STATES; state++) {
        if (rest[state].count == 0)
            continue;
        rest[state].state = state;
        rest[state].function = add_rest(paths, TOP_STEP, STEP_FRAME);
        snapshot_add_threads(snapshot, rest[state]);
    }
}

void snapshot_prune(struct snapshot *snapshot, struct owner_paths *paths)
{
    const int64_t threshold = find_threshold(snapshot);
    prune_others(snapshot, threshold);
    prune_threads(snapshot, paths);

    struct holding *all = snapshot->holdings;
    const size_t count = snapshot->holding_count;
    snapshot->holdings = NULL;
    snapshot->holding_count = snapshot->holding_capacity = 0;
    for (size_t i = 1; i < count; i++) {
        const struct holding *parent = &all[all[i].parent];
        if (weight_of(&all[i]) > threshold) {
            snapshot_add_holding(snapshot, all[i]);
        } else if (all[i].retained > 0 && (parent == all || weight_of(parent) > threshold)) {
            const struct amounts rest = {all[i].retained, all[i].retained_objects,
                                         .slack = all[i].retained_slack};
            const uint32_t step = add_rest(paths, parent->step, STEP_OBJECT);
            snapshot_add_holding(
                snapshot, (struct holding){
                              step, parent == all ? paths->steps[step].name : parent->owner, rest});
        }
    }
    free(all);
    snapshot_link(snapshot, paths);
}

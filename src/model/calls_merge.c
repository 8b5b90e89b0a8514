#include "model/calls_merge.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/quickselect.h"
#include "model/template_sets.h"

/* A stack's largest share of any column. */
static double *weigh(const struct calls *calls, int64_t *selves, int64_t *totals)
{
    const size_t count = calls->stacks.count;
    double *weights = xcalloc(count, sizeof *weights);
    for (size_t column = 0; column < calls->column_count; column++) {
        if (!calls->costs[column].by_stack)
            continue;
        calls_sum_up(calls, column, selves, totals);
        for (size_t i = 0; i < count && totals[0] > 0; i++)
            weights[i] = MAX(weights[i], (double)totals[i] / (double)totals[0]);
    }
    return weights;
}

/* The largest quarter, what is open, and the callers of both. */
static bool *choose_kept(const struct calls *calls, const double *weights)
{
    const size_t count = calls->stacks.count;
    double *shuffled =
        memcpy(xresize(NULL, count, sizeof *shuffled), weights, count * sizeof *weights);
    const double least =
        quickselect_descending(shuffled, count, MIN(count, (size_t)MAX_STACKS) / 4);
    free(shuffled);

    bool *kept = xcalloc(count, sizeof *kept);
    for (size_t i = 0; i < calls->threads.count; i++)
        kept[calls_present_stack(&calls->threads.items[i])] = true;
    for (size_t i = count; i-- > 1;) {
        const bool is_file = calls->has_files && calls->stacks.items[i].parent == 1;
        kept[i] = kept[i] || is_file || weights[i] > least;
        kept[calls->stacks.items[i].parent] |= kept[i];
    }
    kept[0] = true;
    return kept;
}

/* A dropped stack maps to the "(small frames)" of its nearest kept caller. */
static uint32_t *renumber(const struct calls *calls, const bool *kept, struct paths *stacks)
{
    const name_id small = names_intern(calls->names, STR(SMALL_FRAMES));
    uint32_t *numbers = xcalloc(calls->stacks.count, sizeof *numbers);
    paths_intern(stacks, calls->stacks.items[0]);
    for (size_t i = 1; i < calls->stacks.count; i++) {
        struct path path = calls->stacks.items[i];
        const bool has_kept_caller = kept[path.parent];
        path.parent = numbers[path.parent];
        if (!kept[i])
            path = (struct path){path.parent, small, NO_NAME};
        numbers[i] = has_kept_caller ? paths_intern(stacks, path) : path.parent;
    }
    return numbers;
}

/* By stack: whether one of its callers has the same key. NO_NAME is no key. */
static bool *find_nested(const struct paths *stacks, const name_id *keys, size_t key_count)
{
    const size_t count = stacks->count;
    uint32_t *first_callee = xcalloc(count, sizeof *first_callee);
    uint32_t *next = xcalloc(count, sizeof *next);
    uint32_t *open = xcalloc(key_count, sizeof *open);
    bool *nested = xcalloc(count, sizeof *nested);
    for (uint32_t i = 1; i < count; i++) {
        next[i] = first_callee[stacks->items[i].parent];
        first_callee[stacks->items[i].parent] = i;
    }
    for (uint32_t at = 0; at != NO_PATH;) {
        const uint32_t callee = first_callee[at];
        if (callee) {
            first_callee[at] = next[callee];
            at = callee;
            nested[at] = keys[at] != NO_NAME && open[keys[at]]++ > 0;
        } else {
            if (keys[at] != NO_NAME)
                open[keys[at]]--;
            at = stacks->items[at].parent;
        }
    }
    free(open);
    free(next);
    free(first_callee);
    return nested;
}

/* Where the costs of each stack go in `calls->small`. All are by stack. */
struct remembered {
    uint32_t *entries; /* or NO_PATH */
    bool *is_recursive;
    bool *is_within_set;
    bool *is_within_plain;
    bool *is_within_class;
};

/* Frames without a class are left out: those of folded stacks can have any number of names. */
static struct remembered remember_names(struct calls *calls, const bool *kept)
{
    const size_t count = calls->stacks.count;
    struct remembered remembered = {.entries = xcalloc(count, sizeof(uint32_t))};
    struct template_sets sets = {.frames = calls->names};
    name_id *names = xcalloc(count, sizeof *names);
    name_id *set_names = xcalloc(count, sizeof *set_names);
    name_id *plain_names = xcalloc(count, sizeof *plain_names);
    name_id *classes = xcalloc(count, sizeof *classes);
    for (size_t i = 0; i < count; i++) {
        const struct path path = calls->stacks.items[i];
        const bool has_class = path.class != NO_NAME && path.class != THREAD_CLASS;
        names[i] = has_class ? path.name : NO_NAME;
        set_names[i] = has_class ? template_set_of(&sets, path.name, path.class) : NO_NAME;
        plain_names[i] = has_class ? plain_name_of(path) : NO_NAME;
        classes[i] = plain_names[i] != NO_NAME ? path.class : NO_NAME;
        remembered.entries[i] = has_class && !kept[i]
                                    ? small_frames_add(&calls->small, path, calls->counts[i])
                                    : NO_PATH;
    }
    remembered.is_recursive = find_nested(&calls->stacks, names, calls->names->count);
    remembered.is_within_set = find_nested(&calls->stacks, set_names, sets.names.count);
    remembered.is_within_plain = find_nested(&calls->stacks, plain_names, calls->names->count);
    remembered.is_within_class = find_nested(&calls->stacks, classes, calls->names->count);
    template_sets_free(&sets);
    free(classes);
    free(plain_names);
    free(set_names);
    free(names);
    return remembered;
}

static void remember_costs(struct calls *calls, const bool *kept, int64_t *selves, int64_t *totals)
{
    const struct remembered remembered = remember_names(calls, kept);
    for (size_t column = 0; column < calls->column_count && calls->small.keys.count > 0; column++) {
        if (!calls->costs[column].by_stack)
            continue;
        calls_sum_up(calls, column, selves, totals);
        for (size_t i = 1; i < calls->stacks.count; i++) {
            const struct small_cost cost = {selves[i], remembered.is_recursive[i] ? 0 : totals[i],
                                            remembered.is_within_set[i] ? 0 : totals[i],
                                            remembered.is_within_plain[i] ? 0 : totals[i],
                                            remembered.is_within_class[i] ? 0 : totals[i]};
            if (remembered.entries[i] != NO_PATH)
                small_frames_charge(&calls->small, remembered.entries[i], column, cost);
        }
    }
    free(remembered.entries);
    free(remembered.is_recursive);
    free(remembered.is_within_set);
    free(remembered.is_within_plain);
    free(remembered.is_within_class);
}

static void move_costs(struct calls *calls, const bool *kept, const uint32_t *numbers,
                       int64_t *selves, int64_t *totals)
{
    for (size_t column = 0; column < calls->column_count; column++) {
        int64_t *old = calls->costs[column].by_stack;
        if (!old)
            continue;
        calls_sum_up(calls, column, selves, totals);
        int64_t *costs = xcalloc(calls->capacity, sizeof *costs);
        for (size_t i = 1; i < calls->stacks.count; i++) {
            if (kept[calls->stacks.items[i].parent])
                costs[numbers[i]] = add_saturating(costs[numbers[i]], kept[i] ? old[i] : totals[i]);
        }
        calls->costs[column].by_stack = costs;
        free(old);
    }

    uint64_t *counts = xcalloc(calls->capacity, sizeof *counts);
    for (size_t i = 1; i < calls->stacks.count; i++)
        counts[numbers[i]] += kept[calls->stacks.items[i].parent] ? calls->counts[i] : 0;
    free(calls->counts);
    calls->counts = counts;
}

static void move_references(struct calls *calls, const bool *kept, const uint32_t *numbers)
{
    for (size_t i = 0; i < calls->threads.count; i++) {
        struct thread *thread = &calls->threads.items[i];
        thread->id = numbers[thread->id];
        for (size_t depth = 0; depth < thread->depth; depth++)
            thread->open[depth].id = numbers[thread->open[depth].id];
    }

    struct paths keys = {0};
    for (size_t i = 0; i < calls->detail_keys.count; i++) {
        struct path key = calls->detail_keys.items[i];
        const struct detail detail = calls->details[i];
        calls->details[i] = (struct detail){0};
        if (kept[key.parent]) {
            key.parent = numbers[key.parent];
            calls->details[paths_intern(&keys, key)] = detail;
        }
    }
    paths_free(&calls->detail_keys);
    calls->detail_keys = keys;
}

void calls_merge_smallest(struct calls *calls)
{
    int64_t *selves = xcalloc(calls->stacks.count, sizeof *selves);
    int64_t *totals = xcalloc(calls->stacks.count, sizeof *totals);
    double *weights = weigh(calls, selves, totals);
    bool *kept = choose_kept(calls, weights);
    free(weights);

    struct paths stacks = {0};
    uint32_t *numbers = renumber(calls, kept, &stacks);
    remember_costs(calls, kept, selves, totals);
    move_costs(calls, kept, numbers, selves, totals);
    move_references(calls, kept, numbers);
    paths_free(&calls->stacks);
    calls->stacks = stacks;
    /* Open frames cannot be merged, and many deep threads may hold more than half of the cap. */
    calls->merge_at = MAX((size_t)MAX_STACKS, stacks.count + MAX_STACKS / 2);
    calls->has_merged = true;
    free(numbers);
    free(kept);
    free(totals);
    free(selves);
}

#include "graph/snapshot.h"

#include <stdlib.h>

#include "base/number.h"

const char *const account_part_names[ACCOUNT_PARTS] = {
    "live", "garbage", "pinned_slack", "nursery", "free", "outside_heap", "rss"};
const char *const thread_state_names[THREAD_STATES] = {
    "running", "mvar", "stm", "delay", "io", "foreign", "black-hole", "throw-to"};

const char *const account_part_words[ACCOUNT_PARTS] = {
    "live", "garbage", "pinned slack", "nursery", "free", "outside the heap", "rss"};
const char *const thread_state_words[THREAD_STATES] = {
    "running", "on an MVar",        "in STM",     "sleeping",
    "on I/O",  "in a foreign call", "on a thunk", "in throwTo"};

void snapshot_add_holding(struct snapshot *snapshot, struct holding holding)
{
    RESERVE(snapshot->holdings, snapshot->holding_capacity, snapshot->holding_count + 1);
    snapshot->holdings[snapshot->holding_count++] = holding;
}

void snapshot_add_threads(struct snapshot *snapshot, struct thread_group group)
{
    RESERVE(snapshot->threads, snapshot->thread_capacity, snapshot->thread_count + 1);
    snapshot->threads[snapshot->thread_count++] = group;
}

void snapshot_add_other(struct snapshot *snapshot, struct other_path other)
{
    RESERVE(snapshot->others, snapshot->other_capacity, snapshot->other_count + 1);
    snapshot->others[snapshot->other_count++] = other;
}

void snapshot_add_kind(struct snapshot *snapshot, struct kind_total kind)
{
    RESERVE(snapshot->kinds, snapshot->kind_capacity, snapshot->kind_count + 1);
    snapshot->kinds[snapshot->kind_count++] = kind;
}

void thread_group_write_name(const struct thread_group *group, const struct owner_paths *paths,
                             struct buffer *text)
{
    if (group->label != NO_TEXT)
        buffer_printf(text, "%s: ", owner_paths_text(paths, group->label).at);
    step_write_name(paths, group->function, true, text);
    buffer_printf(text, ", %s", thread_state_words[group->state]);
}

void amounts_add(struct amounts *sum, struct amounts more)
{
    *sum = (struct amounts){
        add_saturating(sum->bytes, more.bytes),   add_saturating(sum->objects, more.objects),
        add_saturating(sum->shared, more.shared), add_saturating(sum->slack, more.slack),
        add_saturating(sum->viewed, more.viewed),
    };
}

static void order_by_step(struct snapshot *snapshot, const struct owner_paths *paths)
{
    enum { PRESENT = 1 };
    uint32_t *places = xcalloc(paths->count, sizeof *places);
    size_t count = 1;
    for (size_t i = 0; i < snapshot->holding_count; i++) {
        for (uint32_t step = snapshot->holdings[i].step; step != TOP_STEP && places[step] == 0;
             step = paths->steps[step].parent, count++)
            places[step] = PRESENT;
    }
    struct holding *ordered = xcalloc(count, sizeof *ordered);
    for (uint32_t step = 1, next = 1; next < count; step++) {
        if (places[step] == 0)
            continue;
        ordered[next] = (struct holding){step, .parent = places[paths->steps[step].parent]};
        places[step] = next++;
    }
    for (size_t i = 0; i < snapshot->holding_count; i++) {
        const struct holding *given = &snapshot->holdings[i];
        amounts_add(&ordered[places[given->step]].own, given->own);
        ordered[places[given->step]].owner = given->owner;
    }
    free(places);
    free(snapshot->holdings);
    snapshot->holdings = ordered;
    snapshot->holding_count = snapshot->holding_capacity = count;
}

struct ranked {
    int64_t retained;
    uint32_t index;
};

static int smallest_first(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    return a->retained != b->retained ? ORDER(a->retained, b->retained) : ORDER(b->index, a->index);
}

void snapshot_link(struct snapshot *snapshot, const struct owner_paths *paths)
{
    order_by_step(snapshot, paths);
    struct holding *holdings = snapshot->holdings;
    const size_t count = snapshot->holding_count;
    struct ranked *ranked = xcalloc(count, sizeof *ranked);
    for (size_t i = count; i-- > 0;) {
        struct holding *own = &holdings[i];
        own->retained = add_saturating(own->retained, own->own.bytes);
        own->retained_objects = add_saturating(own->retained_objects, own->own.objects);
        own->retained_slack = add_saturating(own->retained_slack, own->own.slack);
        ranked[i] = (struct ranked){own->retained, (uint32_t)i};
        struct holding *parent = &holdings[own->parent];
        if (parent == own)
            continue;
        parent->retained = add_saturating(parent->retained, own->retained);
        parent->retained_objects = add_saturating(parent->retained_objects, own->retained_objects);
        parent->retained_slack = add_saturating(parent->retained_slack, own->retained_slack);
    }
    sort_array(ranked + 1, count - 1, sizeof *ranked, smallest_first);
    for (size_t i = 1; i < count; i++) {
        struct holding *own = &holdings[ranked[i].index];
        own->next_sibling = holdings[own->parent].first_child;
        holdings[own->parent].first_child = ranked[i].index;
    }
    free(ranked);
}

static int compare_step(const void *step, const void *holding)
{
    return ORDER(*(const uint32_t *)step, ((const struct holding *)holding)->step);
}

uint32_t snapshot_find(const struct snapshot *snapshot, uint32_t step)
{
    const struct holding *found =
        bsearch(&step, snapshot->holdings, snapshot->holding_count, sizeof *found, compare_step);
    return found ? (uint32_t)(found - snapshot->holdings) : 0;
}

struct snapshot snapshot_copy(struct owner_paths *paths, const struct snapshot *from,
                              const struct owner_paths *from_paths)
{
    struct snapshot copy = {.time = from->time, .paused = from->paused, .unread = from->unread};
    memcpy(copy.account, from->account, sizeof copy.account);
    for (size_t i = 0; i < from->holding_count; i++) {
        struct holding holding = from->holdings[i];
        holding.step = owner_paths_copy(paths, from_paths, holding.step);
        holding.owner = owner_paths_name(paths, owner_paths_text(from_paths, holding.owner));
        snapshot_add_holding(&copy, holding);
    }
    for (size_t i = 0; i < from->thread_count; i++) {
        struct thread_group group = from->threads[i];
        group.root = owner_paths_copy(paths, from_paths, group.root);
        group.function = owner_paths_copy(paths, from_paths, group.function);
        group.stack = owner_paths_copy(paths, from_paths, group.stack);
        group.label = owner_paths_name(paths, owner_paths_text(from_paths, group.label));
        snapshot_add_threads(&copy, group);
    }
    for (size_t i = 0; i < from->other_count; i++) {
        struct other_path other = from->others[i];
        other.step = owner_paths_copy(paths, from_paths, other.step);
        other.other = owner_paths_copy(paths, from_paths, other.other);
        snapshot_add_other(&copy, other);
    }
    for (size_t i = 0; i < from->kind_count; i++) {
        struct kind_total kind = from->kinds[i];
        kind.name = owner_paths_name(paths, owner_paths_text(from_paths, kind.name));
        snapshot_add_kind(&copy, kind);
    }
    snapshot_link(&copy, paths);
    return copy;
}

void snapshot_free(struct snapshot *snapshot)
{
    free(snapshot->holdings);
    free(snapshot->threads);
    free(snapshot->others);
    free(snapshot->kinds);
    *snapshot = (struct snapshot){0};
}

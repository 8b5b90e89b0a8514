#include "leaks/leak_sort.h"

#include "ghc/familiar_names.h"

struct scene {
    const struct trail_map *map;
    const struct way *way;
};

static const struct holding *holding_at(struct scene scene, size_t at)
{
    return &scene.map->after.holdings[scene.way->holdings[at]];
}

static const struct path_step *step_at(struct scene scene, size_t at)
{
    return &scene.map->paths->steps[holding_at(scene, at)->step];
}

static struct str name_at(struct scene scene, size_t at)
{
    return owner_paths_text(scene.map->paths, step_at(scene, at)->name);
}

static enum type_role role_at(struct scene scene, size_t at)
{
    const struct familiar_type *type =
        step_at(scene, at)->kind == STEP_OBJECT ? familiar_type(name_at(scene, at)) : NULL;
    return type ? type->role : TYPE_OTHER;
}

static bool is_thunk_name(struct str name)
{
    const struct str type = str_word(&name);
    return str_starts(type, "THUNK") || str_is(type, "AP") || str_is(type, "AP_STACK");
}

static void count_at(struct scene scene, size_t at, struct trail *trail)
{
    trail->count = holding_at(scene, at)->own.objects;
    trail->count_gain = scene.map->gains[scene.way->holdings[at]].objects;
}

static bool find_threads(struct scene scene, struct trail *trail)
{
    const struct snapshot *snapshots[] = {&scene.map->before, &scene.map->after};
    int64_t counts[2] = {0};
    if (scene.way->start > 0 || !(step_at(scene, 0)->flags & STEP_MANY_THREADS))
        return false;
    for (size_t side = 0; side < COUNT_OF(snapshots); side++) {
        for (size_t i = snapshots[side]->thread_count; i-- > 0;) {
            const struct thread_group *group = &snapshots[side]->threads[i];
            if (group->root != holding_at(scene, 0)->step)
                continue;
            counts[side] += group->count;
            trail->state = group->state;
            trail->place_step = group->function;
        }
    }
    /* A steady crowd whose threads each hoard something is another matter. */
    if ((double)(counts[1] - counts[0]) / (double)MAX(counts[1], 1) *
            (double)holding_at(scene, 0)->retained <
        TRAIL_MIN_SHARE * (double)scene.map->all_gains[scene.way->holdings[0]].bytes)
        return false;
    trail->path = holding_at(scene, 0)->step;
    trail->count = counts[1];
    trail->count_gain = counts[1] - counts[0];
    return true;
}

static bool find_slices(struct scene scene, struct trail *trail)
{
    const struct amounts *gains = scene.map->gains;
    const struct way *way = scene.way;
    const size_t last = way->length - 1;
    size_t slice = last;
    while (slice > way->start && role_at(scene, slice) == TYPE_BYTES)
        slice--;
    const struct amounts views = gains[way->holdings[slice]];
    const int64_t behind = gains[way->holdings[last]].bytes;
    if (slice == last || role_at(scene, slice) != TYPE_SLICE || views.objects <= 0 ||
        behind < SLICE_MIN_WASTE * views.viewed || behind / views.objects < SLICE_MIN_PARENT ||
        2 * behind < scene.map->all_gains[way->holdings[way->gathering]].bytes)
        return false;
    count_at(scene, slice, trail);
    trail->container = familiar_type(name_at(scene, slice))->name;
    trail->slice_bytes = MAX(views.viewed, 0) / views.objects;
    trail->parent_bytes = behind / views.objects;
    trail->path = holding_at(scene, slice)->step;
    return true;
}

/* A queue's own constructor may stand a little before the cells that grow. */
static const char *find_queue(struct scene scene)
{
    for (size_t at = scene.way->gathering + 1; at-- > 0;) {
        const enum type_role role = role_at(scene, at);
        if (role == TYPE_QUEUE)
            return familiar_type(name_at(scene, at))->name;
        if (role != TYPE_VARIABLE && role != TYPE_LIST)
            break;
    }
    const size_t next = scene.way->gathering + 1;
    return role_at(scene, next - 1) == TYPE_VARIABLE && next < scene.way->length &&
                   role_at(scene, next) == TYPE_QUEUE
               ? familiar_type(name_at(scene, next))->name
               : NULL;
}

/* A tree's inner nodes may come before the objects that there is one of for each entry. */
static void count_entries(struct scene scene, struct trail *trail)
{
    for (size_t at = scene.way->gathering; at < scene.way->length; at++) {
        const struct familiar_type *type = familiar_type(name_at(scene, at));
        count_at(scene, at, trail);
        if (!type || type->is_entry || (type->role != TYPE_TABLE && type->role != TYPE_ARRAY))
            return;
    }
}

/* Whether nothing that could be emptied lies between the root and the growth. */
static bool hangs_from_root(struct scene scene)
{
    for (size_t at = 1; at < scene.way->gathering; at++) {
        if (role_at(scene, at) == TYPE_VARIABLE || role_at(scene, at) == TYPE_ARRAY)
            return false;
    }
    return true;
}

static enum leak_sort sort_of_data(struct scene scene, struct trail *trail)
{
    const size_t at = scene.way->gathering;
    const enum type_role role = role_at(scene, at);
    const enum step_kind root = step_at(scene, 0)->kind;
    const bool is_in_array = at > 0 && role_at(scene, at - 1) == TYPE_ARRAY;
    if (trail->count_gain < TRAIL_MIN_OBJECTS)
        return role == TYPE_ARRAY || role == TYPE_BYTES ? SORT_OF_BUFFER : SORT_OF_MIXTURE;
    if ((trail->container = find_queue(scene)))
        return SORT_OF_QUEUE;
    if (role == TYPE_TABLE || is_in_array) {
        trail->container = familiar_type(name_at(scene, role == TYPE_TABLE ? at : at - 1))->name;
        count_entries(scene, trail);
        return SORT_OF_TABLE;
    }
    if (root == STEP_TOP_LEVEL && hangs_from_root(scene))
        return SORT_OF_TOP_LEVEL;
    if (trail->is_on_stack)
        return SORT_OF_STACK;
    return role == TYPE_LIST ? SORT_OF_LIST : SORT_OF_DATA;
}

static enum leak_sort sort_of(struct scene scene, bool is_slack, struct trail *trail)
{
    const size_t at = scene.way->gathering;
    const enum step_kind root = step_at(scene, 0)->kind;
    const struct str name = name_at(scene, at);
    count_at(scene, at, trail);
    if (is_slack) {
        count_at(scene, scene.way->length - 1, trail);
        trail->slice_bytes = holding_at(scene, scene.way->length - 1)->own.bytes;
        return SORT_OF_FRAGMENTS;
    }
    if (find_threads(scene, trail))
        return SORT_OF_THREADS;
    if (root == STEP_STABLE_POINTER && at == 1 && trail->count_gain >= TRAIL_MIN_OBJECTS)
        return SORT_OF_STABLE_POINTERS;
    if (root == STEP_WEAK && at == 1)
        return SORT_OF_WEAK_POINTERS;
    if (str_is(name, "STACK") && root == STEP_THREAD && at == 1) {
        trail->retained = holding_at(scene, 0)->retained;
        return SORT_OF_RECURSION;
    }
    if (step_at(scene, at)->flags & STEP_IS_CODE) {
        if (trail->count_gain < CHAIN_MIN_LINKS)
            return SORT_OF_MIXTURE;
        trail->path = holding_at(scene, at)->step;
        return is_thunk_name(name) ? SORT_OF_THUNKS : SORT_OF_CLOSURES;
    }
    for (size_t i = at; i < scene.way->length; i++) {
        if (str_is(name_at(scene, i), "TSO"))
            return SORT_OF_FINISHED_THREADS;
    }
    return find_slices(scene, trail) ? SORT_OF_SLICES : sort_of_data(scene, trail);
}

static bool has_own_line(const struct path_step *step)
{
    return step->place.line > 0 && step->flags & STEP_IS_OWN;
}

/* The code that makes the thunks; or else the field, or the code that holds the data. */
static void find_place(struct scene scene, struct trail *trail)
{
    const struct path_step *steps = scene.map->paths->steps;
    const struct path_step *gathering = step_at(scene, scene.way->gathering);
    const bool is_own_code = gathering->flags & STEP_IS_CODE && gathering->flags & STEP_IS_OWN;
    const bool has_field = steps[trail->anchor].field_place.line > 0;
    if (trail->sort == SORT_OF_THREADS)
        return;
    trail->place_step = TOP_STEP;
    if (is_own_code && (has_own_line(gathering) || !has_field)) {
        trail->place_step = holding_at(scene, scene.way->gathering)->step;
        return;
    }
    for (size_t at = 0; at < scene.way->gathering && steps[trail->anchor].field == NO_FIELD; at++) {
        if (step_at(scene, at)->flags & STEP_IS_OWN &&
            !(step_at(scene, at)->flags & STEP_IS_RECORD))
            trail->place_step = holding_at(scene, at)->step;
    }
}

static bool has_many_thunks(struct scene scene)
{
    const struct snapshot *after = &scene.map->after;
    const uint32_t top = scene.way->holdings[scene.way->gathering];
    int64_t bytes = 0;
    for (uint32_t i = top; i < after->holding_count; i++) {
        uint32_t above = i;
        const name_id name = scene.map->paths->steps[after->holdings[i].step].name;
        if (!is_thunk_name(owner_paths_text(scene.map->paths, name)))
            continue;
        while (above > top)
            above = after->holdings[above].parent;
        bytes += above == top ? scene.map->all_gains[i].bytes : 0;
    }
    return (double)bytes >= LAZY_MIN_SHARE * (double)scene.map->all_gains[top].bytes;
}

void leak_sort_find(const struct trail_map *map, const struct way *way, bool is_slack,
                    struct trail *trail)
{
    const struct scene scene = {map, way};
    trail->is_on_stack = step_at(scene, 0)->kind == STEP_THREAD && way->start == 0 &&
                         !trail->is_within_owner && hangs_from_root(scene);
    trail->sort = sort_of(scene, is_slack, trail);
    trail->is_lazy = has_many_thunks(scene);
    for (size_t at = 0; at < way->length; at++)
        trail->has_own_code = trail->has_own_code || step_at(scene, at)->flags & STEP_IS_OWN;
    find_place(scene, trail);
}

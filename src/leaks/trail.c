#include "leaks/trail.h"

#include <stdlib.h>

#include "base/number.h"
#include "graph/path_keys.h"
#include "leaks/leak_sort.h"

static int64_t share_of(int64_t whole, int64_t part, int64_t parts)
{
    return parts > 0 ? round_saturating((double)whole * (double)part / (double)parts) : 0;
}

/* Where several holdings have one key, each gets its share of what the key had before. */
static void find_gains(struct trail_map *map)
{
    struct names keys = {0};
    name_id *keys_before = path_keys_of(&map->before, map->paths, &keys);
    name_id *keys_after = path_keys_of(&map->after, map->paths, &keys);
    struct amounts *before = xcalloc(keys.count, sizeof *before);
    struct amounts *after = xcalloc(keys.count, sizeof *after);
    for (size_t i = 1; i < map->before.holding_count; i++)
        amounts_add(&before[keys_before[i]], map->before.holdings[i].own);
    for (size_t i = 1; i < map->after.holding_count; i++)
        amounts_add(&after[keys_after[i]], map->after.holdings[i].own);
    for (size_t i = 1; i < map->after.holding_count; i++) {
        const struct amounts own = map->after.holdings[i].own;
        const struct amounts was = before[keys_after[i]];
        const int64_t all = after[keys_after[i]].bytes;
        map->gains[i] = (struct amounts){
            .bytes = own.bytes - share_of(was.bytes, own.bytes, all),
            .objects = own.objects - share_of(was.objects, own.bytes, all),
            .slack = own.slack - share_of(was.slack, own.bytes, all),
            .viewed = own.viewed - share_of(was.viewed, own.bytes, all),
        };
    }
    free(before);
    free(after);
    free(keys_before);
    free(keys_after);
    names_free(&keys);
}

void trail_map_begin(struct trail_map *map)
{
    const struct holding *holdings = map->after.holdings;
    map->gains = xcalloc(map->after.holding_count, sizeof *map->gains);
    map->all_gains = xcalloc(map->after.holding_count, sizeof *map->all_gains);
    find_gains(map);
    for (size_t i = map->after.holding_count; i-- > 1;) {
        amounts_add(&map->all_gains[i], map->gains[i]);
        if (holdings[holdings[i].parent].owner == holdings[i].owner)
            amounts_add(&map->all_gains[holdings[i].parent], map->all_gains[i]);
    }
}

void trail_map_free(struct trail_map *map)
{
    snapshot_free(&map->before);
    snapshot_free(&map->previous);
    snapshot_free(&map->after);
    free(map->gains);
    free(map->all_gains);
}

static int64_t gain_of(const struct trail_map *map, uint32_t holding, bool is_slack)
{
    return is_slack ? map->all_gains[holding].slack : map->all_gains[holding].bytes;
}

/* The holding that begins the owner's part that gained most, or 0. */
static uint32_t find_start(const struct trail_map *map, name_id owner, bool is_slack)
{
    const struct holding *holdings = map->after.holdings;
    uint32_t best = 0;
    for (uint32_t i = 1; i < map->after.holding_count; i++) {
        if ((owner == NO_TEXT || holdings[i].owner == owner) &&
            holdings[holdings[i].parent].owner != holdings[i].owner &&
            gain_of(map, i, is_slack) > (best == 0 ? 0 : gain_of(map, best, is_slack)))
            best = i;
    }
    return best;
}

/* The holdings from a root to the owner, and on for as long as one child has much of the gain. */
static void find_way(const struct trail_map *map, uint32_t start, bool is_slack, struct way *way)
{
    const struct holding *holdings = map->after.holdings;
    uint32_t steps[MAX_PATH_STEPS];
    way->length = owner_paths_chain(map->paths, holdings[start].step, steps);
    way->start = way->length - 1;
    for (size_t i = 0; i < way->length; i++)
        way->holdings[i] = snapshot_find(&map->after, steps[i]);
    for (uint32_t at = start; way->length < MAX_PATH_STEPS; way->holdings[way->length++] = at) {
        uint32_t best = 0;
        for (uint32_t child = holdings[at].first_child; child;
             child = holdings[child].next_sibling) {
            if (holdings[child].owner == holdings[at].owner &&
                !(map->paths->steps[holdings[child].step].flags & STEP_IS_REST) &&
                (best == 0 || gain_of(map, child, is_slack) > gain_of(map, best, is_slack)))
                best = child;
        }
        if (best == 0 || (double)gain_of(map, best, is_slack) <
                             TRAIL_MIN_SHARE * (double)gain_of(map, at, is_slack))
            break;
        at = best;
    }
}

/* The first step whose objects have become so many more that this explains the growth. */
static size_t find_gathering(const struct trail_map *map, const struct way *way)
{
    int64_t most = 0;
    for (size_t i = way->start; i < way->length; i++)
        most = MAX(most, map->gains[way->holdings[i]].objects);
    for (size_t i = way->start; i < way->length; i++) {
        const uint32_t at = way->holdings[i];
        const struct holding *holding = &map->after.holdings[at];
        const int64_t more = map->gains[at].objects;
        const int64_t explained = share_of(holding->retained, more, holding->own.objects);
        const bool is_code = map->paths->steps[holding->step].flags & STEP_IS_CODE;
        if (more >= (is_code ? CHAIN_MIN_LINKS : TRAIL_MIN_OBJECTS) &&
            (2 * explained >= map->all_gains[at].bytes ||
             (double)more >= TRAIL_MIN_SHARE * (double)most))
            return i;
    }
    return way->length - 1;
}

static const struct path_step *step_on(const struct trail_map *map, const struct way *way,
                                       size_t at)
{
    return &map->paths->steps[map->after.holdings[way->holdings[at]].step];
}

/* The last field of the program's own records before the growth; or else the owner's start. */
static size_t find_anchor(const struct trail_map *map, const struct way *way)
{
    for (size_t i = way->gathering; i > way->start; i--) {
        if (step_on(map, way, i)->field != NO_FIELD &&
            step_field_is_telling(step_on(map, way, i)) &&
            step_on(map, way, i - 1)->flags & STEP_IS_OWN)
            return i;
    }
    return way->start;
}

/* An entry of the program's own says what is kept. What is inside that is only detail. */
static size_t find_end(const struct trail_map *map, const struct way *way)
{
    for (size_t i = way->gathering; i < way->length; i++) {
        if (step_on(map, way, i)->flags & STEP_IS_OWN && step_on(map, way, i)->kind == STEP_OBJECT)
            return i;
    }
    return way->length - 1;
}

static bool is_below(const struct snapshot *snapshot, uint32_t holding, uint32_t above)
{
    while (holding > above)
        holding = snapshot->holdings[holding].parent;
    return holding == above;
}

static name_id owner_at(const struct snapshot *snapshot, uint32_t step)
{
    return snapshot->holdings[snapshot_find(snapshot, step)].owner;
}

static int64_t bytes_shared(const struct snapshot *snapshot, name_id owner, name_id other)
{
    int64_t bytes = 0;
    for (size_t i = 0; i < snapshot->other_count; i++) {
        if (owner_at(snapshot, snapshot->others[i].step) == owner &&
            owner_at(snapshot, snapshot->others[i].other) == other)
            bytes = add_saturating(bytes, snapshot->others[i].bytes);
    }
    return bytes;
}

/* A thread points to whatever it is working on just then, so one snapshot proves nothing. */
int64_t trail_shared_gain(const struct trail_map *map, name_id owner, name_id other)
{
    if (bytes_shared(&map->previous, owner, other) == 0)
        return 0;
    return bytes_shared(&map->after, owner, other) - bytes_shared(&map->before, owner, other);
}

/* Whoever shares a variable need not let go of it: emptying it frees the data for all of them. */
static void find_also(const struct trail_map *map, const struct way *way, struct trail *trail)
{
    const struct snapshot *after = &map->after;
    const uint32_t gathering = way->holdings[way->gathering];
    name_id owners[MAX_ALSO] = {0};
    for (size_t i = 0; i < after->other_count && trail->also_count < MAX_ALSO; i++) {
        const struct other_path other = after->others[i];
        const name_id owner = owner_at(after, other.other);
        bool is_new = true;
        for (size_t known = 0; known < trail->also_count; known++)
            is_new = is_new && owners[known] != owner;
        if (is_new && is_below(after, snapshot_find(after, other.step), gathering) &&
            (double)trail_shared_gain(map, owner_at(after, other.step), owner) >=
                ALSO_MIN_SHARE * (double)map->all_gains[gathering].bytes) {
            owners[trail->also_count] = owner;
            trail->also[trail->also_count++] = other.other;
        }
    }
}

bool trail_follow(const struct trail_map *map, name_id owner, bool follows_slack,
                  struct trail *trail)
{
    const struct holding *holdings = map->after.holdings;
    const uint32_t start = find_start(map, owner, follows_slack);
    if (start == 0)
        return false;
    struct way way = {0};
    find_way(map, start, follows_slack, &way);
    if (way.length == 0)
        return false;
    way.gathering = find_gathering(map, &way);
    const size_t anchor = follows_slack ? way.start : find_anchor(map, &way);
    /* A thread may hold much else besides. */
    const struct path_step *anchor_step = step_on(map, &way, anchor);
    const bool is_one_thread =
        anchor_step->kind == STEP_THREAD && !(anchor_step->flags & STEP_MANY_THREADS);
    const struct holding *kept = &holdings[way.holdings[is_one_thread ? way.gathering : anchor]];
    *trail = (struct trail){
        .path = holdings[way.holdings[find_end(map, &way)]].step,
        .owner = holdings[start].owner,
        .anchor = holdings[way.holdings[anchor]].step,
        .is_within_owner = anchor > way.start,
        .retained = kept->retained,
        .slack = kept->retained_slack,
    };
    find_also(map, &way, trail);
    leak_sort_find(map, &way, follows_slack, trail);
    return true;
}

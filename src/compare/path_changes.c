#include "compare/path_changes.h"

#include <stdlib.h>

#include "base/number.h"
#include "graph/path_keys.h"

static int largest_first(const void *left, const void *right)
{
    const struct path_change *a = left;
    const struct path_change *b = right;
    const int64_t sizes[] = {llabs(a->after - a->before), llabs(b->after - b->before)};
    return sizes[0] != sizes[1] ? ORDER(sizes[1], sizes[0]) : ORDER(a->step, b->step);
}

static void add_side(struct path_change *changes, const name_id *keys,
                     const struct snapshot *snapshot, const struct owner_paths *paths,
                     bool is_after)
{
    for (size_t i = 1; i < snapshot->holding_count; i++) {
        const struct holding *holding = &snapshot->holdings[i];
        struct path_change *change = &changes[keys[i]];
        int64_t *bytes = is_after ? &change->after : &change->before;
        if (holding->own.bytes > *bytes)
            *change = (struct path_change){paths, holding->step, holding->owner, change->before,
                                           change->after};
        *bytes = add_saturating(*bytes, holding->own.bytes);
    }
}

struct path_changes path_changes_between(const struct snapshot *before,
                                         const struct owner_paths *paths_before,
                                         const struct snapshot *after,
                                         const struct owner_paths *paths_after)
{
    struct names keys = {0};
    name_id *keys_before = path_keys_of(before, paths_before, &keys);
    name_id *keys_after = path_keys_of(after, paths_after, &keys);
    struct path_changes changes = {xcalloc(keys.count, sizeof *changes.items)};
    add_side(changes.items, keys_before, before, paths_before, false);
    add_side(changes.items, keys_after, after, paths_after, true);
    for (size_t i = 0; i < keys.count; i++) {
        if (changes.items[i].before != changes.items[i].after)
            changes.items[changes.count++] = changes.items[i];
    }
    sort_array(changes.items, changes.count, sizeof *changes.items, largest_first);
    free(keys_before);
    free(keys_after);
    names_free(&keys);
    return changes;
}

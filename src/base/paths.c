#include "base/paths.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { FIRST_SLOTS = 64 };

static uint32_t *slot_for(const struct paths *paths, struct path path)
{
    const uint64_t mixed =
        (((uint64_t)path.parent << 32 | path.name) + path.class * UINT64_C(0x1000193)) *
        UINT64_C(0x9E3779B97F4A7C15);
    const size_t mask = paths->slot_count - 1;
    for (size_t i = (size_t)((mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32) & mask;;
         i = (i + 1) & mask) {
        uint32_t *slot = &paths->slots[i];
        if (*slot == 0 || memcmp(&paths->items[*slot - 1], &path, sizeof path) == 0)
            return slot;
    }
}

uint32_t paths_find(const struct paths *paths, struct path path)
{
    return paths->count > 0 ? *slot_for(paths, path) - 1 : NO_PATH;
}

void paths_reserve(struct paths *paths, size_t count)
{
    if (2 * count <= paths->slot_count && paths->slot_count > 0)
        return;
    free(paths->slots);
    paths->slot_count = MAX(paths->slot_count, (size_t)FIRST_SLOTS);
    while (paths->slot_count < 2 * count)
        paths->slot_count *= 2;
    paths->slots = xcalloc(paths->slot_count, sizeof *paths->slots);
    for (size_t i = 0; i < paths->count; i++)
        *slot_for(paths, paths->items[i]) = (uint32_t)i + 1;
}

uint32_t paths_intern(struct paths *paths, struct path path)
{
    paths_reserve(paths, paths->count);
    uint32_t *slot = slot_for(paths, path);
    if (*slot == 0) {
        RESERVE(paths->items, paths->capacity, paths->count + 1);
        paths->items[paths->count++] = path;
        *slot = (uint32_t)paths->count;
    }
    return *slot - 1;
}

void paths_free(struct paths *paths)
{
    free(paths->items);
    free(paths->slots);
    *paths = (struct paths){0};
}

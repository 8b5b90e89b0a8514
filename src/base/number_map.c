#include "base/number_map.h"

#include <stdlib.h>

#include "base/alloc.h"

enum { FIRST_ENTRIES = 256 };

static void grow(struct number_map *map)
{
    const struct number_map old = *map;
    map->mask = old.entries ? 2 * old.mask + 1 : FIRST_ENTRIES - 1;
    map->entries = xcalloc(map->mask + 1, sizeof *map->entries);
    for (size_t i = 0; old.entries && i <= old.mask; i++) {
        if (old.entries[i].key != 0)
            *number_map_entry(map, old.entries[i].key) = old.entries[i];
    }
    free(old.entries);
}

void number_map_set(struct number_map *map, uint64_t key, uint32_t value)
{
    if (2 * map->count >= map->mask)
        grow(map);
    struct number_entry *entry = number_map_entry(map, key);
    map->count += entry->key == 0;
    *entry = (struct number_entry){key, value};
}

void number_map_free(struct number_map *map)
{
    free(map->entries);
    *map = (struct number_map){0};
}

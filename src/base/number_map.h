/* A hash table from 64-bit keys to small numbers. Neither a key nor a value may be 0. */
#ifndef HEAPTOP_BASE_NUMBER_MAP_H
#define HEAPTOP_BASE_NUMBER_MAP_H
#include <stddef.h>
#include <stdint.h>

struct number_entry {
    uint64_t key;
    uint32_t value;
};

/* A zeroed map is empty. */
struct number_map {
    struct number_entry *entries;
    size_t mask; /* their number, less one */
    size_t count;
};

static inline struct number_entry *number_map_entry(const struct number_map *map, uint64_t key)
{
    size_t at = (size_t)((key ^ key >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32) & map->mask;
    while (map->entries[at].key != key && map->entries[at].key != 0)
        at = (at + 1) & map->mask;
    return &map->entries[at];
}

/* 0 if the key is not there. */
static inline uint32_t number_map_get(const struct number_map *map, uint64_t key)
{
    return map->entries ? number_map_entry(map, key)->value : 0;
}

void number_map_set(struct number_map *map, uint64_t key, uint32_t value);
/* Leaves it empty and ready for use. */
void number_map_free(struct number_map *map);

#endif

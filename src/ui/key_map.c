#include "ui/key_map.h"

enum action_id key_map_action(const struct key_map *map, key_code key)
{
    for (enum action_id i = 0; i < ACTION_COUNT; i++) {
        for (size_t j = 0; j < KEYS_PER_ACTION && map->keys[i][j] != PRESS_NONE; j++) {
            if (map->keys[i][j] == key)
                return i;
        }
    }
    return ACTION_COUNT;
}

void key_map_clear(struct key_map *map, enum action_id action)
{
    memset(map->keys[action], 0, sizeof map->keys[0]);
}

bool key_map_bind(struct key_map *map, enum action_id action, key_code key)
{
    const enum action_id owner = key_map_action(map, key);
    if (owner != ACTION_COUNT) {
        key_code *keys = map->keys[owner];
        size_t at = 0;
        while (keys[at] != key)
            at++;
        memmove(keys + at, keys + at + 1, (KEYS_PER_ACTION - 1 - at) * sizeof *keys);
        keys[KEYS_PER_ACTION - 1] = PRESS_NONE;
    }
    for (size_t i = 0; i < KEYS_PER_ACTION; i++) {
        if (map->keys[action][i] == PRESS_NONE) {
            map->keys[action][i] = key;
            return true;
        }
    }
    return false;
}

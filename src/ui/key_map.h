/* Which keys ask for which action. */
#ifndef HEAPTOP_UI_KEY_MAP_H
#define HEAPTOP_UI_KEY_MAP_H

#include "panes/action_id.h"
#include "ui/keys.h"

enum { KEYS_PER_ACTION = 6 };

/* A zeroed map binds nothing. */
struct key_map {
    key_code keys[ACTION_COUNT][KEYS_PER_ACTION]; /* PRESS_NONE after the last */
};

/* ACTION_COUNT if the key is not bound. */
enum action_id key_map_action(const struct key_map *map, key_code key);
void key_map_clear(struct key_map *map, enum action_id action);
/* Takes the key from whichever action had it. False if the action has too many. */
bool key_map_bind(struct key_map *map, enum action_id action, key_code key);

#endif

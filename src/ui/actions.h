/* One table of what keys can do. It feeds the key map, the help, the hint line and the YAML names.
 */
#ifndef HEAPTOP_UI_ACTIONS_H
#define HEAPTOP_UI_ACTIONS_H

#include "ui/keys.h"

struct viewer;

enum { MAX_ACTIONS = 48, KEYS_PER_ACTION = 6 };

struct action {
    const char *name;
    const char *keys; /* the defaults, between blanks */
    const char *help;
    void (*perform)(struct viewer *viewer, int argument);
    int argument;
    bool needs_data;
};

extern const struct action actions[];
extern const size_t action_count;

struct key_map {
    key_code keys[MAX_ACTIONS][KEYS_PER_ACTION]; /* by action; PRESS_NONE after the last */
};

struct key_map key_map_default(void);
/* NULL if there is none. */
const struct action *action_named(struct str name);
const struct action *key_map_action(const struct key_map *map, key_code key);
void key_map_clear(struct key_map *map, const struct action *action);
/* Takes the key from whichever action had it. False if the action has too many. */
bool key_map_bind(struct key_map *map, const struct action *action, key_code key);

#endif

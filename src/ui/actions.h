/* One table of what keys can do. It feeds the key map, the hints and the YAML names. */
#ifndef HEAPTOP_UI_ACTIONS_H
#define HEAPTOP_UI_ACTIONS_H

#include "ui/key_map.h"

struct viewer;
struct command;

struct action {
    const char *name;
    const char *keys; /* the defaults, between blanks */
    void (*perform)(struct viewer *viewer, struct command command);
    int by; /* a direction */
    bool needs_data;

    const char *hint;     /* for the hint line, if a pane lists it */
    bool hints_with_next; /* the keys of the next action are shown beside its own */
    bool (*is_worth_a_hint)(struct viewer *viewer); /* NULL for whenever there is data */
};

extern const struct action actions[ACTION_COUNT];

struct key_map key_map_default(void);

#endif

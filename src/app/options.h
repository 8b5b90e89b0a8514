/* One table of options, which feeds the command line, --help and the YAML `defaults`. */
#ifndef HEAPTOP_APP_OPTIONS_H
#define HEAPTOP_APP_OPTIONS_H

#include "app/settings.h"

struct option_spec {
    const char *name;
    char letter;          /* or zero */
    const char *argument; /* NULL for a switch; in brackets if optional */
    const char *help;
    /* A switch gets "true" or "false". The text lives as long as argv unless `shapes_view`. */
    bool (*set)(struct settings *settings, const char *text, struct buffer *error);
    bool shapes_view; /* so a configuration may set it */
    /* For one that may be repeated: forgets what an earlier source gave. */
    void (*reset)(struct settings *settings);
    const char *heading; /* of the group that it starts in --help, or NULL */
};

extern const struct option_spec option_specs[];
extern const size_t option_count;

/* Finds the closest of some words to a misspelt one. Zero it, set `word`, then offer each. */
struct suggestion {
    struct str word;
    const char *best;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
/* The index of the text among the choices, which end in NULL or after `count`; or -1. */
int choose_word(struct str text, const char *const *choices, size_t count, struct buffer *error);
/* "true", "no", "on" and the like. */
bool read_switch(const char *text, bool *value, struct buffer *error);

#endif

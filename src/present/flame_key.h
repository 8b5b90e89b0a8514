/*
 * What a flame graph's colours mean: the change from the baseline; or else a frame's class or
 * module; or, where frames have neither, how much of the whole each costs by itself.
 */
#ifndef HEAPTOP_PRESENT_FLAME_KEY_H
#define HEAPTOP_PRESENT_FLAME_KEY_H

#include "present/flame.h"
#include "present/theme.h"

enum { MAX_KEY_ENTRIES = 10 };
/* The most that an entry's name takes, and what its swatch and gap take. */
enum { KEY_NAME_CELLS = 24, KEY_ENTRY_CELLS = 4 };

struct key_entry {
    struct str name; /* lives as long as the run */
    rgb colour;
    rgb shade; /* for every other one of a class's frames that call each other */
};

struct flame_key {
    enum { KEY_OF_CHANGES, KEY_OF_CLASSES, KEY_OF_MODULES, KEY_OF_HEAT } kind;
    const char *title;
    struct key_entry entries[MAX_KEY_ENTRIES];
    size_t count; /* zero for a theme without colours */
    const struct theme *theme;
};

/* The classes that cover most of the first `rows` get colours, as many as `width` cells can name.
 */
struct flame_key flame_key_of(const struct flame *flame, const struct theme *theme, size_t rows,
                              int width);
rgb flame_colour(const struct flame *flame, const struct flame_key *key,
                 const struct flame_box *box);

#endif

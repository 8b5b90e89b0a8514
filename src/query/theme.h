/* The colour of each slot and role, whatever it is drawn on. */
#ifndef HEAPTOP_QUERY_THEME_H
#define HEAPTOP_QUERY_THEME_H

#include <stdint.h>

#include "base/str.h"

enum { MAX_PALETTE = 32 };
/* The slots of what is no band. */
enum { SLOT_REST = -1, SLOT_OUTLINE = -2 };

typedef uint32_t rgb;
/* The terminal's own ink or paper. */
#define NO_COLOUR UINT32_MAX

struct theme {
    rgb palette[MAX_PALETTE];
    size_t palette_size;
    rgb rest;
    bool is_dark; /* pictures get a dark background */
    bool is_mono;
    bool colours_flames; /* from the palette, not from the usual warm one */
};

/* What a piece of text is for. */
enum role {
    ROLE_PLAIN,
    ROLE_STRONG,
    ROLE_FAINT,
    ROLE_ACCENT,
    ROLE_GOOD,
    ROLE_WARNING,
    ROLE_ALARM,
    ROLE_FOCUS,
    ROLE_KINDS
};

/* A picture has its own paper, so its inks can have more contrast than a terminal's. */
struct page_colours {
    rgb paper;
    rgb ink;
    rgb faint;
    rgb rule;
    rgb alarm;
};

extern const char *const theme_names[];
bool theme_named(struct str name, struct theme *theme);
rgb theme_colour(const struct theme *theme, int slot);
rgb theme_role_colour(enum role role);
struct page_colours theme_page_colours(const struct theme *theme);

/* "#5f87d7", a number up to 255, or one of the eight basic names. */
bool parse_colour(struct str text, rgb *colour);
/* Of the 256 that terminals number. */
rgb rgb_of_number(int number);
/* Whether dark text reads better on it than light text. */
bool rgb_is_light(rgb colour);

/* `shift` is 16 for red, 8 for green and 0 for blue. */
static inline int rgb_channel(rgb colour, int shift)
{
    return (int)(colour >> shift & 0xFF);
}

#endif

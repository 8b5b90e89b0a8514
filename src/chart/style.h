/* Colours and glyphs: a theme, fitted to what the terminal can show. */
#ifndef HEAPTOP_CHART_STYLE_H
#define HEAPTOP_CHART_STYLE_H

#include <stdint.h>

#include "base/str.h"

enum { MAX_PALETTE = 32, NO_COLOUR = -1 };
/* The slots of what is no band. */
enum { SLOT_REST = -1, SLOT_OUTLINE = -2 };

typedef uint32_t rgb;

struct theme {
    rgb palette[MAX_PALETTE];
    size_t palette_size;
    rgb rest;
    bool is_dark; /* pictures get a dark background */
    bool is_mono;
    bool colours_flames; /* from the palette, not from the usual warm one */
};

struct style {
    struct theme theme;
    int colours; /* 256, 8 or 0 */
    bool is_ascii;
};

enum { BOLD = 1, DIM = 2, REVERSE = 4, UNDERLINE = 8 };

/* Colours are the terminal's numbers, or NO_COLOUR for its default. */
struct pen {
    int16_t ink;
    int16_t paper;
    uint8_t effects;
};

enum role {
    ROLE_PLAIN,
    ROLE_STRONG,
    ROLE_FAINT,
    ROLE_ACCENT,
    ROLE_GOOD,
    ROLE_WARNING,
    ROLE_ALARM,
    ROLE_FOCUS
};

/* How a band is filled. A texture tells bands apart where colours do not suffice. */
struct paint {
    int16_t colour;
    uint32_t texture; /* zero for a solid colour */
};

extern const char *const theme_names[];
bool theme_named(struct str name, struct theme *theme);
/* "#5f87d7", a number up to 255, or one of the eight basic names. */
bool parse_colour(struct str text, rgb *colour);
rgb theme_colour(const struct theme *theme, int slot);
/* Of the 256 that terminals number. */
rgb rgb_of_number(int number);

struct pen style_pen(const struct style *style, enum role role);
struct paint style_paint(const struct style *style, int slot);
/* How many slots look different. */
int style_slots(const struct style *style);
int16_t style_colour(const struct style *style, rgb colour);
/* Whether dark text reads better on it than light text. */
bool rgb_is_light(rgb colour);

static inline const char *style_text(const struct style *style, const char *fancy,
                                     const char *plain)
{
    return style->is_ascii ? plain : fancy;
}

static inline uint32_t style_glyph(const struct style *style, uint32_t fancy, char plain)
{
    return style->is_ascii ? (uint32_t)plain : fancy;
}

#endif

/* A theme fitted to what the terminal can show: pens, textures and glyphs. */
#ifndef HEAPTOP_PRESENT_CELLS_STYLE_H
#define HEAPTOP_PRESENT_CELLS_STYLE_H

#include "present/theme.h"

enum { DIRECT_COLOURS = 1 << 24 };

struct style {
    struct theme theme;
    int colours; /* DIRECT_COLOURS, 256, 8 or 0 */
    bool is_ascii;
};

enum { BOLD = 1, REVERSE = 2, UNDERLINE = 4 };

/* Colours become the terminal's numbers only on output. */
struct pen {
    rgb ink;
    rgb paper;
    uint8_t effects;
};

/* How a band is filled. A texture tells bands apart where colours do not suffice. */
struct paint {
    rgb colour;
    uint32_t texture; /* zero for a solid colour */
};

struct pen style_pen(const struct style *style, enum role role);
/* For text on that colour. */
struct pen style_pen_on(const struct style *style, rgb paper);
struct paint style_paint(const struct style *style, int slot);
struct palette style_palette(const struct style *style);
/* The terminal's nearest colour, or -1 for its default. */
int style_colour_number(const struct style *style, rgb colour);

/* Whether bands are plain colours, two of which can share a cell. */
static inline bool style_is_solid(const struct style *style)
{
    return style->colours > 0 && !style->is_ascii;
}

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

#include "cells/style.h"

#include "base/alloc.h"

enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };

static int distance(rgb a, rgb b)
{
    int sum = 0;
    for (int shift = 0; shift <= 16; shift += 8)
        sum += (rgb_channel(a, shift) - rgb_channel(b, shift)) *
               (rgb_channel(a, shift) - rgb_channel(b, shift));
    return sum;
}

/* The 16 basic colours are left out of the 256, since users redefine them. */
int style_colour_number(const struct style *style, rgb colour)
{
    if (style->colours == 0 || colour == NO_COLOUR)
        return -1;
    if (style->colours < 256) {
        const int middle =
            (rgb_channel(colour, 16) + rgb_channel(colour, 8) + rgb_channel(colour, 0)) / 3;
        const int hue = (rgb_channel(colour, 16) > middle ? RED : 0) |
                        (rgb_channel(colour, 8) > middle ? GREEN : 0) |
                        (rgb_channel(colour, 0) > middle ? BLUE : 0);
        return hue == BLACK && colour != 0 ? WHITE : hue;
    }
    int cube = 16;
    for (int shift = 16, weight = 36; shift >= 0; shift -= 8, weight /= 6) {
        const int level = rgb_channel(colour, shift);
        cube += weight * (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    const int grey = 232 + CLAMP((rgb_channel(colour, 8) - 3) / 10, 0, 23);
    return distance(colour, rgb_of_number(grey)) < distance(colour, rgb_of_number(cube)) ? grey
                                                                                         : cube;
}

struct pen style_pen(const struct style *style, enum role role)
{
    static const struct {
        int basic; /* among eight colours; BLACK for the terminal's own ink */
        uint8_t effects;
        uint8_t effects_without_colour;
    } roles[ROLE_KINDS] = {
        [ROLE_STRONG] = {BLACK, BOLD}, [ROLE_ACCENT] = {CYAN, BOLD},
        [ROLE_GOOD] = {GREEN, BOLD},   [ROLE_WARNING] = {YELLOW, 0, BOLD},
        [ROLE_ALARM] = {RED, BOLD},    [ROLE_FOCUS] = {BLACK, REVERSE},
    };
    struct pen pen = {NO_COLOUR, NO_COLOUR, roles[role].effects};
    if (style->colours == 0)
        pen.effects |= roles[role].effects_without_colour;
    else if (style->colours == 256)
        pen.ink = theme_role_colour(role);
    else if (roles[role].basic != BLACK)
        pen.ink = rgb_of_number(roles[role].basic);
    return pen;
}

static const int basic_hues[] = {BLUE, YELLOW, GREEN, RED, MAGENTA, CYAN};
static const char ascii_textures[] = "#o+x=@*%&$OXHwz8";
static const uint32_t textures[] = {U'█', U'▒', U'▓', U'▚', '#', 'o', '+', 'x',
                                    '=',  '@',  '*',  '%',  '&', '$', 'O', 'H'};

int style_slots(const struct style *style)
{
    if (style->colours == 256)
        return (int)style->theme.palette_size;
    return style->colours == 8 ? 3 * (int)COUNT_OF(basic_hues) : (int)COUNT_OF(textures);
}

struct paint style_paint(const struct style *style, int slot)
{
    if (slot == SLOT_OUTLINE)
        return (struct paint){NO_COLOUR, 0};
    struct paint paint = {style->colours > 0 ? theme_colour(&style->theme, slot) : NO_COLOUR, 0};
    if (slot == SLOT_REST) {
        if (style->is_ascii || style->colours < 256)
            paint.texture = style_glyph(style, U'░', ':');
        if (style->colours == 8)
            paint.colour = NO_COLOUR;
        return paint;
    }

    size_t texture = (size_t)slot % COUNT_OF(textures);
    if (style->colours == 8) {
        paint.colour = rgb_of_number(basic_hues[(size_t)slot % COUNT_OF(basic_hues)]);
        texture = style->is_ascii ? texture : (size_t)slot / COUNT_OF(basic_hues);
    }
    if (style->is_ascii || style->colours == 0 || (style->colours == 8 && texture > 0))
        paint.texture = style_glyph(style, textures[texture], ascii_textures[texture]);
    return paint;
}

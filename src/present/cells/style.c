#include "present/cells/style.h"

#include "base/alloc.h"

enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };

int style_colour_number(const struct style *style, rgb colour)
{
    if (style->colours == 0 || colour == NO_COLOUR)
        return -1;
    /* The lowest numbers still mean the basic colours there. */
    if (style->colours == DIRECT_COLOURS)
        return (int)MAX(colour, (rgb)WHITE + 1);
    if (style->colours == 256)
        return rgb_nearest_number(colour);
    const int middle =
        (rgb_channel(colour, 16) + rgb_channel(colour, 8) + rgb_channel(colour, 0)) / 3;
    const int hue = (rgb_channel(colour, 16) > middle ? RED : 0) |
                    (rgb_channel(colour, 8) > middle ? GREEN : 0) |
                    (rgb_channel(colour, 0) > middle ? BLUE : 0);
    return hue == BLACK && colour != 0 ? WHITE : hue;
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
    else if (style->colours >= 256)
        pen.ink = theme_role_colour(&style->theme, role);
    else if (roles[role].basic != BLACK)
        pen.ink = rgb_of_number(roles[role].basic);
    return pen;
}

struct pen style_pen_on(const struct style *style, rgb paper)
{
    if (style->colours != 8)
        return (struct pen){rgb_is_light(paper) ? 0x121212 : 0xFFFFFF, paper, 0};
    const int hue = style_colour_number(style, paper);
    const bool is_dark = hue == BLACK || hue == BLUE || hue == RED || hue == MAGENTA;
    return (struct pen){is_dark ? 0xFFFFFF : 0x000000, paper, 0};
}

static const rgb basic_hues[] = {0x0000EE, 0xCDCD00, 0x00CD00, 0xCD0000, 0x00CDCD, 0xCD00CD};
static const char ascii_textures[] = "#o+=x@*%&$OXHwz8";
static const uint32_t textures[] = {U'█', U'▒', U'▓', U'▚', '#', 'o', '+', 'x',
                                    '=',  '@',  '*',  '%',  '&', '$', 'O', 'H'};
enum { MOST_TEXTURED_BANDS = 4 };

struct palette style_palette(const struct style *style)
{
    if (style->colours >= 256)
        return theme_palette(&style->theme);
    if (style->colours == 8)
        return (struct palette){basic_hues, COUNT_OF(basic_hues), style->theme.rest, false,
                                COUNT_OF(basic_hues)};
    return (struct palette){NULL, COUNT_OF(textures), 0, true, MOST_TEXTURED_BANDS};
}

struct paint style_paint(const struct style *style, int slot)
{
    if (slot == SLOT_OUTLINE)
        return (struct paint){NO_COLOUR, 0};
    /* A texture is faint on any paper, as no solid colour is. */
    if (slot == SLOT_GARBAGE)
        return (struct paint){style_pen(style, ROLE_FAINT).ink, style_glyph(style, U'⢕', ',')};
    if (slot == SLOT_SLACK)
        return (struct paint){style_pen(style, ROLE_WARNING).ink, style_glyph(style, U'⢷', ';')};
    const struct palette palette = style_palette(style);
    const bool is_rest = slot == SLOT_REST;
    struct paint paint = {NO_COLOUR, 0};
    if (palette.colours)
        paint.colour = is_rest ? palette.rest : palette.colours[(size_t)slot % palette.size];
    if (!style_is_solid(style)) {
        const size_t texture = (size_t)slot % COUNT_OF(textures);
        paint.texture = is_rest ? style_glyph(style, U'░', ':')
                                : style_glyph(style, textures[texture], ascii_textures[texture]);
    }
    return paint;
}

#include "present/theme.h"

#include "base/alloc.h"

enum { MOST_COLOURED_BANDS = 10, MOST_GREY_BANDS = 4 };

/* Mid tones for either kind of paper. Each stays distinct when it is rounded to 256 colours. */
static const rgb balanced[] = {
    0x5B8FDC, 0xF4A95E, 0x55B287, 0xDE6F68, 0xAB8BDF, 0xDDCB66,
    0x5CC8D6, 0xF094B8, 0x6666BC, 0x93CC62, 0xB38D62, 0x1F9094,
};
static const rgb deep[] = {
    0x1F62B5, 0xF0882A, 0x14875A, 0xCF3358, 0x8660D0, 0xB5A51C,
    0x12A9B5, 0xF06BAE, 0x8A5A1C, 0x62AE24, 0x581C8C, 0x0F5F66,
};
/* The hues of Okabe and Ito, then shades that differ from them in lightness. */
static const rgb colour_blind[] = {
    0x005FAF, 0xFFAF00, 0x00AF87, 0xD75F00, 0x5FAFFF, 0xFFFF5F,
    0xD787AF, 0x5F0087, 0xAFD7D7, 0x870000, 0xAFAF5F, 0x005F5F,
};
static const rgb greys[] = {0x262626, 0xBCBCBC, 0x444444, 0xDADADA, 0x121212, 0xA8A8A8};

const char *const theme_names[] = {"default", "dark", "light", "colorblind", "mono", NULL};

static void use_palette(struct theme *theme, const rgb *palette, size_t size)
{
    memcpy(theme->palette, palette, size * sizeof *palette);
    theme->palette_size = size;
}

bool theme_named(struct str name, struct theme *theme)
{
    struct theme chosen = {.rest = 0x6C6C6C};
    use_palette(&chosen, balanced, COUNT_OF(balanced));
    if (str_is(name, "dark")) {
        chosen.is_dark = true;
        chosen.rest = 0x626262;
    } else if (str_is(name, "light")) {
        use_palette(&chosen, deep, COUNT_OF(deep));
        chosen.is_light = true;
        chosen.rest = 0xBCBCBC;
    } else if (str_is(name, "colorblind")) {
        use_palette(&chosen, colour_blind, COUNT_OF(colour_blind));
    } else if (str_is(name, "mono")) {
        use_palette(&chosen, greys, COUNT_OF(greys));
        chosen.is_mono = chosen.is_in_order = true;
    } else if (!str_is(name, "default")) {
        return false;
    }
    *theme = chosen;
    return true;
}

struct palette theme_palette(const struct theme *theme)
{
    return (struct palette){theme->palette, theme->palette_size, theme->rest, theme->is_in_order,
                            theme->is_mono ? MOST_GREY_BANDS : MOST_COLOURED_BANDS};
}

rgb theme_colour(const struct theme *theme, int slot)
{
    if (slot == SLOT_OUTLINE)
        return theme->is_dark ? 0xEEEEEE : 0x262626;
    if (slot == SLOT_GARBAGE)
        return theme->is_dark ? 0x2C2F36 : 0xE6E6E6;
    if (slot == SLOT_SLACK)
        return theme->is_dark ? 0x4D4030 : 0xF0DFC0;
    return slot == SLOT_REST ? theme->rest : theme->palette[(size_t)slot % theme->palette_size];
}

rgb theme_role_colour(const struct theme *theme, enum role role)
{
    /* These read on light and on dark terminals. */
    static const rgb mid_tones[ROLE_KINDS] = {
        [ROLE_PLAIN] = NO_COLOUR, [ROLE_STRONG] = NO_COLOUR, [ROLE_FAINT] = 0x808080,
        [ROLE_ACCENT] = 0x5F87D7, [ROLE_GOOD] = 0x00AF5F,    [ROLE_WARNING] = 0xD78700,
        [ROLE_ALARM] = 0xFF5F5F,  [ROLE_FOCUS] = NO_COLOUR,  [ROLE_GRID] = 0x6C6C6C,
    };
    static const rgb deep_tones[ROLE_KINDS] = {
        [ROLE_PLAIN] = NO_COLOUR, [ROLE_STRONG] = NO_COLOUR, [ROLE_FAINT] = 0x626262,
        [ROLE_ACCENT] = 0x005FAF, [ROLE_GOOD] = 0x008700,    [ROLE_WARNING] = 0xAF5F00,
        [ROLE_ALARM] = 0xD70000,  [ROLE_FOCUS] = NO_COLOUR,  [ROLE_GRID] = 0x9E9E9E,
    };
    return theme->is_light ? deep_tones[role] : mid_tones[role];
}

struct page_colours theme_page_colours(const struct theme *theme)
{
    static const struct page_colours dark = {0x16181D, 0xE4E4E4, 0x9E9E9E, 0x33363D, 0xFF8787};
    static const struct page_colours light = {0xFFFFFF, 0x1C1C1C, 0x6C6C6C, 0xE4E4E4, 0xC0252B};
    return theme->is_dark ? dark : light;
}

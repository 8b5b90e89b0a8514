#include "query/theme.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"

/* All of these are in the 256-colour cube, so the screen and the pictures agree. */
static const rgb balanced[] = {
    0x5F87D7, 0xFFAF5F, 0x5FAF87, 0xD75F5F, 0xAF87D7, 0xD7D75F, 0x5FD7D7, 0xFF87AF, 0xAF875F,
    0x87D75F, 0x5F5FAF, 0xD75F00, 0x008787, 0xAF5FAF, 0x878700, 0x87AFFF, 0xFFD7AF, 0x875F5F,
};
static const rgb deep[] = {
    0x005FAF, 0xFF8700, 0x00875F, 0xD7005F, 0x875FD7, 0xAFAF00, 0x00AFAF, 0xFF5FAF, 0x875F00,
    0x5FAF00, 0x5F0087, 0xAF5F00, 0x005F5F, 0xAF00AF, 0x5F5F00, 0x5F87FF, 0xD7875F, 0x870000,
};
/* The hues of Okabe and Ito, then shades that differ from them in lightness. */
static const rgb colour_blind[] = {
    0x005FAF, 0xFFAF00, 0x00AF87, 0xD75F00, 0x5FAFFF, 0xFFFF5F,
    0xD787AF, 0x5F0087, 0xAFD7D7, 0x870000, 0xAFAF5F, 0x005F5F,
};
static const rgb greys[] = {0x303030, 0xBCBCBC, 0x585858, 0xDADADA, 0x767676, 0x121212, 0xA8A8A8};

const char *const theme_names[] = {"default", "dark", "light", "colorblind", "mono", NULL};

static void use_palette(struct theme *theme, const rgb *palette, size_t size)
{
    memcpy(theme->palette, palette, size * sizeof *palette);
    theme->palette_size = size;
}

bool theme_named(struct str name, struct theme *theme)
{
    struct theme chosen = {.rest = 0x8A8A8A};
    use_palette(&chosen, balanced, COUNT_OF(balanced));
    if (str_is(name, "dark")) {
        chosen.is_dark = true;
        chosen.rest = 0x626262;
    } else if (str_is(name, "light")) {
        use_palette(&chosen, deep, COUNT_OF(deep));
        chosen.rest = 0xBCBCBC;
    } else if (str_is(name, "colorblind")) {
        use_palette(&chosen, colour_blind, COUNT_OF(colour_blind));
        chosen.colours_flames = true;
    } else if (str_is(name, "mono")) {
        use_palette(&chosen, greys, COUNT_OF(greys));
        chosen.is_mono = chosen.colours_flames = true;
    } else if (!str_is(name, "default")) {
        return false;
    }
    *theme = chosen;
    return true;
}

rgb rgb_of_number(int number)
{
    static const rgb basic[] = {
        0x000000, 0xCD0000, 0x00CD00, 0xCDCD00, 0x0000EE, 0xCD00CD, 0x00CDCD, 0xE5E5E5,
        0x7F7F7F, 0xFF0000, 0x00FF00, 0xFFFF00, 0x5C5CFF, 0xFF00FF, 0x00FFFF, 0xFFFFFF,
    };
    static const rgb levels[] = {0x00, 0x5F, 0x87, 0xAF, 0xD7, 0xFF};
    if (number < 16)
        return basic[number];
    if (number >= 232)
        return (rgb)(8 + 10 * (number - 232)) * 0x010101;
    number -= 16;
    return levels[number / 36] << 16 | levels[number / 6 % 6] << 8 | levels[number % 6];
}

bool parse_colour(struct str text, rgb *colour)
{
    static const char *const names[] = {"black", "red",     "green", "yellow",
                                        "blue",  "magenta", "cyan",  "white"};
    int64_t number = INT64_MAX;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        number = str_is_caseless(text, names[i]) ? (int64_t)i : number;
    if (number != INT64_MAX || (parse_count(text, &number) == NUMBER_OK && number < 256)) {
        *colour = rgb_of_number((int)number);
        return true;
    }
    const struct label digits = label_printf("%.*s", STR_ARG(str_head(str_from(text, 1), 8)));
    *colour = (rgb)strtoul(digits.text, NULL, 16);
    return str_starts(text, "#") && text.length == 7 &&
           strspn(digits.text, "0123456789abcdefABCDEF") == 6;
}

rgb theme_colour(const struct theme *theme, int slot)
{
    if (slot == SLOT_OUTLINE)
        return theme->is_dark ? 0xEEEEEE : 0x262626;
    return slot == SLOT_REST ? theme->rest : theme->palette[(size_t)slot % theme->palette_size];
}

/* Mid tones, which read on light and on dark terminals. */
rgb theme_role_colour(enum role role)
{
    static const rgb colours[ROLE_KINDS] = {
        [ROLE_PLAIN] = NO_COLOUR, [ROLE_STRONG] = NO_COLOUR, [ROLE_FAINT] = 0x808080,
        [ROLE_ACCENT] = 0x5F87D7, [ROLE_GOOD] = 0x00AF5F,    [ROLE_WARNING] = 0xD78700,
        [ROLE_ALARM] = 0xFF5F5F,  [ROLE_FOCUS] = NO_COLOUR,
    };
    return colours[role];
}

struct page_colours theme_page_colours(const struct theme *theme)
{
    static const struct page_colours dark = {0x16181D, 0xE4E4E4, 0x9E9E9E, 0x33363D, 0xFF8787};
    static const struct page_colours light = {0xFFFFFF, 0x1C1C1C, 0x6C6C6C, 0xE4E4E4, 0xC0252B};
    return theme->is_dark ? dark : light;
}

bool rgb_is_light(rgb colour)
{
    return 3 * rgb_channel(colour, 16) + 6 * rgb_channel(colour, 8) + rgb_channel(colour, 0) > 1150;
}

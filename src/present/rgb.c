#include "present/rgb.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"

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

bool rgb_is_light(rgb colour)
{
    return 3 * rgb_channel(colour, 16) + 6 * rgb_channel(colour, 8) + rgb_channel(colour, 0) > 1150;
}

static int squared_difference(rgb a, rgb b)
{
    int sum = 0;
    for (int shift = 0; shift <= 16; shift += 8)
        sum += (rgb_channel(a, shift) - rgb_channel(b, shift)) *
               (rgb_channel(a, shift) - rgb_channel(b, shift));
    return sum;
}

int rgb_nearest_number(rgb colour)
{
    int cube = 16;
    for (int shift = 16, weight = 36; shift >= 0; shift -= 8, weight /= 6) {
        const int level = rgb_channel(colour, shift);
        cube += weight * (level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40);
    }
    const int grey = 232 + CLAMP((rgb_channel(colour, 8) - 3) / 10, 0, 23);
    return squared_difference(colour, rgb_of_number(grey)) <
                   squared_difference(colour, rgb_of_number(cube))
               ? grey
               : cube;
}

static double linear_light(rgb colour, int shift)
{
    const double level = rgb_channel(colour, shift) / 255.0;
    return level <= 0.04045 ? level / 12.92 : pow((level + 0.055) / 1.055, 2.4);
}

struct oklab rgb_to_oklab(rgb colour)
{
    const double red = linear_light(colour, 16);
    const double green = linear_light(colour, 8);
    const double blue = linear_light(colour, 0);
    /* The responses of the eye's long, medium and short cones. */
    const double l = cbrt(0.412221 * red + 0.536333 * green + 0.051446 * blue);
    const double m = cbrt(0.211903 * red + 0.680700 * green + 0.107397 * blue);
    const double s = cbrt(0.088302 * red + 0.281719 * green + 0.629979 * blue);
    return (struct oklab){0.210454 * l + 0.793618 * m - 0.004072 * s,
                          1.977998 * l - 2.428592 * m + 0.450594 * s,
                          0.025904 * l + 0.782772 * m - 0.808676 * s};
}

double oklab_distance(struct oklab a, struct oklab b)
{
    return hypot(a.lightness - b.lightness, hypot(a.a - b.a, a.b - b.b));
}

rgb rgb_tint(rgb colour)
{
    rgb pale = 0;
    for (int shift = 0; shift <= 16; shift += 8)
        pale |= (rgb)(rgb_channel(colour, shift) * 3 / 4 + 0xFF / 4) << shift;
    return pale;
}

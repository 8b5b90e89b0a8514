/* Colours: their spellings, the numbers that terminals give them, and how far apart they look. */
#ifndef HEAPTOP_PRESENT_RGB_H
#define HEAPTOP_PRESENT_RGB_H

#include <stdint.h>

#include "base/str.h"

typedef uint32_t rgb;
/* The terminal's own ink or paper. */
#define NO_COLOUR UINT32_MAX

/* A colour in Björn Ottosson's OKLab, where equal distances look equal. Black to white is 1. */
struct oklab {
    double lightness;
    double a;
    double b;
};

/* "#5f87d7", a number up to 255, or one of the eight basic names. */
bool parse_colour(struct str text, rgb *colour);
/* Of the 256 that terminals number. */
rgb rgb_of_number(int number);
/* Never one of the 16 basic colours, since users redefine those. */
int rgb_nearest_number(rgb colour);
/* Whether dark text reads better on it than light text. */
bool rgb_is_light(rgb colour);
/* A quarter of the way to white. */
rgb rgb_tint(rgb colour);
struct oklab rgb_to_oklab(rgb colour);
double oklab_distance(struct oklab a, struct oklab b);

/* `shift` is 16 for red, 8 for green and 0 for blue. */
static inline int rgb_channel(rgb colour, int shift)
{
    return (int)(colour >> shift & 0xFF);
}

#endif

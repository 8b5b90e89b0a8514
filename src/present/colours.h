/*
 * Gives names their colours. A name has a favourite, so it looks the same in every run and output,
 * unless a larger band has taken it or a neighbour looks too much like it.
 */
#ifndef HEAPTOP_PRESENT_COLOURS_H
#define HEAPTOP_PRESENT_COLOURS_H

#include "present/theme.h"
#include "query/colour_memory.h"

/* Between neighbours, in OKLab, both as given and as rounded to 256 colours. */
static const double least_colour_distance = 0.15;

/* Names that are drawn one upon the other, unless all touch. */
struct colour_request {
    const struct str *names;
    size_t count;
    size_t beside_rest; /* the one that touches the grey rest, or NO_PLACE */
    struct palette palette;
    bool is_excerpt; /* of the usual picture, whose colours it keeps where it can */
    bool all_touch;  /* as a flame graph's classes may; they differ as far as the palette allows */
};

/* Fills in a slot for each name. The memory may be NULL. */
void colours_assign(struct colour_memory *memory, struct colour_request request, int *slots);

#endif

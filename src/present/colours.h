/*
 * Gives names their colours. A name has a favourite, so it looks the same in every run and output,
 * unless a larger band has taken it or a neighbour looks too much like it.
 */
#ifndef HEAPTOP_PRESENT_COLOURS_H
#define HEAPTOP_PRESENT_COLOURS_H

#include "present/theme.h"

#define NO_PLACE SIZE_MAX

/* Between neighbours, in OKLab, both as given and as rounded to 256 colours. */
static const double least_colour_distance = 0.15;

/* Keeps a band's colour, and its place in the stack, steady from one frame to the next. */
struct colour_memory;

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

struct colour_memory *colour_memory_new(void);
void colour_memory_free(struct colour_memory *memory);
/* Bands keep their colours, but not their places. The memory may be NULL. */
void colour_memory_forget_order(struct colour_memory *memory);
/* The name's place in the latest stack, and its slot; false if it was not in it. */
bool colour_memory_recall(const struct colour_memory *memory, struct str name, size_t *place,
                          int *slot);

#endif

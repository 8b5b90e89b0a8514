/* Keeps a band's colour, and its place in the stack, steady from one frame to the next. */
#ifndef HEAPTOP_QUERY_COLOURS_H
#define HEAPTOP_QUERY_COLOURS_H

#include <stdint.h>

#include "base/str.h"

#define NO_PLACE SIZE_MAX

struct colour_memory;

struct colour_memory *colour_memory_new(void);
void colour_memory_free(struct colour_memory *memory);
/* Gives a slot to each of the names that are drawn now, in stack order. Neighbours differ. */
void colour_memory_assign(struct colour_memory *memory, const struct str *names, size_t count,
                          int slot_count, int *slots);
/* Bands keep their colours, but not their places. The memory may be NULL. */
void colour_memory_forget_order(struct colour_memory *memory);
/* The name's place in the latest stack, and its slot; false if it was not in it. */
bool colour_memory_recall(const struct colour_memory *memory, struct str name, size_t *place,
                          int *slot);

#endif

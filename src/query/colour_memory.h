/* Keeps a band's colour, and its place in the stack, steady from one frame to the next. */
#ifndef HEAPTOP_QUERY_COLOUR_MEMORY_H
#define HEAPTOP_QUERY_COLOUR_MEMORY_H

#include <stdint.h>

#include "base/str.h"

#define NO_PLACE SIZE_MAX

struct colour_memory;

struct colour_memory *colour_memory_new(void);
void colour_memory_free(struct colour_memory *memory);
/* Replaces the latest stack. A slot is a colour's number in the palette. */
void colour_memory_store(struct colour_memory *memory, const struct str *names, const int *slots,
                         size_t count);
/* Bands keep their colours, but not their places. The memory may be NULL. */
void colour_memory_forget_order(struct colour_memory *memory);
/* The name's place in the latest stack, and its slot; false if it was not in it. */
bool colour_memory_recall(const struct colour_memory *memory, struct str name, size_t *place,
                          int *slot);

#endif

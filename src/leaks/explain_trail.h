/* Says what sort of leak a trail leads to, and what mends it. */
#ifndef HEAPTOP_LEAKS_EXPLAIN_TRAIL_H
#define HEAPTOP_LEAKS_EXPLAIN_TRAIL_H
#include "base/buffer.h"
#include "leaks/finding.h"

/* The spelling in JSON. */
const char *leak_sort_name(enum leak_sort sort);
/* Adds whole sentences. None of them holds text from the input. */
void explain_trail(const struct finding *finding, struct buffer *text);

#endif

/* Whether a floor is still rising: a leak has to fit it better than any harmless curve. */
#ifndef HEAPTOP_LEAKS_RISE_H
#define HEAPTOP_LEAKS_RISE_H

#include "leaks/floor.h"

/* The line needs RISE_MIN_POINTS. */
bool rise_find(const struct floor_line *line, struct rise *found);

#endif

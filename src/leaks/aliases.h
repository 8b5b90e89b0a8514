/* Retainer sets change their numbers between samples, so one set can appear as several bands. */
#ifndef HEAPTOP_LEAKS_ALIASES_H
#define HEAPTOP_LEAKS_ALIASES_H

#include "leaks/floor.h"

/* The candidates: the larger bands that have a number, and that some samples lack. */
struct aliases {
    name_id bands[MAX_ALIASED_BANDS];
    size_t count;
};

struct aliases aliases_of(const struct series *series);
/*
 * The floor of the band together with those that differ only in their number and take turns with
 * it. False if one of those is in more samples, and so stands for it.
 */
bool aliases_floor(const struct aliases *aliases, const struct series *series, size_t band,
                   struct floor_line *line);

#endif

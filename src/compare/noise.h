/* How far a time differs between two runs of the same work. Sizes and counts repeat exactly. */
#ifndef HEAPTOP_COMPARE_NOISE_H
#define HEAPTOP_COMPARE_NOISE_H

#include <stdbool.h>

/* In microseconds. `whole` is the larger of the two runs' totals. False if they are equal. */
bool is_within_noise(double before, double after, double whole);

#endif

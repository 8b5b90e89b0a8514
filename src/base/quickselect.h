/* Order statistics without sorting. */
#ifndef HEAPTOP_BASE_QUICKSELECT_H
#define HEAPTOP_BASE_QUICKSELECT_H

#include <stddef.h>

/* The value that would stand at `rank` in descending order. Shuffles the array. */
double quickselect_descending(double *values, size_t count, size_t rank);
/* Zero for no values. Shuffles the array. */
double quickselect_median(double *values, size_t count);

#endif

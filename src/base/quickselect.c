#include "base/quickselect.h"

static void swap(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

/* Three-way partitions, since profiles are full of equal values. */
double quickselect_descending(double *values, size_t count, size_t rank)
{
    size_t low = 0;
    size_t high = count;
    for (size_t seed = 1;;) {
        seed = seed * 1103515245 + 12345;
        const double pivot = values[low + (seed >> 8) % (high - low)];
        size_t above_end = low;
        size_t below_start = high;
        for (size_t i = low; i < below_start;) {
            if (values[i] > pivot)
                swap(&values[i++], &values[above_end++]);
            else if (values[i] < pivot)
                swap(&values[i], &values[--below_start]);
            else
                i++;
        }
        if (rank < above_end)
            high = above_end;
        else if (rank >= below_start)
            low = below_start;
        else
            return pivot;
    }
}

double quickselect_median(double *values, size_t count)
{
    if (count == 0)
        return 0;
    const double upper = quickselect_descending(values, count, (count - 1) / 2);
    return count % 2 ? upper : (upper + quickselect_descending(values, count, count / 2)) / 2;
}

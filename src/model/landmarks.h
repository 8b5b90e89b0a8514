/* A few whole samples of a column, spread evenly over its time, and its highest one. */
#ifndef HEAPTOP_MODEL_LANDMARKS_H
#define HEAPTOP_MODEL_LANDMARKS_H

#include "format/sample.h"

enum { MAX_LANDMARKS = 32 };

struct landmark {
    double time;
    int64_t total;
    size_t count;
    uint32_t *keys;
    int64_t *values;
};

/* Zeroed, it is empty. */
struct landmarks {
    struct landmark items[MAX_LANDMARKS];
    size_t count;
    size_t entries; /* of all the items together */
    double spacing;
    struct landmark peak;
};

void landmarks_add(struct landmarks *landmarks, const struct sample *sample);
/* The latest that is not after the time, or else the first. There must be one. It is borrowed. */
struct sample landmarks_until(const struct landmarks *landmarks, double time);
void landmarks_free(struct landmarks *landmarks);

#endif

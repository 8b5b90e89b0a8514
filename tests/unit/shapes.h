/* Generated bands, leaking and healthy, on which the leak finder is measured. */
#ifndef HEAPTOP_TESTS_SHAPES_H
#define HEAPTOP_TESTS_SHAPES_H

#include "random.h"

enum shape {
    SHAPE_LINEAR,
    SHAPE_ACCELERATING,
    SHAPE_STEPWISE,
    SHAPE_LATE,
    SHAPE_ON_LARGE_BASE,
    SHAPE_UNDER_SAWTOOTH,
    LEAKING_SHAPES,

    SHAPE_FLAT = LEAKING_SHAPES,
    SHAPE_CACHE,
    SHAPE_RAMP,
    SHAPE_SAWTOOTH,
    SHAPE_CACHE_UNDER_SAWTOOTH,
    SHAPE_WAVE,
    SHAPE_SPIKE,
    SHAPE_STEP,
    SHAPE_PHASE,
    SHAPE_SHRINKING,
    SHAPES
};

extern const char *const shape_names[SHAPES];

/* Positions and lengths are parts of the run, from 0 to 1. Heights are bytes. */
struct shaped_band {
    enum shape shape;
    bool is_rounded; /* the second form of a cache, a ramp or a phase */
    double base;
    double rise;
    double from;
    double length;
    double power;
    double swing; /* of a sawtooth or a wave */
    double period;
    double phase;

    double noise; /* relative to the value: a standard deviation if normal, else a bound */
    bool is_normal;
    double memory; /* how much of its noise a sample hands on to the next */
    double drift;
};

struct shaped_band shaped_band_new(struct random *random, enum shape shape, size_t samples);
/* Call with positions in order. */
int64_t shaped_band_value(struct shaped_band *band, struct random *random, double position);

#endif

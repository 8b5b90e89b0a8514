#include "shapes.h"

#include <math.h>

#include "base/alloc.h"

const char *const shape_names[SHAPES] = {
    "linear", "accelerating", "stepwise", "late",      "on a large base",        "under a sawtooth",
    "flat",   "cache",        "ramp",     "sawtooth",  "cache under a sawtooth", "wave",
    "spike",  "step",         "phase",    "shrinking",
};

static void add_swing(struct shaped_band *band, struct random *random, size_t samples,
                      double longest_period)
{
    const double shortest_period = 2.5 / (double)samples;
    band->swing = band->base * random_scale(random, 0.2, 5);
    band->period = random_scale(
        random, random_chance(random, 0.5) ? shortest_period : MAX(shortest_period, 0.02),
        longest_period);
    if (random_chance(random, 0.3))
        band->period = ceil(band->period * (double)(samples - 1)) / (double)(samples - 1);
}

static void shape_leak(struct shaped_band *band, struct random *random, size_t samples)
{
    if (band->shape == SHAPE_ACCELERATING) {
        band->power = random_between(random, 1.5, 4);
    } else if (band->shape == SHAPE_STEPWISE) {
        band->period = 1 / random_scale(random, 5, 25);
    } else if (band->shape == SHAPE_LATE) {
        band->from = random_between(random, 0.3, 0.75);
    } else if (band->shape == SHAPE_ON_LARGE_BASE) {
        /* No method finds a leak that is smaller than the noise. */
        band->rise = band->base * random_scale(random, 0.005, 0.5);
        band->noise = MIN(band->noise, band->rise / band->base / 10);
    } else if (band->shape == SHAPE_UNDER_SAWTOOTH) {
        add_swing(band, random, samples, 1.0 / 6);
        band->rise = MAX(band->base, band->swing * random_scale(random, 0.4, 5));
    }
}

static void shape_healthy(struct shaped_band *band, struct random *random, size_t samples)
{
    if (band->shape == SHAPE_CACHE || band->shape == SHAPE_CACHE_UNDER_SAWTOOTH) {
        band->length = random_between(random, 0.02, 0.25);
        band->from = band->is_rounded ? random_between(random, 0.1, 0.5) : 0;
    } else if (band->shape == SHAPE_RAMP) {
        const double end = random_between(random, 0.15, 0.8);
        band->from = random_chance(random, 0.5) ? 0 : random_between(random, 0, end - 0.1);
        band->length = end - band->from;
    } else if (band->shape == SHAPE_SPIKE) {
        band->from = random_between(random, 0, 1);
        band->length = MAX(1 / (double)samples, random_between(random, 0, 0.03));
    } else if (band->shape == SHAPE_STEP) {
        band->from = random_between(random, 0.02, 0.98);
    } else if (band->shape == SHAPE_PHASE) {
        band->from = random_between(random, 0, 0.8);
        band->length = random_between(random, 0.1, 0.95 - band->from);
    } else if (band->shape == SHAPE_FLAT && random_chance(random, 0.3)) {
        band->memory = random_between(random, 0, 0.6);
    }
    if (band->shape == SHAPE_SAWTOOTH || band->shape == SHAPE_CACHE_UNDER_SAWTOOTH ||
        band->shape == SHAPE_WAVE)
        add_swing(band, random, samples, band->shape == SHAPE_SAWTOOTH ? 1.0 / 3 : 1.0 / 5);
}

struct shaped_band shaped_band_new(struct random *random, enum shape shape, size_t samples)
{
    const double size = random_scale(random, 2e3, 1e8);
    struct shaped_band band = {.shape = shape, .power = 1, .period = 1};
    band.base = size / (1 + random_scale(random, 1, 50));
    band.rise = size - band.base;
    band.is_rounded = random_chance(random, 0.3);
    band.phase = random_chance(random, 0.3) ? 0 : random_between(random, 0, 1);
    band.noise = random_chance(random, 0.15)  ? 0
                 : random_chance(random, 0.5) ? random_between(random, 0, 0.1)
                                              : random_scale(random, 0.001, 0.1);
    band.is_normal = random_chance(random, 0.5);
    if (shape == SHAPE_FLAT || shape == SHAPE_ON_LARGE_BASE)
        band.base = size;
    (shape < LEAKING_SHAPES ? shape_leak : shape_healthy)(&band, random, samples);
    return band;
}

/* How much of the rise has come. */
static double progress(const struct shaped_band *band, double position)
{
    const double along = band->length > 0 ? (position - band->from) / band->length : 0;
    const double within = CLAMP(along, 0, 1);
    switch (band->shape) {
    case SHAPE_STEPWISE:
        return floor(position / band->period + band->phase) * band->period;
    case SHAPE_FLAT:
    case SHAPE_SAWTOOTH:
    case SHAPE_WAVE:
        return 0;
    case SHAPE_CACHE:
    case SHAPE_CACHE_UNDER_SAWTOOTH:
        return band->is_rounded ? 1 / (1 + exp(-2.5 * along)) : 1 - exp(-along);
    case SHAPE_RAMP:
        return band->is_rounded ? within * within : within;
    case SHAPE_STEP:
        return position >= band->from;
    case SHAPE_SPIKE:
        return along >= 0 && along < 1;
    case SHAPE_PHASE:
        return along < 0 || along >= 1 ? 0
               : band->is_rounded      ? sin(M_PI * along)
                                       : MIN(2 * along, 1);
    case SHAPE_SHRINKING:
        return 1 - position;
    default:
        return pow(MAX(position - band->from, 0) / (1 - band->from), band->power);
    }
}

int64_t shaped_band_value(struct shaped_band *band, struct random *random, double position)
{
    const double turns = position / band->period + band->phase + 1e-9;
    const double swung =
        band->shape == SHAPE_WAVE ? (1 + sin(2 * M_PI * turns)) / 2 : turns - floor(turns);
    const double value = band->base + band->rise * progress(band, position) + band->swing * swung;
    const double fresh = band->is_normal ? random_normal(random) : random_between(random, -1, 1);
    band->drift = band->memory * band->drift + sqrt(1 - band->memory * band->memory) * fresh;
    return llround(MAX(value * (1 + band->noise * band->drift), 1));
}

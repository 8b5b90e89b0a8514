#include "compare/noise.h"

#include <math.h>

#include "base/alloc.h"

static const double one_second = 1e6;
/*
 * Pauses and cache misses add up like a random walk, so they grow with the root of the time. Two
 * runs of one Lean or Coq file on a shared machine differed by up to 0.28 of the root of a second.
 */
static const double jitter = 0.3;
/* The machine's own speed drifts, however long the run. */
static const double drift = 0.05;
/* So that a short profile can still change. */
static const double most_of_whole = 0.2;

bool is_within_noise(double before, double after, double whole)
{
    const double larger = MAX(before, after);
    const double noise = MIN(jitter * sqrt(larger * one_second), most_of_whole * whole);
    return before != after && fabs(after - before) <= MAX(noise, drift * larger);
}

#include "random.h"

#include <math.h>

/* SplitMix64. */
uint64_t random_bits(struct random *random)
{
    uint64_t bits = random->state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return bits ^ bits >> 31;
}

size_t random_below(struct random *random, size_t bound)
{
    return (size_t)(random_bits(random) % bound);
}

double random_between(struct random *random, double low, double high)
{
    return low + (high - low) * (double)(random_bits(random) >> 11) * 0x1p-53;
}

bool random_chance(struct random *random, double probability)
{
    return random_between(random, 0, 1) < probability;
}

double random_scale(struct random *random, double low, double high)
{
    return exp(random_between(random, log(low), log(high)));
}

double random_normal(struct random *random)
{
    const double radius = sqrt(-2 * log(1 - random_between(random, 0, 1)));
    return radius * cos(random_between(random, 0, 2 * M_PI));
}

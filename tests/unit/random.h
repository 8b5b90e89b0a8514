/* Seeded random numbers that are the same on every system. */
#ifndef HEAPTOP_TESTS_RANDOM_H
#define HEAPTOP_TESTS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any state is a good seed. */
struct random {
    uint64_t state;
};

uint64_t random_bits(struct random *random);
size_t random_below(struct random *random, size_t bound);
bool random_chance(struct random *random, double probability);
double random_between(struct random *random, double low, double high);
/* Every order of magnitude is equally likely. */
double random_scale(struct random *random, double low, double high);
/* Mean 0, standard deviation 1. */
double random_normal(struct random *random);

#endif

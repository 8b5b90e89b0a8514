/*
 * A second sink on a profile, for what heaptop measures itself. It adds its columns after the
 * others of the present run, and starts no run: a profile that the program writes may still come.
 */
#ifndef HEAPTOP_MODEL_MEASUREMENTS_H
#define HEAPTOP_MODEL_MEASUREMENTS_H

#include "model/profile.h"

struct measurements {
    struct sink sink;
    struct profile *profile;
};

struct measurements measurements_of(struct profile *profile);

#endif

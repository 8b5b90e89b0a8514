/*
 * The sink for a compiler's profile, which joins the run of heaptop's own measurements. That run
 * keeps its format, its title and its default column, and its columns their positions.
 */
#ifndef HEAPTOP_MODEL_ANNEX_H
#define HEAPTOP_MODEL_ANNEX_H

#include "model/profile.h"

struct annex {
    struct sink sink;
    struct profile *profile; /* borrowed */
};

/* Its parser must be named rather than detected, since the run cannot be discarded. */
struct annex annex_of(struct profile *profile);

#endif

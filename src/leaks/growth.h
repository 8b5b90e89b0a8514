/* Measures how a floor has grown, and decides how far that can be trusted. */
#ifndef HEAPTOP_LEAKS_GROWTH_H
#define HEAPTOP_LEAKS_GROWTH_H

#include "leaks/evidence.h"
#include "leaks/finding.h"

struct band_growth {
    name_id band;
    struct growth growth;
};

/* Measures a floor that rises to its end. */
struct growth growth_of_leak(const struct evidence *evidence, const struct floor_line *line,
                             struct rise rise);
/* False unless the floor rose as a leak does for much of the run, and has since been released. */
bool growth_of_buildup(const struct evidence *evidence, const struct floor_line *line,
                       struct growth *growth);
/* Whether no collection has tested it yet, and earlier ones have emptied the same band. */
bool growth_is_garbage(const struct growth *growth);
/* Whether other bands have steadily lost what these gained, so that the bytes only moved. */
bool growth_has_moved(const struct evidence *evidence, const struct band_growth *growths,
                      size_t count);

#endif

/* Where in the source a band's memory is made. */
#ifndef HEAPTOP_LEAKS_PLACE_H
#define HEAPTOP_LEAKS_PLACE_H

#include "leaks/finding.h"
#include "model/run.h"

/* From what its producer has told, or else from its name. */
struct source_place place_of_band(const struct run *run, size_t column, name_id band);
/* The best that is known of its bands: the program's own code first, then a line. */
struct source_place place_of_finding(const struct run *run, const struct finding *finding);

/* The code that a step is named after. */
struct source_place place_of_step(const struct owner_paths *paths, uint32_t step);
/* The code, or else the declaration of the field, that would have to change. */
struct source_place place_of_trail(const struct owner_paths *paths, const struct trail *trail);

static inline bool place_is_known(const struct source_place *place)
{
    return place->module.length + place->function.length + place->file.length > 0;
}

#endif

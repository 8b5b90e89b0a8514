/*
 * Lets a series take a sample in which few of many bands have changed, at the cost of those few.
 * The other bands fall behind, and are brought up to date together by carry_settle.
 */
#ifndef HEAPTOP_MODEL_CARRY_H
#define HEAPTOP_MODEL_CARRY_H

#include "model/series.h"

/* Call before the series takes the sample. Brings the bands that change up to the step before. */
void carry_begin_step(struct series *series, const struct sample *sample);
/* Call after it. True once so many steps are waiting that history needs a slice of them. */
bool carry_end_step(struct series *series, const struct sample *sample);
/* Returns the highest of the waiting samples. It is valid until carry_end. */
struct sample carry_settle(struct series *series);
/* Widens the slice of that sample over all that waited, and forgets them. */
void carry_end(struct series *series, struct slice *slice);
void carry_free(struct carry *carry);

#endif

/* Whether one band's floor is still rising: a leak has to fit it better than any harmless curve. */
#ifndef HEAPTOP_ANALYSIS_RISE_H
#define HEAPTOP_ANALYSIS_RISE_H

#include "analysis/floor.h"
#include "analysis/leak.h"

/* Sets the suspect's rate and onset. The series needs LEAK_MIN_SAMPLES. */
bool rise_find(const struct series *series, const struct ending *ending, size_t band,
               struct suspect *suspect);

#endif

/* Which calls lead to the growth of a malloc heap, and which of the callers is to blame. */
#ifndef HEAPTOP_LEAKS_CALLERS_H
#define HEAPTOP_LEAKS_CALLERS_H

#include "leaks/evidence.h"
#include "leaks/finding.h"

/* Whether the column's stacks have paths of frames. */
bool column_has_callers(const struct run *run, size_t column);
/* Gives a finding in such a column its trail, and the place of the caller that is to blame. */
void callers_trace(const struct run *run, struct finding *finding);

#endif

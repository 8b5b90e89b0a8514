/* Resident memory that rises while the heap does not. */
#ifndef HEAPTOP_ANALYSIS_OFF_HEAP_H
#define HEAPTOP_ANALYSIS_OFF_HEAP_H

#include "analysis/evidence.h"
#include "analysis/finding.h"

/* The evidence is about the heap. */
bool off_heap_find(const struct evidence *evidence, struct finding *finding);

#endif

/* Resident memory that rises while the heap does not. */
#ifndef HEAPTOP_LEAKS_OFF_HEAP_H
#define HEAPTOP_LEAKS_OFF_HEAP_H

#include "leaks/evidence.h"
#include "leaks/finding.h"

/* The evidence is about the heap. */
bool off_heap_find(const struct evidence *evidence, struct finding *finding);

#endif

/* What keeps a finding's memory alive, where a census has followed the pointers. */
#ifndef HEAPTOP_LEAKS_HOLDERS_H
#define HEAPTOP_LEAKS_HOLDERS_H

#include "leaks/evidence.h"
#include "leaks/finding.h"

/* Fills in the chain that leads to the finding's first band. */
void holders_find_chain(const struct run *run, struct finding *finding);
/* The same, and what that tells of byte arrays. */
void holders_find(const struct evidence *evidence, struct finding *finding);

#endif

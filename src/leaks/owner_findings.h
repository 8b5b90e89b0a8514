/* Findings from snapshots: an owner whose live bytes, or whose pinned slack, keep rising. */
#ifndef HEAPTOP_LEAKS_OWNER_FINDINGS_H
#define HEAPTOP_LEAKS_OWNER_FINDINGS_H
#include "leaks/evidence.h"
#include "leaks/finding.h"

/* The evidence must be of snapshots, with owners as its bands. */
void owner_findings_draw(struct findings *findings, const struct evidence *evidence);
/* Two snapshots cannot show a leak, but they can show that nothing has grown between them. */
bool owners_stand_still(const struct evidence *evidence);

#endif

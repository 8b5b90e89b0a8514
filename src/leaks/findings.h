/* From suspects to findings: what is large enough to matter, by cause, the costliest first. */
#ifndef HEAPTOP_LEAKS_FINDINGS_H
#define HEAPTOP_LEAKS_FINDINGS_H

#include "leaks/finding.h"
#include "leaks/leak.h"

/* The spelling in JSON. */
extern const char *const finding_kind_names[FINDING_KINDS];

/*
 * The verdict is on the same column, and may be somewhat older than the evidence. Evidence of
 * snapshots must be by owner, however the bands are grouped for the verdict.
 */
void findings_draw(struct findings *findings, const struct evidence *evidence,
                   const struct verdict *verdict);
void findings_rank(struct findings *findings);

#endif

/* Says what a finding means, as far as the evidence goes, and what to run for the rest. */
#ifndef HEAPTOP_LEAKS_EXPLAIN_H
#define HEAPTOP_LEAKS_EXPLAIN_H

#include "leaks/finding.h"
#include "model/run.h"

/* Each adds whole sentences, or nothing. None of them holds text from the input. */
void explain_doubt(const struct finding *finding, struct buffer *text);
void explain_cause(const struct run *run, const struct finding *finding, struct buffer *text);
void explain_next_step(const struct run *run, const struct finding *finding, struct buffer *text);

#endif

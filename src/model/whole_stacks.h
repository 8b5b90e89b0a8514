/* Gives the bands of a GHC heap profile their whole stacks and places, from the run's .prof. */
#ifndef HEAPTOP_MODEL_WHOLE_STACKS_H
#define HEAPTOP_MODEL_WHOLE_STACKS_H

#include "model/run.h"

struct stack_finder;

/* NULL if no band is named after a numbered cost-centre stack. It borrows the run. */
struct stack_finder *stack_finder_new(struct run *run);
/* Takes the next line of the .prof. False once more are of no use. */
bool stack_finder_take(struct stack_finder *finder, struct str line);
/*
 * Frees it. Returns why the .prof is not this run's, and then the run keeps its stacks; or NULL,
 * also for a file that is no time report.
 */
const char *stack_finder_finish(struct stack_finder *finder);

#endif

/* A launched program's standard input, output and error. */
#ifndef HEAPTOP_APP_PRODUCERS_STREAMS_H
#define HEAPTOP_APP_PRODUCERS_STREAMS_H

#include "app/producer.h"
#include "watch/child.h"
#include "watch/rts_plan.h"

/*
 * Sets the three descriptors of `setup`, and adds feeds for what the program will write to them.
 * Without the screen it keeps heaptop's own. Returns where the user's typing goes, or -1.
 */
int streams_connect(struct child_setup *setup, struct input *input, const struct run_plan *plan);
/* heaptop's copies, once the program has its own. */
void streams_close(struct child_setup *setup);

#endif

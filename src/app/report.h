/* Prints what went wrong in an input. Returns the exit status that it calls for. */
#ifndef HEAPTOP_APP_REPORT_H
#define HEAPTOP_APP_REPORT_H

#include "app/producer.h"

/* A run of the input, or the baseline that it is compared with. */
int report_run(const struct input *input, const char *name, const struct run *run);
/* Its last run, and its recording. */
int report_input(struct input *input);
/* What is missing from the run, in a few words; NULL if nothing is. */
const char *report_loss(const struct input *input, const struct run *run);

#endif

/* heaptop without its screen: read to the end, then write the outputs and test the budgets. */
#ifndef HEAPTOP_APP_BATCH_H
#define HEAPTOP_APP_BATCH_H

#include "app/settings.h"

/* `colours` is what standard output can show. Returns the exit status. */
int batch_run(struct settings *settings, int colours);

#endif

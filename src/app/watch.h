/* heaptop with its screen: the one loop over inputs, keys and signals. */
#ifndef HEAPTOP_APP_WATCH_H
#define HEAPTOP_APP_WATCH_H

#include "app/settings.h"

/* `colours` is what the terminal can show. Returns the exit status. */
int watch_run(struct settings *settings, int colours);

#endif

/*
 * A small process that gives the terminal back if heaptop dies with the screen up, even of SIGKILL.
 * It waits for the end of a pipe, so no signal handler has to do the work.
 */
#ifndef HEAPTOP_UI_GUARD_H
#define HEAPTOP_UI_GUARD_H

#include <stdbool.h>

/* Remembers the terminal's present modes. `farewell` is what leaves the screen. */
void guard_start(int terminal, const char *farewell);
void guard_set_armed(bool is_armed);

#endif

/* A pseudo-terminal, so that a program behaves as it would on a real one. */
#ifndef HEAPTOP_WATCH_PTY_H
#define HEAPTOP_WATCH_PTY_H

#include <stdbool.h>

/*
 * Like open_pipe: ends[0] is heaptop's and ends[1] the program's. It has the size of the terminal
 * `like`. A transparent one changes no byte of what the program writes. False if there is none.
 */
bool open_pty(int ends[2], int like, bool is_transparent);

#endif

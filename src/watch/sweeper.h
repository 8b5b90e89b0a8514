/* Removes the files that a compiler wrote only because of heaptop's flag. */
#ifndef HEAPTOP_WATCH_SWEEPER_H
#define HEAPTOP_WATCH_SWEEPER_H

#include <sys/types.h>

#include "watch/compiler.h"

/*
 * Starts heap-sweeper, which does so if heaptop leaves or dies first, once the compiler has ended.
 * Returns the descriptor whose closing tells it that, or -1 if there is nothing to remove.
 */
int sweeper_start(const struct compiler_plan *plan, pid_t compiler);
/* Does it now, and sends the helper away. */
void sweeper_finish(const struct compiler_plan *plan, int *sweeper);

#endif

/*
 * --malloc -- cargo run: Cargo builds as usual, and starts each of the user's programs through
 * heaptop, which it is given as its runner. That preloads heaptrack and becomes the program.
 */
#ifndef HEAPTOP_WATCH_CARGO_H
#define HEAPTOP_WATCH_CARGO_H

#include "watch/heaptrack.h"

/* The first argument of heaptop as a runner. The library, a directory and the program follow. */
#define CARGO_RUNNER_WORD "--as-cargo-runner"

/* The place of the subcommand among the words, if it is one that runs programs; else zero. */
size_t cargo_find_run(char *const *command);
/* The command with the runner. `setup` has been started. */
bool cargo_add_runner(char *const *command, const struct heaptrack_setup *setup,
                      struct words *changed, struct buffer *error);
/* Takes the arguments after CARGO_RUNNER_WORD. Returns a status only if the program cannot run. */
int cargo_runner_main(char *const *arguments);

#endif

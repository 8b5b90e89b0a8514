/*
 * heap-compile, which the preloaded library starts in the place of each compiler of a build. It
 * runs that as `heaptop -- COMPILER` would, and leaves the profile in the build's directory.
 */
#ifndef HEAPTOP_WATCH_BUILD_STEP_H
#define HEAPTOP_WATCH_BUILD_STEP_H

/* The words are DIRECTORY/heap-compile VARIABLE=VALUE... -- PATH COMMAND... */
_Noreturn void build_step_main(char **words);

#endif

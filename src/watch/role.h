/* Tells the user's program from the Haskell programs that build and run it. */
#ifndef HEAPTOP_WATCH_ROLE_H
#define HEAPTOP_WATCH_ROLE_H

/* In the order in which they deserve to be watched. */
enum program_role {
    PROGRAM_BUILD_TOOL, /* cabal or stack, which only start others */
    PROGRAM_COMPILER,   /* ghc and its preprocessors */
    PROGRAM_USERS,
};

enum program_role program_role(const char *path);

#endif

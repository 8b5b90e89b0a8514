/*
 * Which programs of a build are compilers, and which only start others. This is part of the
 * preloaded library too, which calls it between vfork and exec. So it uses nothing of heaptop's.
 */
#ifndef HEAPTOP_WATCH_BUILD_PROGRAMS_H
#define HEAPTOP_WATCH_BUILD_PROGRAMS_H
#include <stdbool.h>

/* The files in a build's private directory. */
#define PRELOAD_NAME "heaptop-preload.so"
#define BUILD_STEP_NAME "heap-compile"   /* a link to heaptop */
#define LIBRARY_PATH_NAME "library-path" /* a link to its LD_LIBRARY_PATH=..., if it has one */

enum build_role {
    BUILD_OTHER,
    BUILD_DRIVER, /* a build tool or a shell, into which the library can be loaded */
    BUILD_COMPILER,
};

struct plain_name {
    char text[64];
};

/* "/usr/bin/x86_64-linux-gnu-g++-12" is g++, and "ocamlopt.opt" ocamlopt. */
struct plain_name program_plain_name(const char *path);
enum build_role build_role_of(const char *path);

#endif

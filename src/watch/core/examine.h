/* Takes the snapshot of a core file, or finds out why there can be none. */
#ifndef HEAPTOP_WATCH_CORE_EXAMINE_H
#define HEAPTOP_WATCH_CORE_EXAMINE_H
#include "ghc/snapshot/take.h"
#include "target/core_files.h"

/* The texts are borrowed. */
struct core_request {
    const char *path;
    struct core_places places;
    const char *source; /* the directory of source files, or NULL for the current one */
};

/* A zeroed one is empty. */
struct core_result {
    struct taken_snapshot *taken; /* NULL if it failed */
    struct buffer error;
    struct words warnings;
    bool is_cut;
    struct buffer subject; /* "service (pid 4121)" */
};

void core_examine(struct core_request request, const atomic_bool *is_abandoned,
                  struct core_result *result);
void core_result_free(struct core_result *result);

#endif

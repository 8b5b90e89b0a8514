/* Takes snapshots of one heap. docs/snapshots.md has the method. */
#ifndef HEAPTOP_GHC_SNAPSHOT_TAKE_H
#define HEAPTOP_GHC_SNAPSHOT_TAKE_H
#include <stdatomic.h>

#include "ghc/heap.h"
#include "ghc/source/declarations.h"
#include "graph/snapshot.h"

/* A snapshot with the table of its paths. */
struct taken_snapshot {
    struct owner_paths paths;
    struct snapshot snapshot; /* its time is clock_now()'s */
};

/* Set the first four members and zero the rest. */
struct snapshot_taker {
    struct ghc_heap *heap;
    struct declarations *declarations;
    const atomic_bool *is_abandoned;
    bool may_pause;

    uint64_t stable_variable;
    int64_t last_live; /* in bytes; 0 before the first snapshot */
};

/*
 * One attempt. It can fail as ghc_heap_survey can, or with HEAP_NO_ROOM or HEAP_CANNOT_PAUSE. With
 * HEAP_OK the caller owns *taken.
 */
enum heap_status snapshot_take(struct snapshot_taker *taker, struct taken_snapshot **taken);
/* Accepts NULL. */
void taken_snapshot_free(struct taken_snapshot *taken);

#endif

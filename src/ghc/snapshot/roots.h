/* The roots of a capture's graph, and what they are called. */
#ifndef HEAPTOP_GHC_SNAPSHOT_ROOTS_H
#define HEAPTOP_GHC_SNAPSHOT_ROOTS_H
#include "ghc/snapshot/naming.h"
#include "graph/snapshot.h"

/* What the label of a root stands for. */
struct root_label {
    uint32_t step;
    uint32_t group_after; /* of threads: their group in the snapshot, plus one */
};

/* Set the first three members and zero the rest. */
struct roots {
    struct capture *capture;
    struct namer *namer;
    struct snapshot *snapshot; /* gets the groups of threads */

    struct root_label *labels;
    size_t label_count;
    size_t label_capacity;
    struct number_map label_numbers;
    struct root stable; /* these two are models, once one has been made */
    struct root weak;
};

struct root roots_make(struct roots *roots, struct root_label label, uint32_t edge);
struct root roots_top_level(struct roots *roots, const struct captured_caf *caf);
struct root roots_stable(struct roots *roots, uint32_t edge);
struct root roots_weak(struct roots *roots, uint32_t edge);
void roots_free(struct roots *roots);

#endif

/* Chooses the GHC process of a tree whose heap is counted. */
#ifndef HEAPTOP_WATCH_MONITOR_SUBJECT_H
#define HEAPTOP_WATCH_MONITOR_SUBJECT_H

#include "watch/role.h"
#include "watch/tree.h"

/* A zeroed one is nobody yet. */
struct subject_process {
    pid_t pid;
    double seen_since; /* tells it from another program under the same pid */
    enum program_role role;
    int64_t peak;   /* of its resident memory */
    bool is_chosen; /* by the user, so that no other takes its place while it lives */
};

/* NULL once it has ended or called exec. */
const struct process *subject_find(const struct subject_process *subject,
                                   const struct process_tree *tree);
/* The process that is to take its place, or NULL. `wanted` is NULL, or a program's name or a pid.
 */
const struct process *subject_successor(const struct subject_process *subject,
                                        const struct process_tree *tree, const char *wanted);
/* The GHC process after it, round from the end; NULL if there is no other. */
const struct process *subject_next(const struct subject_process *subject,
                                   const struct process_tree *tree);

#endif

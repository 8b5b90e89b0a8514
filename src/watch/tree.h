/* A process and its descendants, as /proc shows them. Without /proc, the tree is empty. */
#ifndef HEAPTOP_WATCH_TREE_H
#define HEAPTOP_WATCH_TREE_H

#include <stdint.h>
#include <sys/types.h>

#include "base/buffer.h"

struct process {
    pid_t pid;
    uint64_t birth;    /* in ticks since boot; tells it from a later process of the same pid */
    char *program;     /* its path, or only a short name where that may not be read */
    double seen_since; /* as this program, by clock_now */
    double cpu_seconds;
    int64_t resident; /* bytes */
    int64_t peak;     /* its highest so far */
    bool peak_is_new; /* it was reached since the scan before */

    /* For the owner; zeroed when the process is new, or has called exec. */
    bool is_ghc;
    double next_look;
};

/* Set the first two members and zero the rest. */
struct process_tree {
    pid_t root;
    bool has_root; /* it is a member, and so are descendants that it has lost */

    struct process *items; /* those alive at the last scan */
    size_t count;
    size_t capacity;
    bool was_scanned;
};

void process_tree_scan(struct process_tree *tree);
/* NULL if it is not alive in the tree. Valid until the next scan. */
struct process *process_tree_find(const struct process_tree *tree, pid_t pid);
void process_tree_free(struct process_tree *tree);

/* Its arguments, between blanks. */
void process_command_line(pid_t pid, struct buffer *text);
/* A regular file that it writes and whose name is wanted, opened anew; or -1. Names it in full. */
int process_open_written_file(pid_t pid, bool (*is_wanted)(struct str name), struct buffer *name);

#endif

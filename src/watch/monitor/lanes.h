/*
 * The GHC processes of a tree that are being looked into. Each takes the first lane that is free,
 * so those that run one after another share a history.
 */
#ifndef HEAPTOP_WATCH_MONITOR_LANES_H
#define HEAPTOP_WATCH_MONITOR_LANES_H
#include "base/bounds.h"
#include "base/waits.h"
#include "watch/monitor/recorder.h"
#include "watch/monitor/watcher.h"
#include "watch/role.h"
#include "watch/tree.h"

struct lane {
    struct recorder *recorder;
    pid_t pid; /* zero while the lane is free */
    double seen_since;
    uint64_t identity; /* which a fork shares until it calls exec */
    struct watcher *watcher;
    bool has_given_up; /* the watcher takes no more looks, but still has bounds */
};

/* Set the first block and zero the rest. */
struct lanes {
    struct recorder *recorder; /* the tree's, which is also that of the first lane */
    struct watcher_wishes wishes;
    const char *wanted; /* a program's name or a pid, or NULL */
    double start_time;

    struct lane items[MAX_LANES];
    size_t count;
    enum program_role role; /* of all of them */
    char *first_name;       /* of a program; NULL while there has been none */
    bool has_overflowed;
    bool has_looked;          /* there has been a census or a snapshot */
    enum heap_status refusal; /* why the one snapshot that was wanted cannot be had */
};

/* Whether a GHC process of the tree is one to look into, unless there are better ones. */
bool lanes_would_watch(const struct lanes *lanes, const struct process *process, pid_t root);
/*
 * Lets go of the processes that have ended, and takes up new ones. With `are_new` false they were
 * running before heaptop came.
 */
void lanes_follow(struct lanes *lanes, const struct process_tree *tree, bool are_new);
/* Records what the watchers have found. */
void lanes_take_reports(struct lanes *lanes);
void lanes_add_waits(const struct lanes *lanes, struct waits *waits);
bool lanes_are_watching(const struct lanes *lanes);
/* Says why a process cannot be looked into. */
void lanes_warn(struct lanes *lanes, pid_t pid, enum heap_status status);
/* Records that a process may have come and gone unseen. */
void lanes_note_gap(struct lanes *lanes);
/* Lets go of all. */
void lanes_end(struct lanes *lanes);
void lanes_free(struct lanes *lanes);

#endif

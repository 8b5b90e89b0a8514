/* Watches a process tree: its resident memory, and the heaps of its GHC processes. */
#ifndef HEAPTOP_WATCH_MONITOR_MONITOR_H
#define HEAPTOP_WATCH_MONITOR_MONITOR_H

#include "watch/fate.h"
#include "watch/monitor/lanes.h"

struct monitor_setup {
    pid_t root;
    bool is_attached;   /* the root was running, and is a member; otherwise it is a keeper */
    bool is_build_tool; /* cabal or stack was started, whose memory is not what is meant */
    bool takes_census;
    bool expects_census; /* its columns are there from the start */
    struct watcher_wishes wishes;
    const char *wanted; /* --process, or NULL */
};

struct monitor {
    struct monitor_setup setup;
    struct profile *profile;
    struct recorder *recorder;
    struct process_tree tree;
    double start_time;
    double last_scan;
    double next_scan;
    bool is_over;
    bool has_followed; /* a restart */
    struct kill_count kills;
    int64_t resident_peak;
    bool has_warned_of_refusal; /* that a process may not be read */

    struct lanes lanes;
    int64_t least_of_others; /* the lowest rss of all but the first lane's process */
    pid_t first_pid;         /* of that one */
    bool have_others_grown;
};

/* Takes a first look at once. */
struct monitor *monitor_new(struct monitor_setup setup, struct profile *profile, struct str title);
/* Accepts NULL. */
void monitor_free(struct monitor *monitor);
/* Does what is due. True if that included a new look at the tree. */
bool monitor_attend(struct monitor *monitor);
void monitor_add_waits(const struct monitor *monitor, struct waits *waits);
/*
 * `peak` is a resident size that some process is known to have reached, or zero. A program that
 * was killed, or still runs, has not finished.
 */
void monitor_end(struct monitor *monitor, int64_t peak, bool has_program_finished);

/* Records how the program ended, with a status as fate_describe takes it. */
void monitor_tell_fate(struct monitor *monitor, const char *program, int wait_status);
/* Goes on with the tree of another process. The names are such as "svc (pid 41)"; the old one
 * is NULL if there has been none. */
void monitor_follow(struct monitor *monitor, pid_t root, const char *old_name, const char *name);

/* Of those alive at the last look. */
size_t monitor_ghc_count(const struct monitor *monitor);
/* Whether a process has been looked into that is the user's own, or was asked for. */
bool monitor_has_program(const struct monitor *monitor);

#endif

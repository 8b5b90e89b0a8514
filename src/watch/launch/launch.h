/* A program that heaptop runs, with all that it starts. */
#ifndef HEAPTOP_WATCH_LAUNCH_LAUNCH_H
#define HEAPTOP_WATCH_LAUNCH_LAUNCH_H

#include "watch/ending.h"
#include "watch/feed/feed.h"
#include "watch/monitor/monitor.h"
#include "watch/rts_plan.h"

/* By default a GHC heap is counted from outside, unless the program was built for profiling. */
enum census_choice { CENSUS_DEFAULT, CENSUS_OUTSIDE, CENSUS_RUNTIME };

/* All pointers are borrowed. */
struct launch_options {
    char *const *command;
    enum census_choice census;
    char breakdown;              /* of the runtime's census: the letter after -h, or zero */
    bool prefers_runtime_census; /* -c, a budget or the baseline asks for its column */
    bool asks_for_census;        /* -c names that column, so it is there from the start */
    bool asks_only_for_rss;      /* so a compiler is not profiled, which would cost memory */
    bool tracks_malloc;
    const char *process; /* --process, or NULL */
    struct watcher_wishes wishes;
    bool has_screen;
    bool outlasts_program; /* any process that the program leaves behind keeps the launch going */
    struct reader_options reading;
    struct profile *profile;
    struct feeds *feeds; /* the launch adds to them, and the caller pumps and frees them */
};

/* Set `options` and zero the rest. */
struct launch {
    struct launch_options options;

    const struct launch_mode *mode;
    void *state; /* the mode's own, zeroed at first */
    char *path;
    bool is_build_tool;
    struct rts_abilities abilities;
    struct run_plan plan; /* zeroed if the mode has a plan of its own */
    bool takes_census;    /* from outside */

    struct child child;
    struct ending ending;
    struct monitor *monitor; /* NULL until the program has started */
    int typing;              /* where the user's typing goes while there is a monitor, or -1 */
    bool is_active;          /* it is running, or its last output is still being read */
    double end_time;         /* of the program itself; zero until then */

    int record;              /* for --record; borrowed, or -1 */
    bool profile_has_record; /* the program's own profile goes there, and not the measurements */
    uint64_t redacted_run;   /* whose command has been taken out of that copy */
    bool has_census_file;    /* it is decided where the measurements are written */
    char *interim_path;      /* of that file while it is named after a compiler, or NULL */
};

/* Finds the program and plans its run, but starts nothing. Release the launch either way. */
bool launch_prepare(struct launch *launch, struct buffer *error);
/* Whether the file is the program or its profile. */
bool launch_reads(const struct launch *launch, const char *path);
bool launch_start(struct launch *launch, int record, struct buffer *error);
/* Does what is due, after the feeds have been pumped. */
void launch_attend(struct launch *launch);
void launch_add_waits(const struct launch *launch, struct waits *waits);
/*
 * Begins to end the whole tree, with a signal as ending_begin takes it. The launch stays active
 * until that is done and the last output is read.
 */
void launch_stop(struct launch *launch, int signal);
/* Why the runtime cannot take a census with that letter after -h, or NULL. */
const char *launch_refuse_breakdown(struct launch *launch, char breakdown);
/* Leaves it zeroed. Whatever still runs is left running. */
void launch_release(struct launch *launch);

#endif

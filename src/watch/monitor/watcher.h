/* A thread that takes snapshots and censuses of one process, and hands them to a poll loop. */
#ifndef HEAPTOP_WATCH_MONITOR_WATCHER_H
#define HEAPTOP_WATCH_MONITOR_WATCHER_H

#include <sys/types.h>

#include "ghc/census/census.h"
#include "ghc/snapshot/take.h"
#include "watch/monitor/sentry.h"

struct watcher;

/* What the processor time is for. */
enum watcher_aim {
    AIM_SNAPSHOTS, /* with censuses in between, within a tenth of a core */
    AIM_CENSUSES,  /* the other way round */
    AIM_BUDGETS,   /* snapshots with up to half a core, so that little happens unseen */
    AIM_ONE_SNAPSHOT,
};

struct watcher_wishes {
    enum watcher_aim aim;
    double interval; /* in seconds, between the looks that are aimed at; or 0 to adapt */
    bool may_pause;
    const char *source; /* borrowed: the directory of source files, or NULL for the current one */
    /* Under AIM_BUDGETS, the lowest limits on a peak in bytes; or 0 where there is none. */
    double whole_limit;
    double part_limit;
};

enum watcher_news {
    WATCHER_NOTHING,
    WATCHER_CENSUS,
    WATCHER_SNAPSHOT,
    WATCHER_DELAYED, /* there has been no census for long; said once, and it keeps trying */
    WATCHER_SNAPSHOT_DELAYED, /* the same for snapshots */
    WATCHER_ENDED,            /* said once, after all else */
};

struct watcher_report {
    enum watcher_news news;
    enum heap_status status; /* the reason for a delay, or for the end */
    struct census *census;
    struct taken_snapshot *snapshot;
};

void watcher_report_free(struct watcher_report *report);

/*
 * The first look is taken at once, or as soon as the process has a GHC heap, and there are at most
 * ten of each kind a second. Never NULL: a process that cannot be read is reported as
 * WATCHER_ENDED. All watchers share one allowance of processor time. `is_new` is for sentry_start.
 */
struct watcher *watcher_start(pid_t pid, struct watcher_wishes wishes, bool is_new);
/* Readable while there is something to take. It belongs to the watcher. */
int watcher_fd(const struct watcher *watcher);
/* Never blocks. The caller frees the report. Of those that have not been taken, only the latest few
 * are kept. */
struct watcher_report watcher_take(struct watcher *watcher);
/* As sentry_take_peak. */
uint64_t watcher_take_bound(struct watcher *watcher);
/* Abandons any look under way. What there is to take can still be taken. */
void watcher_stop(struct watcher *watcher);
/* Stops it if need be. Accepts NULL. */
void watcher_free(struct watcher *watcher);

#endif

/* A thread that takes censuses of one process, and hands them to a poll loop. */
#ifndef HEAPTOP_WATCH_MONITOR_WATCHER_H
#define HEAPTOP_WATCH_MONITOR_WATCHER_H

#include <sys/types.h>

#include "ghc/census/census.h"
#include "ghc/status.h"

struct watcher;

enum watcher_news {
    WATCHER_NOTHING,
    WATCHER_CENSUS,
    WATCHER_DELAYED, /* there has been no census for long; said once, and it keeps trying */
    WATCHER_ENDED,   /* said once, after the last census */
};

struct watcher_report {
    enum watcher_news news;
    struct census *census;   /* with WATCHER_CENSUS; the caller frees it */
    enum heap_status status; /* the reason for WATCHER_DELAYED or WATCHER_ENDED */
};

/*
 * The first census starts at once, or as soon as the process has a GHC heap. `interval` is the
 * seconds from one to the next; with 0 they come as often as a tenth of a core allows, and at most
 * ten a second. Never NULL: a process that cannot be read is reported as WATCHER_ENDED.
 */
struct watcher *watcher_start(pid_t pid, double interval);
/* Readable while there is something to take. It belongs to the watcher. */
int watcher_fd(const struct watcher *watcher);
/* Never blocks. Of the censuses that have not been taken, only the latest few are kept. */
struct watcher_report watcher_take(struct watcher *watcher);
/* Abandons any census under way, and frees the watcher. Accepts NULL. */
void watcher_stop(struct watcher *watcher);

#endif

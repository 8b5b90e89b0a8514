/* A thread that keeps the gauge of one heap up to date, also while a snapshot is being taken. */
#ifndef HEAPTOP_WATCH_MONITOR_SENTRY_H
#define HEAPTOP_WATCH_MONITOR_SENTRY_H
#include <sys/types.h>

#include "ghc/gauge.h"

/* No bound is known for the time since the last one. */
#define UNBOUNDED UINT64_MAX

struct sentry;

/*
 * `period` is in seconds. If the process `is_new`, its bounds cover its whole life, and otherwise
 * they begin with its first snapshot.
 */
struct sentry *sentry_start(pid_t pid, double period, bool is_new);
/* Takes a last reading, and ends the thread. The bound can still be taken. */
void sentry_stop(struct sentry *sentry);
void sentry_free(struct sentry *sentry);

/* Any thread may call the rest. These two go round a snapshot. */
struct gauge_mark sentry_mark(struct sentry *sentry);
void sentry_tighten(struct sentry *sentry, struct gauge_mark start, uint64_t live);
/* The bound at this moment. */
uint64_t sentry_now(struct sentry *sentry);
/* The highest bound since the last call; or 0 if the bounds have not begun. */
uint64_t sentry_take_peak(struct sentry *sentry);

#endif

/*
 * Takes what +RTS -S writes out of a program's standard error, which is the only place where a
 * default build will write it. Every other byte is handed on unchanged, and at once.
 */
#ifndef HEAPTOP_WATCH_STATS_FILTER_H
#define HEAPTOP_WATCH_STATS_FILTER_H

#include "base/buffer.h"

/* Set the first two members and zero the rest. */
struct stats_filter {
    bool shows_rows; /* hand these parts on as well */
    bool shows_summary;

    struct buffer others; /* the two results, which the caller empties */
    struct buffer statistics;
    struct buffer held; /* what may be the start of a row */
    enum { BEFORE_HEADER, AMONG_ROWS, IN_SUMMARY, AT_SUMMARY_END } stage;
};

/* With `releases`, nothing is held back for the bytes that may follow. */
void stats_filter_feed(struct stats_filter *filter, struct str bytes, bool releases);
void stats_filter_free(struct stats_filter *filter);

/*
 * Runs a filter in a process of its own, heap-stderr, until `from` ends. It outlives heaptop, as
 * the program's standard error must. The caller's copies of the descriptors stay open.
 */
void stats_filter_start(struct stats_filter filter, int from, int others, int statistics);

#endif

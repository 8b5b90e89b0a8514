/*
 * Takes a profile's lines out of a compiler's standard output. Every other byte is handed on
 * unchanged, a line at a time.
 */
#ifndef HEAPTOP_WATCH_OUTPUT_FILTER_H
#define HEAPTOP_WATCH_OUTPUT_FILTER_H

#include "base/buffer.h"

enum profile_lines {
    LINES_NONE,
    LINES_ASKED_FOR, /* by the user's own flag, so both sides get everything */
    LINES_OF_COQ,
    LINES_OF_OCAML,
};

/* Set `lines` and zero the rest. */
struct output_filter {
    enum profile_lines lines;

    struct buffer others; /* the two results, which the caller empties */
    struct buffer profile;
    struct buffer held; /* the start of a line that is not yet judged */
    bool is_inside_line;
    bool is_in_profile; /* the latest line */
};

void output_filter_feed(struct output_filter *filter, struct str bytes, bool is_last);

/* Filters what comes from `from` into the other two, until it ends. */
void output_filter_run(enum profile_lines lines, int from, int others, int profile);
/*
 * The same in a process of its own, heap-stdout. That outlives heaptop, as the compiler's output
 * must. The caller's copies of the descriptors stay open.
 */
void output_filter_start(enum profile_lines lines, int from, int others, int profile);

#endif

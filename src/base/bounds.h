/*
 * The limits on a profile and on a regular expression that the manual lists under LIMITS. Change
 * both together. Those on a YAML file and on an output's size are beside the code that checks them.
 */
#ifndef HEAPTOP_BASE_BOUNDS_H
#define HEAPTOP_BASE_BOUNDS_H

enum {
    KIB = 1024,
    MIB = 1024 * KIB,

    /* Past one of these, reading stops. */
    MAX_LINE_BYTES = 4 * MIB,
    MAX_LEAN_LINE_BYTES = 128 * MIB, /* lean --json puts a whole tree on one line */
    MAX_BANDS = 1 << 20,             /* also of frame names, of which later ones merge */
    MAX_NAME_BYTES = 256 * MIB,      /* all the names of one run together */
    MAX_COLUMNS = 256,
    MAX_DEPTH = 1 << 15,
    MAX_THREADS = 1 << 16,
    MAX_EMPTY_SLICES = 250000, /* in one jump of time */
    MAX_UNRECOGNISED_BYTES = 64 * MIB,
    MAX_JSON_VALUE_BYTES = 64 * MIB, /* yajl scans an unfinished string again with every slice */
    MAX_JSON_DEPTH = 10000,
    MAX_TRACE_EVENT_BYTES = 256 * MIB, /* of the text that is kept */
    MAX_UNPACK_RATIO = 1000,
    MAX_UNPACK_MEMORY = 256 * MIB,

    /* Past one of these, heaptop goes on with less detail. */
    MAX_STACKS = 1 << 18,
    MAX_SAMPLED_STACKS = 1 << 22, /* of a heap profile */
    MAX_MARKERS = 10000,
    MAX_RUNS = 8,
    MAX_LANES = 64, /* GHC processes that are looked into at a time */
    MAX_OUTPUT_LINES = 10000,
    MAX_SPOOL_BYTES = 1024 * MIB,
    MAX_STREAM_JOURNAL_BYTES = 1024 * MIB,

    /* Of a regular expression. */
    MAX_PATTERN_BYTES = 1024,
    MAX_PATTERN_REPEAT = 255,
    MAX_PATTERN_EXPANSION = 8192, /* its bytes times its nested repeat counts */
    MAX_PATTERN_GROUPS = 32,      /* with the whole match as group 0 */
};

#endif

/* Every limit on what an input can make heaptop hold. The manual's LIMITS section lists them. */
#ifndef HEAPTOP_BASE_BOUNDS_H
#define HEAPTOP_BASE_BOUNDS_H

enum {
    KIB = 1024,
    MIB = 1024 * KIB,

    MAX_LINE_BYTES = 4 * MIB,
    MAX_BANDS = 1 << 20,
    MAX_NAME_BYTES = 256 * MIB, /* all the names of one run together */
    MAX_COLUMNS = 256,
    MAX_DEPTH = 1 << 15,
    MAX_THREADS = 1 << 16,
    MAX_STACKS = 1 << 18,
    MAX_SAMPLED_STACKS = 1 << 22, /* of a heap profile */
    MAX_EMPTY_SLICES = 250000,    /* in one jump of time */
    MAX_MARKERS = 10000,
    MAX_RUNS = 8,
    MAX_OUTPUT_LINES = 10000,
    MAX_UNRECOGNISED_BYTES = 64 * MIB,
    MAX_SPOOL_BYTES = 1024 * MIB,
    MAX_STREAM_JOURNAL_BYTES = 1024 * MIB,
    MAX_UNPACK_RATIO = 1000,
    MAX_UNPACK_MEMORY = 256 * MIB,
};

#endif

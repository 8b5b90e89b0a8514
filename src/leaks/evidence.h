/* What the leak finder looks at: one column of a run, and the columns that bear on it. */
#ifndef HEAPTOP_LEAKS_EVIDENCE_H
#define HEAPTOP_LEAKS_EVIDENCE_H

#include "model/run.h"

enum run_stage {
    STAGE_LIVE,    /* more is to come */
    STAGE_STOPPED, /* the recording or the range ends before the program does */
    STAGE_EXITED,
};

/* Gives a column within the range that is wanted, or NULL. It owns the series. */
struct series_source {
    const struct series *(*fetch)(void *context, size_t column);
    void *context;
};

/* Everything is borrowed. A series is NULL where the run has no such column. */
struct evidence {
    const struct run *run;
    enum run_stage stage;
    size_t column;
    const struct column_spec *spec;
    const struct series *series;
    /* If `series` has only major collections, this has the heap at minor ones, garbage included. */
    const struct series *upper_bound;
    const struct series *itemised; /* if `series` has no bands, this has them for a few samples */
    /* If `series` is of snapshots, these have each owner's pinned slack and the parts of rss. */
    const struct series *slack;
    const struct series *account;
    /* If `series` includes garbage, these count the major collections and the heap's blocks. */
    const struct series *majors;
    const struct series *blocks;
    const struct series *resident;
};

/* The column that is judged for this one. That is itself, or `residency` for GC statistics. */
size_t evidence_column(const struct run *run, size_t column);
struct evidence evidence_gather(const struct run *run, size_t column, bool is_live,
                                struct series_source source);
/* The same run, with its resident memory as what is judged. It must have such a column. */
struct evidence evidence_of_resident(const struct evidence *evidence);

#endif

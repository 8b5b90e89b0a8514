/*
 * A column as seen through a time range and a grouping: a series of its own, so that every figure
 * follows what is visible. It is built from the journal a piece at a time; until that is done, or
 * where there is no journal, a rough one from the thinned history stands in.
 */
#ifndef HEAPTOP_MODEL_LENS_H
#define HEAPTOP_MODEL_LENS_H

#include "model/grouping.h"
#include "model/run.h"

struct time_range {
    double from; /* either may be infinite */
    double to;
};

struct lens_query {
    struct time_range range;
    enum group_by group;
    bool hides_future; /* during a replay: `to` only grows, and nothing after it may show */
    bool waits;        /* finish the work in this call */
};

/* A zeroed lens is ready. */
struct lens {
    uint64_t source_id;
    uint64_t pins_revision;
    struct lens_query query;
    struct grouper grouper;

    struct series *exact;
    struct journal_cursor cursor;
    bool has_passed_range;
    struct series *rough;
    uint64_t rough_steps; /* the source's, when it was made */
    bool is_working;      /* another look would get further */
};

/* Valid until the next look, and no longer than the run. */
const struct series *lens_look(struct lens *lens, struct run *run, size_t column,
                               struct lens_query query);
void lens_free(struct lens *lens);

/* The whole sample nearest the time, into `sample`; of equals, the highest. False if it is lost. */
bool column_whole_sample(const struct column *column, double time, struct sample_builder *sample);

#endif

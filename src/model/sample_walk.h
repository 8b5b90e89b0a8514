/* Reads a column's exact samples back from its journal. */
#ifndef HEAPTOP_MODEL_SAMPLE_WALK_H
#define HEAPTOP_MODEL_SAMPLE_WALK_H

#include "model/run.h"
#include "model/scope.h"

/* Over the samples within a range, by band and grouped. */
struct sample_walk {
    struct run *run;
    const struct column *column;
    struct journal_cursor cursor;
    struct grouper grouper;
    struct time_range range;
};

/* Fatal if the journal could not be written. */
struct sample_walk walk_begin(struct run *run, size_t column, struct time_range range,
                              enum group_by group);
/* The sample is valid until the next call on any walk of the run. */
bool walk_next(struct sample_walk *walk, struct sample *sample);
/* The next sample's time; infinity at the end. */
double walk_peek(struct sample_walk *walk);
void walk_end(struct sample_walk *walk);

/*
 * Copies the sample nearest the time; of equals, the highest. Returns what it is keyed by: the
 * column's key, or KEYED_BY_NAME where the journal lacks it and the history has only its bands.
 */
enum column_key column_sample_at(const struct column *column, double time,
                                 struct sample_builder *copy);
/* The same for a column with callers, but a landmark stands in where the journal lacks the time. */
void column_stacks_at(const struct column *column, double time, struct sample_builder *copy);

#endif

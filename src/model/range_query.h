/*
 * A column within a scope, rebuilt from the journal or the call log so that every figure follows
 * what is visible. Unless the scope waits, a long reading is left to the worker.
 */
#ifndef HEAPTOP_MODEL_RANGE_QUERY_H
#define HEAPTOP_MODEL_RANGE_QUERY_H

#include "base/job.h"
#include "model/run.h"
#include "model/scope.h"

/* A zeroed one is ready. It serves one of the three functions below. */
struct range_query {
    struct job job;
    bool is_working; /* a later frame will have more */
};

/* The results are valid until the next call, and no longer than the run. */

/* Until the journal has been read, or where there is none, it is made from the thinned history. */
const struct series *range_series(struct range_query *query, struct run *run, size_t column,
                                  struct scope scope);
/* The run's own calls if the range leaves nothing out, or if they have no times. */
const struct calls *range_calls(struct range_query *query, struct run *run, struct scope scope);
/* A flow whose bands are frames. The run must have call times. */
const struct series *range_activity(struct range_query *query, struct run *run, size_t column,
                                    name_id left_out, struct scope scope);
void range_query_free(struct range_query *query);

/* The rest is shared by those three functions. `subject` is a hash of what is read. */
struct job_key range_query_key(uint64_t subject, struct scope scope);
/* Reads what has come since the last call. Returns the latest finished work, or NULL. */
void *range_query_ask(struct range_query *query, struct job_key key, struct scope scope);

#endif

/* What a run is compared with: another run, or the summary that --to json saved of one. */
#ifndef HEAPTOP_COMPARE_BASELINE_H
#define HEAPTOP_COMPARE_BASELINE_H

#include "compare/compare.h"
#include "model/range_query.h"

enum { SUMMARY_SCHEMA = 1 };

/* A zeroed baseline is unset. A set one has either `run` or `saved`. */
struct baseline {
    char *name;
    struct run *run; /* held */
    struct summary saved;

    struct summary derived; /* from the run, for the column and scope that were last asked for */
    uint64_t derived_version;
    struct range_query query;
};

bool baseline_looks_like_summary(struct str start);
bool baseline_read_summary(struct baseline *baseline, const char *name, struct str json,
                           struct buffer *error);
/* Replaces whatever the baseline was. */
void baseline_set_run(struct baseline *baseline, struct run *run, const char *name);
void baseline_free(struct baseline *baseline);

static inline bool baseline_is_set(const struct baseline *baseline)
{
    return baseline && baseline->name;
}

/* The baseline's column that answers to this one, or NO_COLUMN. */
size_t baseline_column(const struct baseline *baseline, const struct column_spec *spec);
/* The name of its default column; may be NULL. */
const char *baseline_column_name(const struct baseline *baseline);
/*
 * The run's default column, or the baseline's where only that compares like with like. The baseline
 * may be unset, and the run must have a default column.
 */
size_t baseline_default_column(const struct baseline *baseline, const struct run *run);
/* A saved summary has the plain names of frames or the detailed ones, and only those compare. */
bool baseline_names_agree(const struct baseline *baseline, const struct run *run,
                          enum group_by group, struct buffer *error);
/* Valid until the next call. NULL if the baseline has nothing to compare with the column. */
const struct summary *baseline_summary(struct baseline *baseline, const struct column_spec *spec,
                                       struct scope scope, struct buffer *error);

#endif

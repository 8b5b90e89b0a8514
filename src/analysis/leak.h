/* Judges bands by whether their floor keeps rising up to the end. docs/leak-finder.md has the
 * method. */
#ifndef HEAPTOP_ANALYSIS_LEAK_H
#define HEAPTOP_ANALYSIS_LEAK_H

#include "model/run.h"

enum { LEAK_MIN_SAMPLES = 10 };

struct suspect {
    name_id name;
    double rate; /* of the floor, per unit of time */
    double since;
    double weight; /* what it has gained times how long it has risen */
};

struct verdict {
    const char *why_not; /* NULL if the bands could be judged */
    enum unit unit;
    struct suspect *suspects; /* by weight */
    size_t count;
    size_t capacity;
};

/* The column that speaks for this one: itself, or such as `residency` for GC statistics. */
size_t leak_judged_column(const struct run *run, size_t column);
/* `spec` is that of the series, which may be NULL for a call tree. */
struct verdict leak_judge(const struct column_spec *spec, const struct series *series);
/* The same in pieces: a verdict without suspects, then those among a range of names. */
struct verdict leak_begin(const struct column_spec *spec, const struct series *series);
void leak_judge_names(struct verdict *verdict, const struct series *series, size_t from, size_t to);
void verdict_free(struct verdict *verdict);
const struct suspect *verdict_find(const struct verdict *verdict, name_id name);

/* How fast a band's floor is rising at the end, suspect or not. Needs LEAK_MIN_SAMPLES. */
double leak_floor_rate(const struct series *series, size_t band);

#endif

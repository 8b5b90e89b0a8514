/* Judges bands by whether their floor keeps rising up to the end. docs/leak-finder.md has the
 * method. */
#ifndef HEAPTOP_LEAKS_LEAK_H
#define HEAPTOP_LEAKS_LEAK_H

#include "leaks/aliases.h"
#include "leaks/evidence.h"

enum { LEAK_MIN_SAMPLES = 10 };

struct suspect {
    name_id name;
    double rate; /* of the floor, per unit of time */
    double since;
    double weight; /* what it has gained times how long it has risen */
};

struct verdict {
    const char *why_not; /* NULL if the bands could be judged */
    size_t column;       /* that was judged, which may stand in for the one asked about */
    enum unit unit;
    struct suspect *suspects; /* by weight */
    size_t count;
    size_t capacity;
};

struct verdict leak_judge(const struct evidence *evidence);
/* The same in pieces: a verdict without suspects, then those among a range of names. */
struct verdict leak_begin(const struct evidence *evidence);
void leak_judge_names(struct verdict *verdict, const struct evidence *evidence, size_t from,
                      size_t to);
/* For a series with too few samples to be judged: the bands that go up with each of them. */
struct verdict leak_guess(const struct evidence *evidence);
void verdict_free(struct verdict *verdict);
const struct suspect *verdict_find(const struct verdict *verdict, name_id name);

/* The floor by which a band is judged. False if it has none of its own. */
bool leak_floor(struct floor_line *line, const struct evidence *evidence,
                const struct aliases *aliases, size_t band);
/* Whether a floor of the evidence's series rises up to its last point. It may have any length. */
bool leak_rises(const struct evidence *evidence, const struct floor_line *line, struct rise *found);
/* How fast a band's floor is rising at the end, suspect or not. Needs LEAK_MIN_SAMPLES. */
double leak_floor_rate(const struct series *series, size_t band);

#endif

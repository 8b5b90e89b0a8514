/* Finds the suspects: the bands whose floor rises to the end. See docs/leak-finder.md. */
#ifndef HEAPTOP_LEAKS_LEAK_H
#define HEAPTOP_LEAKS_LEAK_H

#include "leaks/aliases.h"
#include "leaks/evidence.h"

struct suspect {
    name_id name;
    double rate; /* of the floor, per unit of time */
    double since;
    double weight; /* what it has gained times how long it has risen */
};

struct verdict {
    const char *why_not; /* NULL if the bands could be judged */
    size_t column;       /* the one that was judged; see evidence_column */
    enum unit unit;
    struct aliases aliases;
    struct suspect *suspects; /* by weight */
    size_t count;
    size_t capacity;
};

/* Why the evidence cannot be judged, or NULL. */
const char *leak_why_not(const struct evidence *evidence);
struct verdict leak_judge(const struct evidence *evidence);
/* The same in three steps, for a caller that pauses between bands. */
struct verdict leak_begin(const struct evidence *evidence);
void leak_judge_band(struct verdict *verdict, const struct evidence *evidence, size_t band);
void leak_end(struct verdict *verdict);
/* For a series with too few samples to be judged: the bands that go up with each of them. */
struct verdict leak_guess(const struct evidence *evidence);
void verdict_free(struct verdict *verdict);
const struct suspect *verdict_find(const struct verdict *verdict, name_id name);

/* The floor by which a band is judged. False if it has none of its own. */
bool leak_floor(struct floor_line *line, const struct evidence *evidence,
                const struct aliases *aliases, size_t band);
/* The floor of a band, or with NO_BAND of the total, in a series that comes from snapshots. */
void leak_snapshot_floor(struct floor_line *line, const struct evidence *evidence,
                         const struct series *series, size_t band);
/* Whether a floor of the evidence's series rises up to its last point. It may have any length. */
bool leak_rises(const struct evidence *evidence, const struct floor_line *line, struct rise *found);
/* How fast a band's floor is rising at the end, suspect or not. Needs LEAK_MIN_SAMPLES. */
double leak_floor_rate(const struct series *series, size_t band);

#endif

/*
 * The GHC processes of a run. Those that ran at the same time are in different *lanes*, each of
 * which is a run; the first lane is the run itself. A *life* is one process's stretch of a lane.
 */
#ifndef HEAPTOP_MODEL_LIVES_H
#define HEAPTOP_MODEL_LIVES_H
#include "model/run.h"
#include "model/scope.h"

struct life {
    struct run *lane;
    struct time_range range; /* infinite at an end where the lane has no other life */
    double birth;
    struct str name; /* such as "svc (pid 41)" */
};

struct lives {
    struct life *items;
    size_t count;
};

static inline size_t run_lane_count(const struct run *run)
{
    return 1 + run->other_lane_count;
}

static inline struct run *run_lane(struct run *run, size_t number)
{
    return number == 0 ? run : run->other_lanes[number - 1];
}

/* Whether each process has such a column of its own. */
static inline bool spec_is_of_one_process(const struct column_spec *spec)
{
    return spec->is_measured && !spec->is_resident_memory;
}

static inline struct time_range range_overlap(struct time_range a, struct time_range b)
{
    return (struct time_range){MAX(a.from, b.from), MIN(a.to, b.to)};
}

/* Those of every lane that lie partly in the range. The caller frees the items. */
struct lives lives_within(struct run *run, struct time_range range);
/* The life that a lane has at that time. Without any, it has no name and an infinite range. */
struct life life_at(struct run *lane, double time);
/* In seconds, from its birth to the last that is known of its heap. */
double life_length(const struct life *life);
/*
 * The scope in which to judge a measured column: within one life, and with the recent samples no
 * denser than those of a thinned past, which they would otherwise outweigh.
 */
struct scope life_scope(const struct life *life, struct scope scope);
/* The number of the first lane, unless another's heap has been much larger. */
size_t run_largest_lane(struct run *run);

#endif

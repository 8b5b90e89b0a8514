/* A finding: growth that a person should act on, with what is known of its cause. */
#ifndef HEAPTOP_LEAKS_FINDING_H
#define HEAPTOP_LEAKS_FINDING_H

#include "format/band_facts.h"
#include "graph/snapshot.h"
#include "leaks/floor.h"

enum { MAX_FINDINGS = 16, MAX_FINDING_BANDS = 24, MAX_ALSO = 4 };

enum finding_kind {
    FINDING_LEAK,
    FINDING_BUILDUP,
    FINDING_OFF_HEAP,
    FINDING_THREADS,
    FINDING_FRAGMENTATION,
    FINDING_KINDS,
};

/* Why it is too early to tell. */
enum doubt {
    DOUBT_NONE,
    DOUBT_FEW_SAMPLES,     /* there are too few samples for a suspect */
    DOUBT_BRIEF,           /* the program goes on, and a warm-up could last this long */
    DOUBT_SLOWING,         /* it slows down, as bounded growth does */
    DOUBT_FEW_COLLECTIONS, /* there are too few major collections to rule out noise */
    DOUBT_UNCOLLECTED,     /* no major collection has shown that it is alive */
    DOUBT_MAY_RECUR,       /* a build-up in a program that goes on may be one batch of many */
    DOUBT_OTHER_PROCESSES, /* resident memory includes other processes, which have grown */
    DOUBT_FEW_SNAPSHOTS,   /* they are too few to rule out chance, since they are not in line */
    DOUBT_MAY_BE_NEEDED,   /* a short job may gather what it needs until its end */
    DOUBT_KINDS
};

/* How much a floor has grown, over what time, and how sure that is. */
struct growth {
    double gained;
    double rate; /* per unit of time */
    double since;
    double until; /* the floor's last point, or the top of a build-up */
    enum doubt doubt;
    struct floor_line floor; /* over the whole range */
};

/* How the memory is kept. explain_trail.c describes each. */
enum leak_sort {
    SORT_OF_MIXTURE,
    SORT_OF_DATA,
    SORT_OF_TABLE,
    SORT_OF_LIST,
    SORT_OF_BUFFER,
    SORT_OF_QUEUE,
    SORT_OF_THUNKS,
    SORT_OF_CLOSURES,
    SORT_OF_STACK,
    SORT_OF_RECURSION,
    SORT_OF_TOP_LEVEL,
    SORT_OF_STABLE_POINTERS,
    SORT_OF_WEAK_POINTERS,
    SORT_OF_THREADS,
    SORT_OF_FINISHED_THREADS,
    SORT_OF_SLICES,
    SORT_OF_FRAGMENTS,
    SORT_OF_ALLOCATIONS, /* from malloc: the path is of callers, and the anchor is to blame */
    LEAK_SORTS
};

/* What snapshots, or malloc's stacks, show of some growth. Steps and texts are those of the run's
 * owner paths. */
struct trail {
    uint32_t path;           /* to what grows; TOP_STEP if there is no trail */
    name_id owner;           /* of the band */
    uint32_t anchor;         /* the step that would have to be let go of */
    bool is_within_owner;    /* that is a field of the owner's entries, which names the finding */
    uint32_t place_step;     /* its code is the finding's place; TOP_STEP for the anchor's field */
    uint32_t also[MAX_ALSO]; /* the ends of other paths to the same objects */
    size_t also_count;
    bool has_own_code;
    bool is_on_stack; /* no variable or record lies between a thread and the growth */

    enum leak_sort sort;
    const char *container; /* a static text such as "Map", or NULL */
    int64_t retained;      /* in bytes, as are the next three */
    int64_t slack;
    int64_t slice_bytes; /* of one slice; or of all the pinned arrays that keep the slack */
    int64_t parent_bytes;
    int64_t count; /* of entries, thunks, threads or the like */
    int64_t count_gain;
    double seconds; /* in which that was gained */
    bool is_lazy;   /* much of the gain is thunks, or is behind them */
    uint32_t state; /* of threads */
    double share;   /* of the growth of allocations, what comes by the path */
};

/* It owns nothing. Its names and texts are the run's. */
struct finding {
    enum finding_kind kind;
    size_t column;
    struct growth growth;             /* of its bands together */
    name_id bands[MAX_FINDING_BANDS]; /* the most telling first */
    size_t band_count;
    bool is_spread;          /* the total rises, and the bands are only those that gained most */
    bool is_joined_by_shape; /* some bands are here only because they rise with the first */
    bool is_fragmentation;   /* of FINDING_OFF_HEAP: the runtime has the memory, in free blocks */

    struct source_place place;
    struct trail trail;
    bool has_ended_growing; /* the program ended by itself while it grew */
};

struct findings {
    const char *why_not;                /* NULL if the run could be judged */
    struct finding items[MAX_FINDINGS]; /* the most important first */
    size_t count;
};

static inline bool finding_is_confident(const struct finding *finding)
{
    return finding->growth.doubt == DOUBT_NONE;
}

static inline bool finding_has_trail(const struct finding *finding)
{
    return finding->trail.path != TOP_STEP;
}

/* A trail that tells what holds the memory, and not only who asked for it. */
static inline bool finding_has_holder(const struct finding *finding)
{
    return finding_has_trail(finding) && finding->trail.sort != SORT_OF_ALLOCATIONS;
}

static inline bool finding_has_band(const struct finding *finding, name_id band)
{
    for (size_t i = 0; i < finding->band_count; i++) {
        if (finding->bands[i] == band)
            return true;
    }
    return false;
}

#endif

/* A finding: growth that a person should act on, with what is known of its cause. */
#ifndef HEAPTOP_LEAKS_FINDING_H
#define HEAPTOP_LEAKS_FINDING_H

#include "format/band_facts.h"
#include "leaks/floor.h"

enum { MAX_FINDINGS = 16, MAX_FINDING_BANDS = 24, MAX_HOLDER_CHAIN = 8 };

enum finding_kind { FINDING_LEAK, FINDING_BUILDUP, FINDING_OFF_HEAP, FINDING_KINDS };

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
    name_id held_by[MAX_HOLDER_CHAIN]; /* from the outermost inwards */
    size_t holder_count;
    double byte_strings;     /* how many more ByteStrings hold its byte arrays, or zero */
    double byte_array_bytes; /* what those arrays gained */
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

static inline bool finding_has_band(const struct finding *finding, name_id band)
{
    for (size_t i = 0; i < finding->band_count; i++) {
        if (finding->bands[i] == band)
            return true;
    }
    return false;
}

#endif

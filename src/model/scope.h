/* Which part of a run is wanted, and how it is grouped. */
#ifndef HEAPTOP_MODEL_SCOPE_H
#define HEAPTOP_MODEL_SCOPE_H

#include "model/grouping.h"

struct time_range {
    double from; /* either may be infinite */
    double to;
};

struct scope {
    struct time_range range;
    enum group_by group;
    bool counts_idle;  /* the frame that stands for doing nothing is not left out */
    bool hides_future; /* during a replay: nothing after the range may show */
    double spacing;    /* samples that follow another within this time are passed over */
    bool waits;        /* for exact results, however long they take */

    /* What the user asked for. A replay or a window moves `range` while these stay. */
    struct time_range asked;
    double window;
};

#endif

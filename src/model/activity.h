/* Each frame's own share of a timed call profile's cost, slice by slice of time. */
#ifndef HEAPTOP_MODEL_ACTIVITY_H
#define HEAPTOP_MODEL_ACTIVITY_H

#include "model/call_log.h"
#include "model/series.h"

struct activity_options {
    size_t column;
    bool is_clock;
    bool by_class;
    name_id left_out; /* a frame, or NO_NAME */
};

struct activity;

/* Times are nanoseconds. */
struct activity *activity_new(struct names *names, struct activity_options options, int64_t from,
                              int64_t to);
void activity_free(struct activity *activity);
void activity_take(struct activity *activity, const struct call_event *event);
/* A new flow whose bands are frames, which the caller frees. */
struct series *activity_series(const struct activity *activity);

#endif

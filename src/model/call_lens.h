/* A timed call profile as seen through a time range, replayed from its log a piece at a time. */
#ifndef HEAPTOP_MODEL_CALL_LENS_H
#define HEAPTOP_MODEL_CALL_LENS_H

#include "model/activity.h"
#include "model/lens.h"

/* A zeroed one is ready. One lens serves one of the two kinds of look. */
struct call_lens {
    uint64_t source_id;
    struct lens_query query;
    size_t column;
    struct call_cursor cursor;
    bool is_working;

    struct calls *calls;
    struct call_event *costs; /* wait for their frame's end, which tells how much is in range */
    size_t cost_count;
    size_t cost_capacity;

    struct activity *activity;
    struct series *series;
};

/* Whether the run's calls can be seen over time. */
bool run_has_call_times(const struct run *run);
/* The run's own calls if the range leaves nothing out, or if they have no times. */
const struct calls *call_lens_calls(struct call_lens *lens, struct run *run,
                                    struct lens_query query);
const struct series *call_lens_activity(struct call_lens *lens, struct run *run, size_t column,
                                        struct lens_query query);
void call_lens_free(struct call_lens *lens);

#endif

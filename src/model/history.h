/*
 * The samples of a column within a fixed budget. Recent ones stay whole. Older ones merge into
 * slices on a grid whose width doubles, and lose their smallest bands. A slice of a level is its
 * real sample with the highest total; a slice of a flow is the sum.
 */
#ifndef HEAPTOP_MODEL_HISTORY_H
#define HEAPTOP_MODEL_HISTORY_H

#include "format/sample.h"

struct slice {
    double start; /* the times of its first and last sample */
    double end;
    double time; /* of the sample that it shows */
    int64_t total;
    uint64_t samples;
    uint32_t first_entry;
    uint32_t entry_count;
    bool is_trimmed; /* the entries add up to less than the total */
};

/* Set the first two members and zero the rest. */
struct history {
    bool is_flow;
    double step; /* the grid's width is this times a power of two */

    double width; /* zero until the first merge */
    bool has_trimmed;
    struct slice *slices;
    size_t count;
    size_t capacity;
    name_id *names;
    int64_t *values;
    size_t entry_count;
    size_t entry_capacity;
};

bool history_is_full(const struct history *history, size_t new_entries);
/* Frees about half of the budget. `detailed`, by name, says which small bands are kept. */
void history_thin(struct history *history, const bool *detailed, size_t name_count);
void history_add(struct history *history, const struct sample *sample);
void history_rescale(struct history *history, int from_places, int to_places);
void history_free(struct history *history);

/* Valid until the history changes. */
struct sample history_sample(const struct history *history, size_t slice);
/* The first slice that shows a sample at or after the time; `count` if there is none. */
size_t history_find(const struct history *history, double time);
/* The history must not be empty. Among slices of one time, the highest. */
size_t history_nearest(const struct history *history, double time);

static inline bool slice_is_exact(const struct slice *slice)
{
    return slice->samples == 1 && !slice->is_trimmed;
}

#endif

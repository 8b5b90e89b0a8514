#include "model/history.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"

enum {
    SLICE_BUDGET = 8192,
    ENTRY_BUDGET = 3 << 17,
    UNTRIMMED_ENTRIES = 256,
    /* A band with this part of its sample's total could be seen, so it is never trimmed. */
    VISIBLE_FRACTION = 512,
};

/* One pass over the old slices, which rewrites them in place. */
struct thinning {
    struct history *history;
    const bool *detailed;
    size_t name_count;
    size_t slices_kept;
    size_t entries_kept;
    struct sample_builder sums;
};

bool history_is_full(const struct history *history, size_t new_entries)
{
    return history->count >= SLICE_BUDGET ||
           (history->count > 1 && history->entry_count + new_entries > ENTRY_BUDGET);
}

struct sample history_sample(const struct history *history, size_t slice)
{
    const struct slice *shown = &history->slices[slice];
    return (struct sample){
        .time = shown->time,
        .total = shown->total,
        .count = shown->entry_count,
        .keys = history->names + shown->first_entry,
        .values = history->values + shown->first_entry,
    };
}

static void keep(struct thinning *pass, struct slice slice, struct sample sample, bool may_trim)
{
    struct history *history = pass->history;
    const int64_t visible = MAX(sample.total / VISIBLE_FRACTION, 1);
    const bool trims = may_trim && sample.count > UNTRIMMED_ENTRIES;
    slice.first_entry = (uint32_t)pass->entries_kept;
    for (size_t i = 0; i < sample.count; i++) {
        const name_id name = sample.keys[i];
        const int64_t value = sample.values[i];
        history->names[pass->entries_kept] = name;
        history->values[pass->entries_kept] = value;
        pass->entries_kept +=
            !trims || value >= visible || (name < pass->name_count && pass->detailed[name]);
    }
    slice.entry_count = (uint32_t)(pass->entries_kept - slice.first_entry);
    slice.is_trimmed = slice.is_trimmed || slice.entry_count < sample.count;
    history->has_trimmed = history->has_trimmed || slice.is_trimmed;
    history->slices[pass->slices_kept++] = slice;
}

static void merge(struct thinning *pass, size_t first, size_t end)
{
    const struct history *history = pass->history;
    struct slice merged = history->slices[first];
    size_t highest = first;
    for (size_t i = first + 1; i < end; i++) {
        const struct slice *slice = &history->slices[i];
        highest = slice->total > history->slices[highest].total ? i : highest;
        merged.end = slice->end;
        merged.samples += slice->samples;
        merged.total = add_saturating(merged.total, slice->total);
        merged.is_trimmed = merged.is_trimmed || slice->is_trimmed;
    }

    struct sample shown = history_sample(history, highest);
    if (history->is_flow && end - first > 1) {
        sample_builder_clear(&pass->sums);
        for (size_t i = first; i < end; i++) {
            const struct sample part = history_sample(history, i);
            for (size_t j = 0; j < part.count; j++)
                sample_builder_merge(&pass->sums, part.keys[j], part.values[j]);
        }
        shown = sample_built(&pass->sums, merged.time);
        shown.total = merged.total;
    } else {
        merged.time = shown.time;
        merged.total = shown.total;
        merged.is_trimmed = history->slices[highest].is_trimmed;
    }
    keep(pass, merged, shown, true);
}

/* The nudge keeps a time such as 0.3, a hair below three steps of 0.1, in its own cell. */
static double grid_cell(const struct history *history, size_t slice)
{
    return floor(history->slices[slice].start / history->width + 1e-9);
}

/* Returns how many old slices are left. */
static size_t thin_once(struct thinning *pass, size_t old_count)
{
    struct history *history = pass->history;
    pass->slices_kept = pass->entries_kept = 0;
    for (size_t first = 0, end; first < old_count; first = end) {
        end = first + 1;
        while (end < old_count && history->width > 0 &&
               grid_cell(history, end) == grid_cell(history, first))
            end++;
        merge(pass, first, end);
    }
    const size_t old_left = pass->slices_kept;
    for (size_t i = old_count; i < history->count; i++)
        keep(pass, history->slices[i], history_sample(history, i), false);
    history->count = pass->slices_kept;
    history->entry_count = pass->entries_kept;
    return old_left;
}

static void widen(struct history *history, size_t old_count)
{
    const double span = history->slices[old_count - 1].end - history->slices[0].start;
    const double spacing = MAX(span / (double)old_count, history->step * 0x1p-20);
    const double fitting = history->step * exp2(ceil(log2(spacing / history->step)));
    history->width = MAX(2 * history->width, fitting);
}

void history_thin(struct history *history, const bool *detailed, size_t name_count)
{
    size_t old_count = history->count - 1;
    while (old_count > 0 && history->count - old_count < SLICE_BUDGET / 8 &&
           history->entry_count - history->slices[old_count - 1].first_entry < ENTRY_BUDGET / 8)
        old_count--;

    struct thinning pass = {.history = history, .detailed = detailed, .name_count = name_count};
    for (;;) {
        old_count = thin_once(&pass, old_count);
        const size_t old_entries = history->slices[old_count].first_entry;
        /* Two slices either side of time zero never merge. */
        if (old_count <= 2 || (old_count <= SLICE_BUDGET / 2 && old_entries <= ENTRY_BUDGET / 2))
            break;
        widen(history, old_count);
    }
    sample_builder_free(&pass.sums);
}

void history_add(struct history *history, const struct sample *sample)
{
    const size_t needed = history->entry_count + sample->count + 1;
    if (needed > history->entry_capacity) {
        history->entry_capacity = MAX(needed, MIN(2 * needed, (size_t)ENTRY_BUDGET + 1));
        history->names = xresize(history->names, history->entry_capacity, sizeof *history->names);
        history->values =
            xresize(history->values, history->entry_capacity, sizeof *history->values);
    }
    if (sample->count > 0) {
        memcpy(history->names + history->entry_count, sample->keys,
               sample->count * sizeof *sample->keys);
        memcpy(history->values + history->entry_count, sample->values,
               sample->count * sizeof *sample->values);
    }

    RESERVE(history->slices, history->capacity, history->count + 1);
    history->slices[history->count++] = (struct slice){
        .start = sample->time,
        .end = sample->time,
        .time = sample->time,
        .total = sample->total,
        .samples = 1,
        .first_entry = (uint32_t)history->entry_count,
        .entry_count = (uint32_t)sample->count,
    };
    history->entry_count += sample->count;
}

void history_rescale(struct history *history, int from_places, int to_places)
{
    for (size_t i = 0; i < history->entry_count; i++)
        rescale_digits(&history->values[i], from_places, to_places);
    for (size_t i = 0; i < history->count; i++)
        rescale_digits(&history->slices[i].total, from_places, to_places);
}

void history_free(struct history *history)
{
    free(history->slices);
    free(history->names);
    free(history->values);
}

size_t history_find(const struct history *history, double time)
{
    size_t low = 0;
    for (size_t high = history->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (history->slices[middle].time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t history_nearest(const struct history *history, double time)
{
    const struct slice *slices = history->slices;
    const size_t after = history_find(history, time);
    if (after == history->count)
        return after - 1;
    const bool before_is_nearer =
        after > 0 && time - slices[after - 1].time < slices[after].time - time;
    size_t nearest = before_is_nearer ? history_find(history, slices[after - 1].time) : after;
    for (size_t i = nearest + 1; i < history->count && slices[i].time == slices[nearest].time; i++)
        nearest = slices[i].total > slices[nearest].total ? i : nearest;
    return nearest;
}

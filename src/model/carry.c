#include "model/carry.h"

#include <stdlib.h>

/* A slice of history spans at most this part of the samples so far. */
enum { SLICE_FRACTION = 128 };

struct carried_step {
    double time;
    long double sum_of_times; /* the series' own, up to here */
    int64_t total;
    size_t band_count;
    size_t undo_count; /* of the changes up to here */
};

struct undo {
    uint32_t place;
    int64_t value;
};

struct carry {
    uint64_t first_step; /* the series' count at steps[0], before those that wait */
    struct carried_step *steps;
    size_t step_count;
    size_t step_capacity;
    struct undo *undos; /* what each change replaced */
    size_t undo_count;
    size_t undo_capacity;
    int64_t *values;
};

static void note_step(struct series *series)
{
    struct carry *carry = series->carry;
    RESERVE(carry->steps, carry->step_capacity, carry->step_count + 1);
    carry->steps[carry->step_count++] =
        (struct carried_step){series->step_time, series->sum_of_times, series->step_total,
                              series->step_band_count, carry->undo_count};
}

/* What measure_bands would have done for each step in which the band kept its value. */
static void catch_up(const struct series *series, struct band *band)
{
    const uint64_t count = series->steps - band->last_step;
    if (count == 0)
        return;
    const struct carry *carry = series->carry;
    const struct carried_step *from = &carry->steps[band->last_step - carry->first_step];
    const double times = (double)(series->sum_of_times - from->sum_of_times);
    const double shifted = (double)band->latest - (double)band->first;
    band->area += (double)band->latest * (series->step_time - from->time);
    band->sum += shifted * (double)count;
    band->sum_of_squares += shifted * shifted * (double)count;
    band->sum_by_time += shifted * times;
    band->sum_of_times += times;
    band->window_low = MIN(band->window_low, band->latest);
    band->window_high = MAX(band->window_high, band->latest);
    band->window_presence += (uint32_t)count;
    band->presence += count;
    band->last_step = series->steps;
}

void carry_begin_step(struct series *series, const struct sample *sample)
{
    if (!series->carry) {
        series->carry = xcalloc(1, sizeof *series->carry);
        series->carry->first_step = series->steps;
        note_step(series);
    }
    struct carry *carry = series->carry;
    for (size_t i = 0; i < sample->changes->count; i++) {
        const uint32_t place = sample->changes->places[i];
        if (place >= series->step_band_count)
            continue;
        struct band *band = &series->bands[series_band_of(series, sample->keys[place])];
        catch_up(series, band);
        RESERVE(carry->undos, carry->undo_capacity, carry->undo_count + 1);
        carry->undos[carry->undo_count++] = (struct undo){place, band->latest};
    }
}

bool carry_end_step(struct series *series, const struct sample *sample)
{
    RESERVE(series->step_bands, series->step_band_capacity, sample->count);
    for (; series->step_band_count < sample->count; series->step_band_count++)
        series->step_bands[series->step_band_count] = sample->keys[series->step_band_count];
    note_step(series);
    return series->carry->step_count > series->samples / SLICE_FRACTION;
}

struct sample carry_settle(struct series *series)
{
    struct carry *carry = series->carry;
    carry->values = xresize(NULL, series->step_band_count, sizeof *carry->values);
    for (size_t i = 0; i < series->step_band_count; i++) {
        struct band *band = &series->bands[series_band_of(series, series->step_bands[i])];
        catch_up(series, band);
        carry->values[i] = band->latest;
    }
    const struct carried_step *highest = &carry->steps[1];
    for (size_t i = 2; i < carry->step_count; i++)
        highest = carry->steps[i].total > highest->total ? &carry->steps[i] : highest;
    for (size_t i = carry->undo_count; i-- > highest->undo_count;)
        carry->values[carry->undos[i].place] = carry->undos[i].value;
    return (struct sample){
        .time = highest->time,
        .total = highest->total,
        .places = series->places,
        .count = highest->band_count,
        .keys = series->step_bands,
        .values = carry->values,
    };
}

void carry_end(struct series *series, struct slice *slice)
{
    slice->start = series->carry->steps[1].time;
    slice->end = series->step_time;
    slice->samples = series->carry->step_count - 1;
    carry_free(series->carry);
    series->carry = NULL;
}

void carry_free(struct carry *carry)
{
    if (!carry)
        return;
    free(carry->steps);
    free(carry->undos);
    free(carry->values);
    free(carry);
}

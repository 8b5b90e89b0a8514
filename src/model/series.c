#include "model/series.h"

#include <math.h>
#include <stdlib.h>

#include "base/quickselect.h"
#include "format/sink.h"
#include "model/carry.h"

enum { DETAILED_BANDS = 192, PREFETCHED_BANDS = 12 };

struct series *series_new(const struct names *names, const struct pins *pins, bool is_flow,
                          double step)
{
    static uint64_t last_id;
    struct series *series = xcalloc(1, sizeof *series);
    series->id = ++last_id;
    series->names = names;
    series->pins = pins;
    series->history.is_flow = is_flow;
    series->history.step = step > 0 ? step : 0.001;
    return series;
}

void series_free(struct series *series)
{
    if (!series)
        return;
    history_free(&series->history);
    sketch_free(&series->sketch);
    carry_free(series->carry);
    free(series->bands);
    free(series->band_after);
    free(series->step_bands);
    free(series);
}

static size_t add_band(struct series *series, name_id name, int64_t first)
{
    RESERVE(series->band_after, series->name_capacity, (size_t)name + 1);
    RESERVE(series->bands, series->band_capacity, series->band_count + 1);
    series->bands[series->band_count++] = (struct band){
        .name = name,
        .first = first,
        .peak = first,
        .window_low = INT64_MAX,
        .window_high = INT64_MIN,
    };
    series->band_after[name] = (uint32_t)series->band_count;
    return series->band_count - 1;
}

static bool is_pinned(const struct series *series, size_t band)
{
    for (size_t i = 0; series->pins && i < series->pins->parts.count; i++) {
        if (str_has(series_band_name(series, band), series->pins->parts.items[i]))
            return true;
    }
    return false;
}

static void thin_history(struct series *series)
{
    const size_t count = series->band_count;
    bool *detailed = xcalloc(series->name_capacity, sizeof *detailed);
    double *sums = xcalloc(count, sizeof *sums);
    for (size_t i = 0; i < count; i++)
        sums[i] = series_band_sum(series, i);
    const double least = count > DETAILED_BANDS
                             ? quickselect_descending(sums, count, DETAILED_BANDS - 1)
                             : -INFINITY;
    /* Ties count against the number too, or a profile of equal bands would keep them all. */
    for (size_t i = 0, ties = 0; i < count; i++) {
        const double sum = series_band_sum(series, i);
        detailed[series->bands[i].name] =
            sum > least || (sum == least && ties++ < DETAILED_BANDS / 4) || is_pinned(series, i);
    }
    if (!series->history.has_trimmed && series->pins)
        series->oldest_pins_revision = series->pins->revision;
    history_thin(&series->history, detailed, series->name_capacity);
    free(sums);
    free(detailed);
}

static void add_to_history(struct series *series, const struct sample *sample)
{
    if (history_is_full(&series->history, sample->count))
        thin_history(series);
    history_add(&series->history, sample);
}

static struct sketch_cell open_cell(const struct series *series, const struct band *band)
{
    const bool was_absent = band->window_presence < series->sketch.open_samples;
    const int64_t low = was_absent ? MIN(band->window_low, 0) : band->window_low;
    const int64_t high = was_absent ? MAX(band->window_high, 0) : band->window_high;
    return (struct sketch_cell){(float)((double)low - (double)band->first),
                                (float)((double)high - (double)band->first)};
}

static void close_window(struct series *series)
{
    const struct sketch_window window = {
        .start = series->sketch.open_start,
        .end = series->end,
        .lowest_total = series->sketch.open_lowest_total,
        .highest_total = series->sketch.open_highest_total,
        .cells = xresize(NULL, series->band_count, sizeof *window.cells),
        .band_count = series->band_count,
    };
    float *zeros = xresize(NULL, series->band_count, sizeof *zeros);
    for (size_t i = 0; i < series->band_count; i++) {
        struct band *band = &series->bands[i];
        window.cells[i] = open_cell(series, band);
        zeros[i] = -(float)band->first;
        band->window_presence = 0;
        band->window_low = INT64_MAX;
        band->window_high = INT64_MIN;
    }
    sketch_add_window(&series->sketch, window, zeros);
    free(zeros);
}

/* Thousands of bands outgrow the cache, and a sparse sample visits them in no steady order. */
static void prefetch_band(const struct series *series, name_id name)
{
    const size_t index = series_band_of(series, name);
    if (index == NO_BAND)
        return;
    __builtin_prefetch(&series->bands[index]);
    __builtin_prefetch(&series->bands[index].window_high);
    __builtin_prefetch(&series->bands[index].sum_of_times);
}

/*
 * The trapezoid between two steps is the sum of two triangles. This adds the later step's; the
 * earlier one's is added here for bands in both, and by finish_vanished for the rest.
 */
static size_t measure_bands(struct series *series, const struct sample *sample, double half_width)
{
    const double time = sample->time - series->start;
    const uint64_t step = series->steps;
    size_t carried = 0;
    for (size_t i = 0; i < sample->count; i++) {
        if (i + PREFETCHED_BANDS < sample->count)
            prefetch_band(series, sample->keys[i + PREFETCHED_BANDS]);
        const int64_t value = sample->values[i];
        size_t index = series_band_of(series, sample->keys[i]);
        if (index == NO_BAND)
            index = add_band(series, sample->keys[i], value);
        struct band *band = &series->bands[index];

        /* Written to need no branches: bands come and go, and rise and fall, at random. */
        const bool is_carried = (band->last_step + 1 == step) & (band->presence > 0);
        const double before = (double)(band->latest * is_carried);
        const double now = (double)value;
        const double shifted = now - (double)band->first;
        carried += is_carried;
        band->area += (before + now) * half_width;
        band->fallen += (before - now + fabs(before - now)) / 2;
        band->sum += shifted;
        band->sum_of_squares += shifted * shifted;
        band->sum_by_time += shifted * time;
        band->sum_of_times += time;
        band->peak = MAX(band->peak, value);
        band->window_low = MIN(band->window_low, value);
        band->window_high = MAX(band->window_high, value);
        band->window_presence++;
        band->presence++;
        band->latest = value;
        band->last_step = step;
    }
    return carried;
}

static void finish_vanished(struct series *series, double half_width, bool is_bracket)
{
    for (size_t i = 0; i < series->step_band_count; i++) {
        struct band *band = &series->bands[series->band_after[series->step_bands[i]] - 1];
        const double before = (double)(band->latest * (band->last_step != series->steps));
        band->area += before * half_width;
        band->fallen += is_bracket ? 0 : (before + fabs(before)) / 2;
    }
}

static void measure_total(struct series *series, const struct sample *sample)
{
    if (series->samples++ == 0) {
        series->start = series->peak_time = sample->time;
        series->peak = series->lowest = series->last = sample->total;
    }
    if (sample->total > series->peak) {
        series->peak = sample->total;
        series->peak_time = sample->time;
    }
    const long double time = sample->time - series->start;
    series->sum_of_times += time;
    series->sum_of_squared_times += time * time;
    series->end = sample->time;
    series->fallen += MAX((double)series->last - (double)sample->total, 0);
    series->last = sample->total;
    series->lowest = MIN(series->lowest, sample->total);
    series->sum = add_saturating(series->sum, sample->total);
    series->last_sample_step = series->steps;
}

/* Returns half the time since the step before. */
static double begin_step(struct series *series, const struct sample *sample)
{
    if (series->steps++ == 0)
        series->first_step_time = series->step_time = sample->time;
    const double half_width = (sample->time - series->step_time) / 2;
    series->area += ((long double)series->step_total + (long double)sample->total) * half_width;
    series->step_time = sample->time;
    series->step_total = sample->total;
    if (!sample->is_bracket)
        measure_total(series, sample);
    return half_width;
}

void series_settle(struct series *series)
{
    if (!series->carry)
        return;
    const struct sample highest = carry_settle(series);
    add_to_history(series, &highest);
    carry_end(series, &series->history.slices[series->history.count - 1]);
}

static void add_to_sketch(struct series *series, const struct sample *sample)
{
    sketch_add_sample(&series->sketch, sample->time, (double)sample->total);
    if (series->sketch.open_samples == sketch_window_samples(&series->sketch)) {
        series_settle(series);
        close_window(series);
    }
}

static void add_changes(struct series *series, const struct sample *sample)
{
    carry_begin_step(series, sample);
    const double half_width = begin_step(series, sample);
    for (size_t i = 0; i < sample->changes->count; i++) {
        const uint32_t place = sample->changes->places[i];
        const struct sample changed = {.time = sample->time,
                                       .count = 1,
                                       .keys = &sample->keys[place],
                                       .values = &sample->values[place]};
        measure_bands(series, &changed, half_width);
    }
    if (carry_end_step(series, sample))
        series_settle(series);
    add_to_sketch(series, sample);
}

static void add_step(struct series *series, const struct sample *sample)
{
    const double half_width = begin_step(series, sample);
    if (measure_bands(series, sample, half_width) < series->step_band_count)
        finish_vanished(series, half_width, sample->is_bracket);
    RESERVE(series->step_bands, series->step_band_capacity, sample->count);
    if (sample->count > 0)
        memcpy(series->step_bands, sample->keys, sample->count * sizeof *sample->keys);
    series->step_band_count = sample->count;
    if (sample->is_bracket)
        return;

    add_to_history(series, sample);
    add_to_sketch(series, sample);
}

static void rescale(struct series *series, int places)
{
    const int old = series->places;
    const double factor = pow(10, places - old);
    int64_t *const figures[] = {&series->peak, &series->last, &series->lowest, &series->sum,
                                &series->step_total};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        rescale_digits(figures[i], old, places);
    series->area *= factor;
    series->fallen *= factor;
    for (size_t i = 0; i < series->band_count; i++) {
        struct band *band = &series->bands[i];
        rescale_digits(&band->first, old, places);
        rescale_digits(&band->latest, old, places);
        rescale_digits(&band->peak, old, places);
        if (band->window_presence > 0) {
            rescale_digits(&band->window_low, old, places);
            rescale_digits(&band->window_high, old, places);
        }
        band->area *= factor;
        band->fallen *= factor;
        band->sum *= factor;
        band->sum_by_time *= factor;
        band->sum_of_squares *= factor * factor;
    }
    history_rescale(&series->history, old, places);
    sketch_scale(&series->sketch, factor);
    series->places = places;
}

/* A table's numbers bring any places. The series keeps the most that its largest value allows. */
static void add_in_own_places(struct series *series, const struct sample *sample,
                              void (*add)(struct series *, const struct sample *))
{
    if (sample->places == series->places) {
        add(series, sample);
        return;
    }
    int places = MAX(sample->places, series->places);
    places = places_that_fit((struct decimal){series->peak, series->places}, places);
    places = places_that_fit((struct decimal){series->lowest, series->places}, places);
    places = places_that_fit((struct decimal){sample->total, sample->places}, places);
    if (places != series->places)
        rescale(series, places);

    struct sample scaled = *sample;
    int64_t *values = xresize(NULL, sample->count, sizeof *values);
    for (size_t i = 0; i < sample->count; i++) {
        values[i] = sample->values[i];
        rescale_digits(&values[i], sample->places, places);
    }
    rescale_digits(&scaled.total, sample->places, places);
    scaled.values = values;
    add(series, &scaled);
    free(values);
}

void series_add(struct series *series, const struct sample *sample)
{
    if (sample->changes && sample->places == series->places) {
        add_changes(series, sample);
        return;
    }
    series_settle(series);
    add_in_own_places(series, sample, add_step);
}

void series_add_context(struct series *series, const struct sample *sample)
{
    if (!sample->is_bracket)
        add_in_own_places(series, sample, add_to_history);
}

int64_t series_band_last(const struct series *series, size_t band)
{
    const struct band *of = &series->bands[band];
    return of->last_step == series->last_sample_step ? of->latest : 0;
}

int64_t series_band_peak(const struct series *series, size_t band)
{
    const struct band *of = &series->bands[band];
    return of->presence < series->samples ? MAX(of->peak, 0) : of->peak;
}

double series_band_area(const struct series *series, size_t band)
{
    return series->bands[band].area / decimal_unit(series->places);
}

double series_band_sum(const struct series *series, size_t band)
{
    const struct band *of = &series->bands[band];
    return (of->sum + (double)of->first * (double)of->presence) / decimal_unit(series->places);
}

double series_band_fallen(const struct series *series, size_t band)
{
    return series->bands[band].fallen / decimal_unit(series->places);
}

struct trend series_band_trend(const struct series *series, size_t band)
{
    /* In a sample that leaves the band out, its shifted value is minus `first`. */
    const struct band *of = &series->bands[band];
    const long double count = (long double)series->samples;
    const long double absences = count - (long double)of->presence;
    const long double first = (long double)of->first;
    const long double sum = of->sum - first * absences;
    const long double squares = of->sum_of_squares + first * first * absences;
    const long double absent_times = absences > 0 ? series->sum_of_times - of->sum_of_times : 0;
    const long double by_time = of->sum_by_time - first * absent_times;

    const long double value_spread = squares - sum * sum / count;
    const long double time_spread =
        series->sum_of_squared_times - series->sum_of_times * series->sum_of_times / count;
    const long double joint_spread = by_time - sum * series->sum_of_times / count;
    const double unit = decimal_unit(series->places);
    if (value_spread <= 0)
        return (struct trend){0};
    struct trend trend = {.stddev = sqrt((double)(value_spread / count)) / unit};
    if (time_spread > 0) {
        trend.slope = (double)(joint_spread / time_spread) / unit;
        trend.r2 = MIN((double)(joint_spread * joint_spread / (time_spread * value_spread)), 1);
    }
    return trend;
}

size_t series_unattributed_band(const struct series *series)
{
    const size_t band = series_band_of(series, names_find(series->names, STR(UNATTRIBUTED_BAND)));
    return band != NO_BAND && series->bands[band].presence < series->samples &&
                   series->band_count > 2
               ? band
               : NO_BAND;
}

size_t series_band_windows(const struct series *series, size_t band,
                           struct window windows[SKETCH_WINDOWS])
{
    const struct sketch *sketch = &series->sketch;
    const struct band *of = &series->bands[band];
    const double first = (double)of->first;
    const double scale = 1 / decimal_unit(series->places);
    const size_t count = series_window_count(series);
    for (size_t i = 0; i < count; i++) {
        const struct sketch_window *closed = i < sketch->count ? &sketch->windows[i] : NULL;
        windows[i] = closed ? (struct window){closed->start, closed->end, 0, 0}
                            : (struct window){sketch->open_start, series->end, 0, 0};
        if (closed && band >= closed->band_count)
            continue;
        /* A float that stands for zero must give zero, not its rounding error. */
        const struct sketch_cell cell = closed ? closed->cells[band] : open_cell(series, of);
        windows[i].low = cell.low == -(float)first ? 0 : (cell.low + first) * scale;
        windows[i].high = cell.high == -(float)first ? 0 : (cell.high + first) * scale;
    }
    return count;
}

size_t series_total_windows(const struct series *series, struct window windows[SKETCH_WINDOWS])
{
    const struct sketch *sketch = &series->sketch;
    const double unit = decimal_unit(series->places);
    for (size_t i = 0; i < sketch->count; i++) {
        const struct sketch_window *closed = &sketch->windows[i];
        windows[i] = (struct window){closed->start, closed->end, closed->lowest_total / unit,
                                     closed->highest_total / unit};
    }
    if (sketch->open_samples > 0)
        windows[sketch->count] =
            (struct window){sketch->open_start, series->end, sketch->open_lowest_total / unit,
                            sketch->open_highest_total / unit};
    return series_window_count(series);
}

/* A column over time: figures that stay exact however long the run, a sketch and a history. */
#ifndef HEAPTOP_MODEL_SERIES_H
#define HEAPTOP_MODEL_SERIES_H

#include "base/buffer.h"
#include "base/number.h"
#include "model/history.h"
#include "model/sketch.h"

#define NO_BAND SIZE_MAX

/* All in the series' digits. Sums are of the value minus `first`, which keeps them well scaled. */
struct band {
    name_id name;
    uint32_t window_presence;
    uint64_t last_step; /* the latest in which it was listed */
    uint64_t presence;  /* in how many samples */
    int64_t first;
    int64_t latest;
    int64_t peak;
    int64_t window_low;
    int64_t window_high;
    double area;
    double fallen; /* all its decreases together */
    double sum;
    double sum_of_squares;
    double sum_by_time;
    double sum_of_times;
};

/* Substrings of the names that keep their place in thinned history, however small. */
struct pins {
    struct words parts;
    uint64_t revision;
};

struct series {
    uint64_t id; /* no two series share one */
    const struct names *names;
    const struct pins *pins;       /* or NULL */
    uint64_t oldest_pins_revision; /* with which history was trimmed */
    int places;
    bool is_approximate; /* built from thinned history */

    uint64_t samples;
    double start;
    double end;
    int64_t peak;
    double peak_time;
    int64_t last;
    int64_t lowest;
    int64_t sum;
    long double area;
    double fallen; /* all the total's decreases together */

    struct band *bands;
    size_t band_count;
    size_t band_capacity;
    uint32_t *band_after; /* by name: the band's index plus one */
    size_t name_capacity;
    struct history history;
    struct sketch sketch;

    /* A step is a sample or a bracket. */
    uint64_t steps;
    uint64_t last_sample_step;
    double first_step_time;
    double step_time;
    int64_t step_total;
    name_id *step_bands;
    size_t step_band_count;
    size_t step_band_capacity;
    long double sum_of_times; /* since `start` */
    long double sum_of_squared_times;
    struct carry *carry; /* NULL unless bands have fallen behind; see carry.h */
};

struct trend {
    double slope; /* per unit of time, by least squares */
    double r2;
    double stddev;
};

/* The lowest and highest value in one stretch of time. */
struct window {
    double start;
    double end;
    double low;
    double high;
};

struct series *series_new(const struct names *names, const struct pins *pins, bool is_flow,
                          double step);
void series_free(struct series *series);
/* Times must not decrease. */
void series_add(struct series *series, const struct sample *sample);
/*
 * A sample that lists only its changes leaves the other bands out of date. This brings them up to
 * date, and must be called before any band is read.
 */
void series_settle(struct series *series);
/* Adds a sample just outside the range. The graph runs towards it, but no figure counts it. */
void series_add_context(struct series *series, const struct sample *sample);

static inline double series_value(const struct series *series, int64_t digits)
{
    return decimal_value((struct decimal){digits, series->places});
}

/* Whether a band's size is its area. A flow, or a series of one sample, goes by its sum. */
static inline bool series_has_area(const struct series *series)
{
    return series->area != 0 && !series->history.is_flow;
}

static inline size_t series_band_of(const struct series *series, name_id name)
{
    return name < series->name_capacity ? (size_t)series->band_after[name] - 1 : NO_BAND;
}

static inline struct str series_band_name(const struct series *series, size_t band)
{
    return names_text(series->names, series->bands[band].name);
}

/* The band that holds the samples without a breakdown. NO_BAND if all or none have one. */
size_t series_unattributed_band(const struct series *series);

/* In digits. */
int64_t series_band_last(const struct series *series, size_t band);
int64_t series_band_peak(const struct series *series, size_t band);
/* In the column's unit. */
double series_band_area(const struct series *series, size_t band);
double series_band_sum(const struct series *series, size_t band);
double series_band_fallen(const struct series *series, size_t band);
struct trend series_band_trend(const struct series *series, size_t band);
static inline size_t series_window_count(const struct series *series)
{
    return series->sketch.count + (series->sketch.open_samples > 0);
}

size_t series_band_windows(const struct series *series, size_t band,
                           struct window windows[SKETCH_WINDOWS]);
size_t series_total_windows(const struct series *series, struct window windows[SKETCH_WINDOWS]);

#endif

/* Properties of a column over time, on seeded samples, against a naive computation. */
#include <math.h>
#include <stdlib.h>

#include "model/sample_walk.h"
#include "random.h"
#include "support.h"

/* Every value, kept the plain way. */
struct table {
    size_t samples;
    size_t bands;
    double *times;
    int64_t *values; /* by sample, then band; zero where a band is absent */
    int64_t *totals;
};

static struct table random_table(uint64_t seed, size_t samples, size_t bands)
{
    struct random random = {seed};
    struct table table = {samples, bands, xcalloc(samples, sizeof *table.times),
                          xcalloc(samples * bands, sizeof *table.values),
                          xcalloc(samples, sizeof *table.totals)};
    double time = 0;
    for (size_t i = 0; i < samples; i++) {
        /* Sixty-fourths are exact both in binary and with six decimals. */
        table.times[i] = time += (double)(1 + random_below(&random, 9)) / 64;
        for (size_t band = 0; band < bands; band++) {
            const bool is_present = band == 0 || random_chance(&random, 0.8);
            const size_t size = (size_t)16 << band % 28;
            table.values[i * bands + band] =
                is_present ? (int64_t)(1 + random_below(&random, size)) : 0;
            table.totals[i] += table.values[i * bands + band];
        }
    }
    return table;
}

static void table_free(struct table *table)
{
    free(table->times);
    free(table->values);
    free(table->totals);
}

static struct reading *read_as_hp(const struct table *table)
{
    struct buffer text = {0};
    buffer_add(&text,
               STR("JOB \"t\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"));
    for (size_t i = 0; i < table->samples; i++) {
        buffer_printf(&text, "BEGIN_SAMPLE %.6f\n", table->times[i]);
        for (size_t band = 0; band < table->bands; band++) {
            const int64_t value = table->values[i * table->bands + band];
            if (value > 0)
                buffer_printf(&text, "b%zu\t%jd\n", band, (intmax_t)value);
        }
        buffer_printf(&text, "END_SAMPLE %.6f\n", table->times[i]);
    }
    struct reading *reading = reading_of(buffer_str(&text));
    buffer_free(&text);
    return reading;
}

static size_t band_number(const struct series *series, name_id name)
{
    int64_t number;
    assert_int_equal(parse_count(str_from(names_text(series->names, name), 1), &number), NUMBER_OK);
    return (size_t)number;
}

static void check_band(const struct table *table, size_t from, size_t to,
                       const struct series *series, size_t band)
{
    const int64_t *values = table->values + band_number(series, series->bands[band].name);
    const double count = (double)(to - from);
    double mean_time = 0;
    double mean = 0;
    double area = 0;
    int64_t peak = 0;
    for (size_t i = from; i < to; i++) {
        const int64_t value = values[i * table->bands];
        mean_time += table->times[i] / count;
        mean += (double)value / count;
        peak = MAX(peak, value);
        if (i > from)
            area += (double)(value + values[(i - 1) * table->bands]) / 2 *
                    (table->times[i] - table->times[i - 1]);
    }
    double time_spread = 0;
    double spread = 0;
    double joint_spread = 0;
    for (size_t i = from; i < to; i++) {
        const double time = table->times[i] - mean_time;
        const double value = (double)values[i * table->bands] - mean;
        time_spread += time * time;
        spread += value * value;
        joint_spread += time * value;
    }

    const struct trend trend = series_band_trend(series, band);
    assert_int_equal(series_band_peak(series, band), peak);
    assert_int_equal(series_band_last(series, band), values[(to - 1) * table->bands]);
    assert_near(series_band_area(series, band), area, area * 1e-9);
    assert_near(trend.slope, joint_spread / time_spread, (double)peak * 1e-9);
    assert_near(trend.r2, joint_spread * joint_spread / time_spread / spread, 1e-9);
    assert_near(trend.stddev, sqrt(spread / count), (double)peak * 1e-9);
}

/* The series must be that of the samples from `from` up to `to`. */
static void check_figures(const struct table *table, size_t from, size_t to,
                          const struct series *series)
{
    size_t highest = from;
    for (size_t i = from; i < to; i++)
        highest = table->totals[i] > table->totals[highest] ? i : highest;
    assert_false(series->is_approximate);
    assert_int_equal(series->samples, to - from);
    assert_int_equal(series->peak, table->totals[highest]);
    assert_near(series->peak_time, table->times[highest], 0);

    double areas = 0;
    int64_t lasts = 0;
    for (size_t band = 0; band < series->band_count; band++) {
        check_band(table, from, to, series, band);
        areas += series_band_area(series, band);
        lasts += series_band_last(series, band);
    }
    assert_near(areas, (double)series->area, areas * 1e-9);
    assert_int_equal(lasts, series->last);
}

/* Each slice shows one real sample, the highest of those that it stands for. */
static void check_slices(const struct table *table, const struct series *series)
{
    size_t next = 0;
    for (size_t i = 0; i < series->history.count; i++) {
        const struct slice *slice = &series->history.slices[i];
        size_t shown = next;
        for (size_t j = next; j < next + slice->samples; j++)
            shown = table->totals[j] > table->totals[shown] ? j : shown;
        next += slice->samples;
        assert_near(slice->time, table->times[shown], 0);
        assert_int_equal(slice->total, table->totals[shown]);

        const struct sample sample = history_sample(&series->history, i);
        int64_t sum = 0;
        for (size_t j = 0; j < sample.count; j++) {
            const size_t band = band_number(series, sample.keys[j]);
            assert_int_equal(sample.values[j], table->values[shown * table->bands + band]);
            sum += sample.values[j];
        }
        assert_true(slice->is_trimmed ? sum < slice->total : sum == slice->total);
    }
    assert_int_equal(next, table->samples);
}

static void figures_equal_a_naive_computation(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 40; seed++) {
        struct table table = random_table(seed, 8 + seed * 7, 1 + seed);
        struct reading *reading = read_as_hp(&table);
        check_figures(&table, 0, table.samples, reading_series(reading));
        check_slices(&table, reading_series(reading));
        reading_free(reading);
        table_free(&table);
    }
}

static void check_thinned(struct table table)
{
    struct reading *reading = read_as_hp(&table);
    const struct series *whole = reading_series(reading);
    assert_true(whole->history.count < table.samples || whole->history.has_trimmed);
    check_figures(&table, 0, table.samples, whole);
    check_slices(&table, whole);

    struct random random = {table.samples};
    for (int look = 0; look < 5; look++) {
        const size_t from = random_below(&random, table.samples / 2);
        const size_t to = from + 20 + random_below(&random, 100);
        reading->view.range = (struct time_range){table.times[from], table.times[to - 1]};
        check_figures(&table, from, to, reading_series(reading));

        struct sample_builder sample = {0};
        column_sample_at(reading_run(reading)->columns[0], table.times[from], &sample);
        assert_int_equal(sample.total, table.totals[from]);
        sample_builder_free(&sample);
    }
    reading_free(reading);
    table_free(&table);
}

static void a_long_run_is_thinned_and_a_range_is_exact(void **state)
{
    (void)state;
    check_thinned(random_table(1, 40000, 5));
}

static void a_wide_run_is_thinned_and_a_range_is_exact(void **state)
{
    (void)state;
    check_thinned(random_table(2, 900, 1000));
}

static void a_thinned_flow_keeps_its_sums(void **state)
{
    (void)state;
    enum { BANDS = 3 };
    struct names names = {0};
    const name_id ids[BANDS] = {names_intern(&names, STR("b0")), names_intern(&names, STR("b1")),
                                names_intern(&names, STR("b2"))};
    struct table table = random_table(3, 50000, BANDS);
    struct series *series = series_new(&names, NULL, true, 0);
    int64_t owed[BANDS] = {0};
    int64_t total = 0;
    for (size_t i = 0; i < table.samples; i++) {
        const int64_t *values = table.values + i * BANDS;
        series_add(series, &(struct sample){.time = table.times[i],
                                            .total = table.totals[i],
                                            .count = BANDS,
                                            .keys = ids,
                                            .values = values});
        for (size_t band = 0; band < BANDS; band++)
            owed[band] += values[band];
        total += table.totals[i];
    }

    assert_true(series->history.count < table.samples / 4);
    assert_int_equal(series->sum, total);
    for (size_t i = 0; i < series->history.count; i++) {
        const struct sample sample = history_sample(&series->history, i);
        total -= sample.total;
        for (size_t j = 0; j < sample.count; j++)
            owed[band_number(series, sample.keys[j])] -= sample.values[j];
    }
    assert_int_equal(total, 0);
    for (size_t band = 0; band < BANDS; band++)
        assert_int_equal(owed[band], 0);
    series_free(series);
    table_free(&table);
    names_free(&names);
}

static void windows_hold_the_true_lows_and_highs(void **state)
{
    (void)state;
    struct table table = random_table(4, 1234, 12);
    struct reading *reading = read_as_hp(&table);
    const struct series *series = reading_series(reading);
    for (size_t band = 0; band < series->band_count; band++) {
        const int64_t *values = table.values + band_number(series, series->bands[band].name);
        struct window windows[SKETCH_WINDOWS];
        const size_t count = series_band_windows(series, band, windows);
        size_t next = 0;
        for (size_t i = 0; i < count; i++) {
            double low = INFINITY;
            double high = 0;
            for (; next < table.samples && table.times[next] <= windows[i].end; next++) {
                low = MIN(low, (double)values[next * table.bands]);
                high = MAX(high, (double)values[next * table.bands]);
            }
            assert_near(windows[i].low, low, 0);
            assert_near(windows[i].high, high, 0);
        }
        assert_int_equal(next, table.samples);
    }
    reading_free(reading);
    table_free(&table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_equal_a_naive_computation),
        cmocka_unit_test(a_long_run_is_thinned_and_a_range_is_exact),
        cmocka_unit_test(a_wide_run_is_thinned_and_a_range_is_exact),
        cmocka_unit_test(a_thinned_flow_keeps_its_sums),
        cmocka_unit_test(windows_hold_the_true_lows_and_highs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

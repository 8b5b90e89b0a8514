/* The leak finder on single shapes and on real runs. */
#include <math.h>
#include <stdlib.h>

#include "shapes.h"
#include "support.h"

static const size_t sample_counts[] = {40, 100, 777, 10000};

/* One band over 100 seconds, beside a level one. It is nearly gone in the last `freed` samples. */
static struct verdict judge(struct shaped_band band, size_t samples, size_t freed)
{
    struct names names = {0};
    const name_id ids[] = {names_intern(&names, STR("level")), names_intern(&names, STR("band"))};
    struct series *series = series_new(&names, NULL, false, 0);
    struct random random = {samples};
    band.power = MAX(band.power, 1);
    band.period = band.period > 0 ? band.period : 1;
    for (size_t i = 0; i < samples; i++) {
        const double position = (double)i / (double)(samples - 1);
        const bool is_freed = i + freed >= samples;
        const int64_t values[] = {5000,
                                  is_freed ? 900 : shaped_band_value(&band, &random, position)};
        series_add(series, &(struct sample){.time = 100 * position,
                                            .total = values[0] + values[1],
                                            .count = COUNT_OF(ids),
                                            .keys = ids,
                                            .values = values});
    }
    const struct verdict verdict = leak_judge(
        &(struct evidence){.spec = &(struct column_spec){.name = "heap"}, .series = series});
    series_free(series);
    names_free(&names);
    return verdict;
}

static void leaks_get_their_rate_and_onset(void **state)
{
    (void)state;
    static const struct shaped_band leaks[] = {
        {.shape = SHAPE_LINEAR, .rise = 1e5},
        {.shape = SHAPE_LINEAR, .base = 1e4, .rise = 1e5, .noise = 0.03},
        {.shape = SHAPE_STEPWISE, .base = 1e4, .rise = 1e5, .period = 0.15},
        {.shape = SHAPE_LATE, .base = 1e4, .rise = 1e5, .from = 0.7},
        {.shape = SHAPE_ON_LARGE_BASE, .base = 1e11, .rise = 1e4},
        {.shape = SHAPE_UNDER_SAWTOOTH, .base = 1e4, .rise = 1e5, .swing = 1e5, .period = 0.13},
    };
    for (size_t i = 0; i < COUNT_OF(leaks); i++) {
        for (size_t j = 0; j < COUNT_OF(sample_counts); j++) {
            struct verdict verdict = judge(leaks[i], sample_counts[j], 0);
            const double rate = leaks[i].rise / (100 * (1 - leaks[i].from));
            assert_that(verdict.count == 1, "a leak (%s) is missed in %zu samples",
                        shape_names[leaks[i].shape], sample_counts[j]);
            assert_near(verdict.suspects[0].rate, rate, 0.15 * rate);
            assert_near(verdict.suspects[0].since, 100 * leaks[i].from, 15);
            verdict_free(&verdict);
        }
    }
}

static void harmless_shapes_are_no_suspects(void **state)
{
    (void)state;
    static const struct shaped_band harmless[] = {
        {.shape = SHAPE_FLAT, .base = 1e6, .noise = 0.1},
        {.shape = SHAPE_CACHE, .rise = 1e8, .length = 0.3},
        {.shape = SHAPE_RAMP, .rise = 1e8, .length = 0.85},
        {.shape = SHAPE_SAWTOOTH, .base = 1e4, .swing = 1e6, .period = 0.51},
        {.shape = SHAPE_SAWTOOTH, .base = 1e4, .swing = 1e6, .period = 0.0763},
        {.shape = SHAPE_SPIKE, .base = 1e4, .rise = 1e8, .from = 0.99, .length = 0.02},
        {.shape = SHAPE_STEP, .base = 1e4, .rise = 1e8, .from = 0.9},
        {.shape = SHAPE_PHASE, .base = 1e4, .rise = 1e8, .from = 0.5, .length = 0.45},
    };
    for (size_t i = 0; i < COUNT_OF(harmless); i++) {
        for (size_t j = 0; j < COUNT_OF(sample_counts); j++) {
            const struct verdict verdict = judge(harmless[i], sample_counts[j], 0);
            assert_null(verdict.why_not);
            assert_that(verdict.count == 0, "shape %zu (%s) is a suspect in %zu samples", i,
                        shape_names[harmless[i].shape], sample_counts[j]);
        }
    }
}

static void a_leak_that_is_freed_at_exit_is_still_one(void **state)
{
    (void)state;
    for (size_t samples = 20; samples < 300; samples++) {
        for (size_t freed = 1; freed <= MAX(samples * 3 / 100, 2); freed++) {
            struct verdict verdict = judge((struct shaped_band){.rise = 1e5}, samples, freed);
            assert_that(verdict.count == 1, "%zu of %zu samples hide it", freed, samples);
            verdict_free(&verdict);
        }
        const size_t long_before = MAX(samples / 8, 3);
        assert_int_equal(judge((struct shaped_band){.rise = 1e5}, samples, long_before).count, 0);
    }
}

static void too_few_samples_are_not_judged(void **state)
{
    (void)state;
    const struct verdict verdict =
        judge((struct shaped_band){.rise = 1e5}, LEAK_MIN_SAMPLES - 1, 0);
    assert_contains(verdict.why_not, "too few samples");
    assert_int_equal(verdict.count, 0);
}

static void the_smallest_band_can_be_the_only_suspect(void **state)
{
    (void)state;
    struct reading *reading = reading_of_case("small-leak.hp");
    assert_contains(
        reading_export(reading, "json"),
        "\"suspects\":[{\"name\":\"leak\",\"rate\":100,\"since\":1,\"rate_clock\":\"mutator\"}]");
    reading_free(reading);
}

/* Frees the path. */
static void check_suspects(char *path, const char *expected)
{
    struct reading *reading = reading_of_file(path);
    const struct verdict *verdict = query_verdict(reading_query(reading));
    struct buffer names = {0};
    assert_null(verdict->why_not);
    for (size_t i = 0; i < verdict->count; i++) {
        buffer_separate(&names, " ");
        buffer_add(&names, names_text(&reading_run(reading)->names, verdict->suspects[i].name));
    }
    assert_text(buffer_str(&names), expected);
    buffer_free(&names);
    reading_free(reading);
    free(path);
}

static void the_demo_has_one_leak(void **state)
{
    (void)state;
    check_suspects(source_path("samples/demo.hp"), "(267)requestLog");
}

static void recorded_runs_give_their_known_leaks(void **state)
{
    (void)state;
    check_suspects(corpus_path("recorded/ghc/leak-hc.hp"), "(298)addEntries (299)lazyTotals");
    check_suspects(corpus_path("recorded/ghc/leak-S-G1.stat"), "residency");
    check_suspects(corpus_path("recorded/ghc/life-hc.hp"), "");
    check_suspects(corpus_path("public/ghc/2016-hy-frp.hp"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaks_get_their_rate_and_onset),
        cmocka_unit_test(harmless_shapes_are_no_suspects),
        cmocka_unit_test(a_leak_that_is_freed_at_exit_is_still_one),
        cmocka_unit_test(too_few_samples_are_not_judged),
        cmocka_unit_test(the_smallest_band_can_be_the_only_suspect),
        cmocka_unit_test(the_demo_has_one_leak),
        cmocka_unit_test(recorded_runs_give_their_known_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

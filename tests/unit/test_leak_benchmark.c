/*
 * The leak finder on seeded profiles of a hundred bands, every second one with a planted leak.
 * Usage: test_leak_benchmark [PROFILES [SEED]]
 */
#include <math.h>
#include <stdlib.h>

#include "shapes.h"
#include "support.h"

enum { BANDS = 100, PLANTED = 37, FEWEST_SAMPLES = 30, MOST_SAMPLES = 20000 };

static int64_t profile_count = 240;
static int64_t first_seed = 7000000;

struct score {
    size_t leaking;
    size_t found_first;
    size_t healthy;
    size_t false_alarms;
};

/* Samples wander about their places, and in some runs grow sparser or denser. */
static struct series *generate(struct random *random, const struct names *names,
                               struct shaped_band *bands, size_t samples)
{
    const double jitter = random_chance(random, 0.5) ? 0 : random_between(random, 0, 0.45);
    const double skew = random_chance(random, 0.25) ? random_between(random, -0.4, 0.4) : 0;
    const double duration = random_scale(random, 1, 10000);
    struct series *series = series_new(names, NULL, false, 0);
    struct sample_builder builder = {0};
    for (size_t i = 0; i < samples; i++) {
        const double shift = i > 0 && i + 1 < samples ? random_between(random, -jitter, jitter) : 0;
        const double even = ((double)i + shift) / (double)(samples - 1);
        const double position = even + skew * even * (1 - even);
        sample_builder_clear(&builder);
        for (name_id band = 0; band < BANDS; band++)
            sample_builder_add(&builder, band, shaped_band_value(&bands[band], random, position));
        const struct sample sample = sample_built(&builder, position * duration);
        series_add(series, &sample);
    }
    sample_builder_free(&builder);
    return series;
}

static void count(struct score *score, bool leaks, const struct verdict *verdict)
{
    score->leaking += leaks;
    score->found_first += leaks && verdict->count > 0 && verdict->suspects[0].name == PLANTED;
    score->healthy += !leaks;
    score->false_alarms += !leaks && verdict->count > 0;
}

static void print_score(const char *label, struct score score)
{
    print_message("%-18s leak first in %zu of %zu", label, score.found_first, score.leaking);
    if (score.healthy > 0)
        print_message(", false alarm in %zu of %zu", score.false_alarms, score.healthy);
    print_message("\n");
}

static void the_planted_leak_comes_first_and_false_alarms_are_rare(void **state)
{
    (void)state;
    struct names names = {0};
    for (int band = 0; band < BANDS; band++)
        names_intern(&names, str_of(label_printf("band%d", band).text));
    struct score all = {0};
    struct score thinned = {0};
    struct score brief = {0};
    struct score by_shape[LEAKING_SHAPES] = {{0}};

    for (int64_t i = 0; i < profile_count; i++) {
        struct random random = {(uint64_t)(first_seed + i)};
        const size_t samples = (size_t)lround(random_scale(&random, FEWEST_SAMPLES, MOST_SAMPLES));
        const bool leaks = i % 2 == 0;
        const enum shape planted = (enum shape)(i / 2 % LEAKING_SHAPES);
        struct shaped_band bands[BANDS];
        for (size_t band = 0; band < BANDS; band++) {
            const enum shape healthy =
                (enum shape)(LEAKING_SHAPES + random_below(&random, SHAPES - LEAKING_SHAPES));
            bands[band] =
                shaped_band_new(&random, leaks && band == PLANTED ? planted : healthy, samples);
        }

        struct series *series = generate(&random, &names, bands, samples);
        struct verdict verdict = leak_judge(
            &(struct evidence){.spec = &(struct column_spec){.name = "heap"}, .series = series});
        count(&all, leaks, &verdict);
        if (series->history.count < samples)
            count(&thinned, leaks, &verdict);
        if (samples < 100)
            count(&brief, leaks, &verdict);
        if (leaks)
            count(&by_shape[planted], leaks, &verdict);
        verdict_free(&verdict);
        series_free(series);
    }
    names_free(&names);

    print_score("all", all);
    print_score("thinned", thinned);
    print_score("under 100 samples", brief);
    for (size_t shape = 0; shape < LEAKING_SHAPES; shape++)
        print_score(shape_names[shape], by_shape[shape]);
    const struct score scores[] = {all, thinned};
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        assert_true(scores[i].leaking >= 20 && scores[i].healthy >= 20);
        assert_true(100 * scores[i].found_first >= 90 * scores[i].leaking);
        assert_true(100 * scores[i].false_alarms <= 5 * scores[i].healthy);
    }
}

int main(int argc, char **argv)
{
    if ((argc > 1 && parse_count(str_of(argv[1]), &profile_count) != NUMBER_OK) ||
        (argc > 2 && parse_count(str_of(argv[2]), &first_seed) != NUMBER_OK))
        fatal("usage: test_leak_benchmark [PROFILES [SEED]]");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_planted_leak_comes_first_and_false_alarms_are_rare),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Hostile input through the fuzz targets' code. Most faults show only under a sanitizer. */
#include "../fuzz/exercise.h"
#include "base/system.h"
#include "random.h"
#include "support.h"

/* Gives the file to every fuzz target. */
static void replay(const char *path)
{
    struct buffer bytes = {0};
    assert_that(read_file(path, MIB, &bytes), "cannot read %s", path);
    exercise_profile(buffer_str(&bytes), NULL);
    for (const struct format *const *format = formats; *format; format++)
        exercise_profile(buffer_str(&bytes), (*format)->name);
    exercise_settings(buffer_str(&bytes));
    buffer_free(&bytes);
}

static void every_case_and_finding_is_survived_as_any_format(void **state)
{
    (void)state;
    char *cases = source_path("tests/cases");
    char *findings = source_path("tests/fuzz/findings");
    struct words paths = {0};
    list_files(cases, &paths);
    assert_true(paths.count > 0);
    list_files(findings, &paths);
    for (size_t i = 0; i < paths.count; i++)
        replay(paths.items[i]);
    words_free(&paths);
    free(findings);
    free(cases);
}

/* Replaces some of the numbers in the text by ones at the limits. */
static struct buffer with_extremes(struct str text, struct random *random)
{
    static const char *const extremes[] = {"9223372036854775807",
                                           "-9223372036854775807",
                                           "4611686018427387904",
                                           "999999999999999999",
                                           "9223372036854775",
                                           "9223372036",
                                           "0.000000000000001",
                                           "-1",
                                           "0"};
    const double share = random_scale(random, 0.01, 0.5);
    struct buffer changed = {0};
    while (text.length > 0) {
        size_t length = 0;
        while (length < text.length && (is_digit(text.at[length]) || text.at[length] == '.'))
            length++;
        const struct str piece = str_head(text, MAX(length, 1));
        const bool is_replaced = length > 0 && random_chance(random, share);
        buffer_add(&changed, is_replaced
                                 ? str_of(extremes[random_below(random, COUNT_OF(extremes))])
                                 : piece);
        text = str_from(text, piece.length);
    }
    return changed;
}

static void extreme_numbers_are_survived(void **state)
{
    (void)state;
    enum { ROUNDS = 25, HEAD_BYTES = 2500 };
    char *samples = source_path("samples");
    char *cases = source_path("tests/cases");
    struct words paths = {0};
    list_files(samples, &paths);
    list_files(cases, &paths);
    assert_true(paths.count > 0);
    for (size_t i = 0; i < paths.count; i++) {
        struct buffer bytes = file_bytes(paths.items[i]);
        struct random random = {hash_bytes(buffer_str(&bytes))};
        for (int round = 0; round < ROUNDS; round++) {
            struct buffer changed =
                with_extremes(str_head(buffer_str(&bytes), HEAD_BYTES), &random);
            exercise_profile(buffer_str(&changed), NULL);
            buffer_free(&changed);
        }
        buffer_free(&bytes);
    }
    words_free(&paths);
    free(cases);
    free(samples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_case_and_finding_is_survived_as_any_format),
        cmocka_unit_test(extreme_numbers_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

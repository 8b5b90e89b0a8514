/* Hostile input through the fuzz targets' code. Most faults show only under a sanitizer. */
#include "../fuzz/exercise.h"
#include "base/system.h"
#include "random.h"
#include "support.h"

static void every_finding_is_survived(void **state)
{
    (void)state;
    char *directory = source_path("tests/fuzz/findings");
    struct words paths = {0};
    list_files(directory, &paths);
    size_t replayed = 0;
    for (size_t i = 0; i < paths.count; i++) {
        struct str name = path_base_name(paths.items[i]);
        if (str_is(name, "README"))
            continue;
        replayed++;
        struct buffer bytes = {0};
        assert_true(read_file(paths.items[i], MIB, &bytes));
        const struct str target = str_cut(&name, '-');
        const struct format *format = format_named(target);
        assert_true(format || str_is(target, "detect") || str_is(target, "settings"));
        if (str_is(target, "settings"))
            exercise_settings(buffer_str(&bytes));
        else
            exercise_profile(buffer_str(&bytes), format ? format->name : NULL);
        buffer_free(&bytes);
    }
    words_free(&paths);
    free(directory);
    if (replayed == 0)
        skip();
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
        cmocka_unit_test(every_finding_is_survived),
        cmocka_unit_test(extreme_numbers_are_survived),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

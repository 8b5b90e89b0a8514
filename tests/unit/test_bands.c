/* Band names: taking them apart, matching them, and merging bands by them. */
#include "format/band_name.h"
#include "model/match.h"
#include "support.h"

static const char profile[] =
    "JOB \"t\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
    "BEGIN_SAMPLE 1\n"
    "(1)step/main\t1\n"
    "(2)step/test\t2\n"
    "(3)mkQuad\t4\n"
    "(4)mkQuadTree\t8\n"
    "containers-0.7:Data.Map.Bin\t16\n"
    "containers-0.7:Data.Map.Tip\t32\n"
    "containers-0.7:Data.Set.Bin\t64\n"
    "END_SAMPLE 1\n";

static void only_a_number_in_front_is_an_id(void **state)
{
    (void)state;
    assert_text(band_name_without_id(STR("(297)step/main")), "step/main");
    assert_text(band_name_without_id(STR("(,)")), "(,)");
    assert_text(band_name_without_id(STR("()x")), "()x");
    assert_text(band_name_without_id(STR("(12)")), "(12)");
}

static void an_operator_keeps_its_slash(void **state)
{
    (void)state;
    struct str stack = STR("</>/load/main");
    assert_text(band_name_take_centre(&stack), "</>");
    assert_text(band_name_take_centre(&stack), "load");
    assert_text(band_name_take_centre(&stack), "main");
    assert_int_equal(stack.length, 0);
}

static void names_tell_their_module_and_package(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"containers-0.7:Data.Map.Internal.Bin", "Data.Map.Internal", "containers-0.7"},
        {"ghc-prim:GHC.Types.:", "GHC.Types", "ghc-prim"},
        {"(297)step/Main.CAF", "Main", ""},
        {"Main:label", "Main", ""},
        {"core::Array", "core", "core"},
        {"grow (phases.c:14)", "phases.c", ""},
        {"THUNK_1_0", "", ""},
        {":+:", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_text(band_name_module(str_of(rows[i][0])), rows[i][1]);
        assert_text(band_name_package(str_of(rows[i][0])), rows[i][2]);
    }
}

/* Each band has a bit of its own, so the sum tells which ones matched. */
static int64_t matched_sum(const struct series *series, const char *word)
{
    bool marks[7] = {false};
    int64_t sum = 0;
    assert_int_equal(series->band_count, COUNT_OF(marks));
    match_bands(word, series, marks);
    for (size_t band = 0; band < COUNT_OF(marks); band++)
        sum += marks[band] ? series_band_last(series, band) : 0;
    return sum;
}

static void an_exact_match_beats_substrings(void **state)
{
    (void)state;
    struct reading *reading = reading_of(str_of(profile));
    const struct series *series = reading_series(reading);
    assert_int_equal(matched_sum(series, "mkQuad"), 4);
    assert_int_equal(matched_sum(series, "Main:mkQuad"), 4);
    assert_int_equal(matched_sum(series, "Quad"), 4 + 8);
    assert_int_equal(matched_sum(series, "(2)step/test"), 2);
    assert_int_equal(matched_sum(series, "3"), 0);
    reading_free(reading);
}

static void grouping_keeps_the_total(void **state)
{
    (void)state;
    static const struct {
        enum group_by by;
        const char *group;
        int64_t sum;
        size_t groups;
    } rows[] = {
        {GROUP_NAME, "step", 1 + 2, 6},
        {GROUP_MODULE, "Data.Map", 16 + 32, 5},
        {GROUP_PACKAGE, "containers-0.7", 16 + 32 + 64, 4},
    };
    struct reading *reading = reading_of(str_of(profile));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        reading->view.group = rows[i].by;
        const struct series *series = reading_series(reading);
        assert_int_equal(series->band_count, rows[i].groups);
        assert_int_equal(series_band_last(series, band_named(series, rows[i].group)), rows[i].sum);
        assert_int_equal(series->last, 127);
    }
    reading_free(reading);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_number_in_front_is_an_id),
        cmocka_unit_test(an_operator_keeps_its_slash),
        cmocka_unit_test(names_tell_their_module_and_package),
        cmocka_unit_test(an_exact_match_beats_substrings),
        cmocka_unit_test(grouping_keeps_the_total),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

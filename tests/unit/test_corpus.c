/* Real profiles against figures that were worked out without heaptop. */
#include <glob.h>
#include <stdlib.h>

#include "export/export.h"
#include "support.h"

static void check_figure(const char *path, const char *what, double value, struct str expected,
                         double tolerance)
{
    double number;
    if (expected.length == 0)
        return;
    assert_true(parse_real(expected, &number));
    assert_that(value >= number - tolerance && value <= number + tolerance,
                "%s: the %s is %.15g, not %.15g", path, what, value, number);
}

/* file, format, samples, peak, area, total */
static void check_row(struct str row)
{
    char *name = str_copy(str_cut(&row, '\t'));
    char *path = corpus_path(name);
    struct reading *reading = reading_of_file(path);
    assert_that(!reading_run(reading)->has_failed, "%s was not read", name);
    assert_text(str_cut(&row, '\t'), reading_run(reading)->spec.format);
    const struct str samples = str_cut(&row, '\t');
    const struct str peak = str_cut(&row, '\t');
    const struct str area = str_cut(&row, '\t');
    if (row.length > 0) {
        const struct tree *tree = query_frames(reading_query(reading), FRAMES_BY_TOTAL)->tree;
        check_figure(name, "total", tree_value(tree, tree->nodes[TREE_ROOT].total), row, 0);
    } else {
        const struct series *series = reading_series(reading);
        check_figure(name, "number of samples", (double)series->samples, samples, 0);
        check_figure(name, "peak", series_value(series, series->peak), peak, 0);
        check_figure(name, "area", (double)series->area, area, 1);
    }
    reading_free(reading);
    free(path);
    free(name);
}

static void the_corpus_gives_its_known_figures(void **state)
{
    (void)state;
    char *path = corpus_path("expected.tsv");
    struct buffer table = file_bytes(path);
    struct str rows = buffer_str(&table);
    str_cut(&rows, '\n');
    assert_true(rows.length > 0);
    while (rows.length > 0)
        check_row(str_cut(&rows, '\n'));
    buffer_free(&table);
    free(path);
}

static bool next_census(struct sample_walk *walk, struct sample *sample)
{
    while (walk_next(walk, sample)) {
        if (!sample->is_bracket)
            return true;
    }
    return false;
}

/* The two formats spell cost centres differently, but list the bands in the same order. */
static void check_same_censuses(const char *hp_path, const char *eventlog_path)
{
    struct reading *hp = reading_of_file(hp_path);
    struct reading *eventlog = reading_of_file(eventlog_path);
    struct sample_walk hp_walk = export_walk(reading_query(hp), 0);
    struct sample_walk eventlog_walk = export_walk(reading_query(eventlog), 0);
    const bool has_same_names = str_ends(str_of(hp_path), "-hT.hp");
    struct sample expected;
    struct sample seen;
    while (next_census(&hp_walk, &expected)) {
        assert_that(next_census(&eventlog_walk, &seen), "%s ends early", eventlog_path);
        assert_that(seen.count == expected.count, "%s has %zu bands at %g, not %zu", eventlog_path,
                    seen.count, seen.time, expected.count);
        for (size_t i = 0; i < expected.count; i++) {
            assert_int_equal(seen.values[i], expected.values[i]);
            if (has_same_names)
                assert_text(names_text(&reading_run(eventlog)->names, seen.keys[i]),
                            names_text(&reading_run(hp)->names, expected.keys[i]).at);
        }
    }
    assert_false(next_census(&eventlog_walk, &seen));
    assert_that(!reading_run(eventlog)->is_damaged, "%s counts as damaged", eventlog_path);
    walk_end(&hp_walk);
    walk_end(&eventlog_walk);
    reading_free(hp);
    reading_free(eventlog);
}

static void an_eventlog_equals_the_hp_of_its_run(void **state)
{
    (void)state;
    char *pattern = corpus_path("recorded/ghc/*-l-*.hp");
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct str stem = str_of(found.gl_pathv[i]);
        str_take_end(&stem, ".hp");
        char *eventlog = xformat("%.*s.eventlog", STR_ARG(stem));
        check_same_censuses(found.gl_pathv[i], eventlog);
        free(eventlog);
    }
    globfree(&found);
    free(pattern);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_gives_its_known_figures),
        cmocka_unit_test(an_eventlog_equals_the_hp_of_its_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

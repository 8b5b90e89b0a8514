/* Corners of single formats. */
#include <stdlib.h>

#include "support.h"

/* `warning` is a part of the expected one, or NULL for none. */
static void check_last(const char *text, const char *column, double value, const char *warning)
{
    struct reading *reading = reading_of(str_of(text));
    const struct series *series = column_named(reading_run(reading), column);
    const char *note = run_note(reading_run(reading), NOTE_WARNING);
    assert_near(series_value(series, series->last), value, 0);
    assert_that(warning ? note && strstr(note, warning) : !note, "%s gives the warning %s", text,
                note ? note : "(none)");
    assert_int_equal(reading_run(reading)->skipped, 0);
    reading_free(reading);
}

static void other_numbers_tell_what_a_lone_mark_means(void **state)
{
    (void)state;
    check_last("time;used;free\n1;1.200,5;90.000\n2;1.300,25;70.000\n", "free", 70000, NULL);
    check_last("time;used;free\n1;2.5;90.000\n2;3.5;70.125\n", "free", 70.125, NULL);
    check_last("time\tused\n0.5\t1,200\n1.5\t1,300\n", "used", 1300, NULL);
    check_last("time\tused\n0,5\t1,200\n1,5\t1,300\n", "used", 1.3, NULL);
    check_last("time,used\n1,\"1,200\"\n2,\"1,300\"\n", "used", 1300, NULL);
    check_last("time,used\n1,1.200\n2,1.300\n", "used", 1.3, NULL);
}

static void a_mark_that_nothing_explains_is_named(void **state)
{
    (void)state;
    check_last("time;free\n1;90.000\n2;70.000\n", "free", 70, "90.000 is ambiguous");
    check_last("time\tfree\n1\t90,000\n2\t70,000\n", "free", 70, "90,000 is ambiguous");
}

static void a_date_that_is_not_read_is_named(void **state)
{
    (void)state;
    check_last("when,used\n13/03/2024 10:00:00,5\n13/03/2024 10:00:10,7\n", "used", 7, "ISO 8601");
    check_last("date;used\n13.03.2024;5\n14.03.2024;7\n", "used", 7, "\"13.03.2024\"");
    check_last("when,used\n2024/03/13 10:00:00,5\n2024/03/13 10:00:10,7\n", "used", 7, NULL);
    check_last("host,used\nweb1,5\nweb1,7\n", "used", 7, NULL);
}

static void the_right_one_of_two_headings_names_the_columns(void **state)
{
    (void)state;
    check_last("time,used,free\ns,MB,MB\n1,5,7\n2,6,8\n", "used", 6, NULL);
    check_last("memory,,disk\nused,free,read\n1,5,7\n2,6,8\n", "free", 6, NULL);
    check_last("procs memory\nr free\n1 5\n2 6\n", "free", 6, NULL);
}

static void lines_that_end_in_cr_alone_are_read(void **state)
{
    (void)state;
    check_last("time,used\r1,5\r2,6\r", "used", 6, NULL);
    struct reading *reading = reading_of(STR("a;b 30\ra;c 20\r"));
    assert_string_equal(reading_export(reading, "folded"), "a;b 30\na;c 20\n");
    reading_free(reading);
}

static void a_lean_frame_without_a_message_is_its_class(void **state)
{
    (void)state;
    char *path = source_path("samples/lean-firefox.json");
    struct reading *reading = reading_of_file(path);
    assert_contains(reading_export(reading, "json"), "\"name\":\"runFrontend\"");
    reading_free(reading);
    free(path);
}

static struct frames details_of_first_frame(struct reading *reading)
{
    struct tree *tree = query_new_tree(reading_query(reading), 0);
    struct frames details = frames_in_details(tree, tree->nodes[TREE_ROOT].first_child);
    tree_free(tree);
    frames_sort(&details, FRAMES_BY_NAME);
    return details;
}

static void rocq_rounds_the_first_of_two_units(void **state)
{
    (void)state;
    char *path = source_path("tests/faults/traces/rocq-1000ms.json");
    struct reading *reading = reading_of_file(path);
    struct frames details = details_of_first_frame(reading);
    assert_int_equal(details.count, 2);
    assert_int_equal(details.items[0].total, 2000000000);
    assert_int_equal(details.items[1].total, 1600000000);
    frames_free(&details);
    reading_free(reading);
    free(path);
}

static void a_span_keeps_all_its_subtimes(void **state)
{
    (void)state;
    struct buffer trace = {0};
    buffer_add(&trace,
               STR("[{\"ph\":\"B\",\"ts\":0},{\"ph\":\"E\",\"ts\":9,\"args\":{\"subtimes\":{"));
    for (int i = 0; i < 100; i++)
        buffer_printf(&trace, "%s\"part %d\":\"1 us, 1 call\"", i > 0 ? "," : "", i);
    buffer_add(&trace, STR("}}}]"));
    struct reading *reading = reading_of(buffer_str(&trace));
    struct frames details = details_of_first_frame(reading);
    assert_int_equal(details.count, 100);
    frames_free(&details);
    reading_free(reading);
    buffer_free(&trace);
}

static void history_keeps_the_peak_among_samples_that_list_changes(void **state)
{
    (void)state;
    enum { BANDS = 300, SAMPLES = 20000, PEAK_TIME = 15001 };
    uint32_t keys[BANDS];
    int64_t values[BANDS];
    struct names names = {0};
    for (uint32_t i = 0; i < BANDS; i++) {
        keys[i] = names_intern(&names, str_of(label_printf("%u", i).text));
        values[i] = 1;
    }
    struct series *series = series_new(&names, NULL, false, 0);
    const struct sample_changes changes = {&keys[7], 1};
    for (int time = 0; time < SAMPLES; time++) {
        values[7] = time == PEAK_TIME ? 5000 : 1 + time % 3;
        series_add(series, &(struct sample){.time = time,
                                            .total = BANDS - 1 + values[7],
                                            .count = BANDS,
                                            .keys = keys,
                                            .values = values,
                                            .changes = time > 0 ? &changes : NULL});
    }
    series_settle(series);
    const struct sample peak =
        history_sample(&series->history, history_nearest(&series->history, PEAK_TIME));
    assert_near(peak.time, PEAK_TIME, 0);
    assert_int_equal(peak.values[7], 5000);
    assert_near(series_band_area(series, 0), SAMPLES - 1, 0);
    series_free(series);
    names_free(&names);
}

static void a_number_that_is_cut_waits_for_its_rest(void **state)
{
    (void)state;
    char *path = source_path("tests/cases/cut-mid-number.hp");
    struct buffer bytes = file_bytes(path);
    struct reading *reading = reading_new();
    reading_feed(reading, buffer_str(&bytes));
    reader_flush(reading->reader, true);
    assert_int_equal(reading_series(reading)->samples, 2);
    reading_feed(reading, STR("00\nEND_SAMPLE 3.000000\n"));
    const struct series *series = reading_series(reading);
    assert_int_equal(series->last, 3500);
    assert_int_equal(series_band_last(series, band_named(series, "B")), 500);
    reading_free(reading);
    buffer_free(&bytes);
    free(path);
}

/* GHC 9.10 counts the end mark as part of the last block, and GHC 9.0 does not. */
static void whole_eventlogs_are_complete(void **state)
{
    (void)state;
    static const char *const names[] = {"samples/leak.eventlog", "samples/leak-hi.eventlog.gz"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = source_path(names[i]);
        struct reading *reading = reading_of_file(path);
        assert_true(reading_run(reading)->has_ended);
        assert_false(reading_run(reading)->is_damaged);
        reading_free(reading);
        free(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_numbers_tell_what_a_lone_mark_means),
        cmocka_unit_test(a_mark_that_nothing_explains_is_named),
        cmocka_unit_test(a_date_that_is_not_read_is_named),
        cmocka_unit_test(the_right_one_of_two_headings_names_the_columns),
        cmocka_unit_test(lines_that_end_in_cr_alone_are_read),
        cmocka_unit_test(a_lean_frame_without_a_message_is_its_class),
        cmocka_unit_test(rocq_rounds_the_first_of_two_units),
        cmocka_unit_test(a_span_keeps_all_its_subtimes),
        cmocka_unit_test(history_keeps_the_peak_among_samples_that_list_changes),
        cmocka_unit_test(a_number_that_is_cut_waits_for_its_rest),
        cmocka_unit_test(whole_eventlogs_are_complete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

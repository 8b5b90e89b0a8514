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
        cmocka_unit_test(a_number_that_is_cut_waits_for_its_rest),
        cmocka_unit_test(whole_eventlogs_are_complete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

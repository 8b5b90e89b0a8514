/* Recordings with snapshots: whole, split, cut and malformed, and with names that could do harm. */
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"
#include "export/export.h"
#include "heap_roots.h"
#include "support.h"
#include "watch/monitor/recorder.h"

enum { SNAPSHOTS = 3 };

#define HOSTILE "<b>&\"\033]0;\a\r\n\t;|`\xff\xc2\x9b"

/* The run that was watched, and its recording. */
static struct reading *live;
static struct buffer recording;
static int64_t live_bytes[SNAPSHOTS];

/* Between the snapshots, one path vanishes and then comes back. */
static void add_snapshots(struct recorder *recorder)
{
    static const atomic_bool never;
    struct image image;
    image_build(&image, xcalloc(IMAGE_BYTES, 1), UINT64_C(0x4200000000), false);
    const struct image_roots roots = image_add_roots(&image, &version_layouts[1], "=x" HOSTILE);
    struct snapshot_taker taker = {ghc_heap_new(&image.target), declarations_new("/dev/null"),
                                   &never};
    for (size_t i = 0; i < SNAPSHOTS; i++) {
        struct taken_snapshot *taken = NULL;
        image_fields(&image, roots.variable)[0] = i == 1 ? image.empty : roots.young;
        assert_int_equal(snapshot_take(&taker, &taken), HEAP_OK);
        live_bytes[i] = taken->snapshot.account[ACCOUNT_LIVE];
        recorder_add_resident(recorder, (double)i + 1, (int64_t)8 * MIB);
        recorder_add_snapshot(recorder, (double)i + 1, taken);
        taken_snapshot_free(taken);
    }
    declarations_free(taker.declarations);
    ghc_heap_free(taker.heap);
    free(image.bytes);
}

static int record(void **state)
{
    (void)state;
    int fd = temporary_file();
    live = reading_new();
    struct recorder *recorder = recorder_new(live->profile, STR("program"));
    recorder_keep_in(recorder, dup(fd));
    recorder_add_census_columns(recorder);
    recorder_set_subject(recorder, 0, "program (pid 1)");
    add_snapshots(recorder);
    recorder_end(recorder, true);
    recorder_free(recorder);
    const bool is_read = lseek(fd, 0, SEEK_SET) == 0 && read_to_end(fd, MIB, &recording);
    close_fd(&fd);
    return is_read ? 0 : -1;
}

/* Returns how many snapshots it has, all of which must be right. */
static size_t check_snapshots(const struct reading *reading)
{
    const struct snapshot_log *log = &reading_run(reading)->snapshots;
    assert_true(log->count <= SNAPSHOTS);
    for (size_t i = 0; i < MIN(log->count, SNAPSHOTS); i++) {
        struct snapshot snapshot = snapshot_log_read(log, i);
        assert_int_equal(snapshot.holdings[0].retained, live_bytes[i]);
        assert_int_equal(snapshot.thread_count, 2);
        snapshot_free(&snapshot);
    }
    return log->count;
}

static size_t count_in(struct str text, struct str part)
{
    size_t count = 0;
    for (const char *at; (at = str_find(text, part)); count++)
        text = str_between(at + 1, str_end(text));
    return count;
}

static void a_recording_gives_what_was_seen_however_it_is_split(void **state)
{
    (void)state;
    assert_int_equal(live_bytes[0] - live_bytes[1], 4 * WORD_BYTES);
    assert_int_equal(check_snapshots(live), SNAPSHOTS);
    char *json = xstrdup(reading_export(live, "json"));
    char *folded = xstrdup(reading_export(live, "folded"));
    assert_contains(json, "\"App[6]\"");
    /* Pieces of one byte split it at every place. */
    for (size_t piece = 1; piece < 4 * recording.length; piece = 2 * piece + 1) {
        struct reading *reading = reading_new();
        for (size_t at = 0; at < recording.length; at += piece)
            reading_feed(reading, str_head(str_from(buffer_str(&recording), at), piece));
        reader_finish(reading->reader);
        assert_int_equal(check_snapshots(reading), SNAPSHOTS);
        assert_string_equal(reading_export(reading, "json"), json);
        assert_string_equal(reading_export(reading, "folded"), folded);
        reading_free(reading);
    }
    free(json);
    free(folded);
}

static void every_cut_keeps_the_whole_snapshots_and_no_other(void **state)
{
    (void)state;
    const char *heading = strstr(recording.bytes, "\nsnapshot\t");
    /* The lines before the first snapshot are many, and all alike. */
    for (size_t length = 0; length <= recording.length;
         length += recording.bytes + length + 200 < heading ? 7 : 1) {
        const struct str start = str_head(buffer_str(&recording), length);
        struct reading *reading = reading_of(start);
        const size_t whole = count_in(start, STR("\nend"));
        assert_int_equal(check_snapshots(reading), whole);
        if (count_in(start, STR("\nsnapshot\t")) > whole)
            assert_true(reading_run(reading)->is_damaged);
        reading_free(reading);
    }
}

/* The line takes its place after the first heading of a snapshot but one, or just before that. */
static void check_malformed(const char *line, bool is_inside)
{
    const char *place = strstr(recording.bytes, "snapshot\t2\t");
    assert_non_null(place);
    place = is_inside ? strchr(place, '\n') + 1 : place;
    const struct str before = str_between(recording.bytes, place);
    char *text = xformat("%.*s%s\n%s", STR_ARG(before), line, place);
    struct reading *reading = reading_of(str_of(text));
    const struct run *run = reading_run(reading);
    assert_that(run->has_failed, "\"%s\" passes", line);
    assert_contains(run->notes[0].text, label_printf("%zu", count_in(before, STR("\n")) + 1).text);
    assert_contains(run->notes[0].text, "malformed");
    assert_int_equal(check_snapshots(reading), 1);
    assert_non_null(reading_export(reading, "report"));
    reading_free(reading);
    free(text);
}

static void a_malformed_line_is_named_and_what_was_good_is_kept(void **state)
{
    (void)state;
    static const char *const inside[] = {
        "h\t9999\t1\t8\t1\t0\t0\t0",
        "h\t1\t9999\t8\t1\t0\t0\t0",
        "h\t1\t1\t-8\t1\t0\t0\t0",
        "h\t1\t1\t9223372036854775807\t1\t0\t0\t0",
        "h\t1\t1\t8\t1\t0\t0",
        "h\t1\t1\t8\t1\t0\t0\t0\t0",
        "h\t0\t1\t8\t1\t0\t0\t0",
        "k\t9999\t8\t1",
        "k\t1\tmany\t1",
        "t\t1\t1\t1\t8\t0\t1\t0",
        "t\t1\t9999\t1\t0\t0\t1\t0",
        "o\t1\t9999\t8",
        "text\t1\tlate",
        "end\tof it",
        "0\t8\t1",
        "what",
    };
    static const char *const outside[] = {
        "h\t1\t1\t8\t1\t0\t0\t0",
        "end",
        "text\t1\tagain",
        "text\t9999\tearly",
        "step\t1\t0\t0\t0\t1\t0\t0\t0\t0\t0\t0",
        "step\t9999\t0\t0\t0\t1\t0\t0\t0\t0\t0\t0",
        "snapshot\t2",
        "snapshot\tnan\t0\t0\t0\t0\t0\t0\t0\t0",
        "snapshot\t2\t-1\t0\t0\t0\t0\t0\t0\t0",
    };
    for (size_t i = 0; i < COUNT_OF(inside); i++)
        check_malformed(inside[i], true);
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        check_malformed(outside[i], false);
}

#define START "heaptop process\t2\tprogram\ncolumns\tcensus\nsubject\t0\tprogram\n"
#define HEADING "\t0\t0\t0\t0\t0\t0\t0\t0\n"

static void a_snapshot_without_an_end_is_left_out(void **state)
{
    (void)state;
    struct reading *reading =
        reading_of(STR(START "text\t1\tx\nstep\t1\t0\t2\t0\t1\t0\t0\t0\t0\t0\t0\n"
                             "snapshot\t1" HEADING "h\t1\t1\t8\t1\t0\t0\t0\nend\n"
                             "snapshot\t2" HEADING "snapshot\t3" HEADING "end\ndone\n"));
    assert_true(reading_run(reading)->is_damaged);
    assert_contains(reading_run(reading)->notes[0].text, "the snapshot at 2 s, which is left out");
    assert_int_equal(reading_run(reading)->snapshots.count, 2);
    reading_free(reading);
}

static void a_path_has_a_greatest_length(void **state)
{
    (void)state;
    struct buffer text = {0};
    buffer_add(&text, STR(START "text\t1\tx\n"));
    for (size_t i = 1; i <= MAX_PATH_STEPS + 1; i++) {
        buffer_printf(&text, "step\t%zu\t%zu\t5\t0\t1\t0\t0\t0\t0\t0\t0\n", i, i - 1);
        buffer_printf(&text, "snapshot\t%zu" HEADING "h\t%zu\t1\t8\t1\t0\t0\t0\nend\n", i, i);
    }
    struct reading *reading = reading_of(buffer_str(&text));
    assert_true(reading_run(reading)->has_failed);
    assert_int_equal(reading_run(reading)->snapshots.count, MAX_PATH_STEPS);
    assert_int_equal(count_in(str_of(reading_export(reading, "folded")), STR(" 8\n")),
                     MAX_PATH_STEPS);
    reading_free(reading);
    buffer_free(&text);
}

static void check_harmless(const char *kind, const char *output)
{
    assert_that(!strpbrk(output, "\033\a\r\xff") && !strstr(output, "\xc2\x9b"),
                "%s has a control character:\n%s", kind, output);
    if (strcmp(kind, "svg") == 0)
        assert_that(!strstr(output, "<b>"), "%s has markup:\n%s", kind, output);
    for (struct str rest = str_of(output); strcmp(kind, "folded") == 0 && rest.length > 0;) {
        const struct str line = str_cut(&rest, '\n');
        assert_true(line.length > 0 && is_digit(line.at[line.length - 1]));
        assert_false(str_has(line, ";|"));
    }
    for (const char *at = output; strcmp(kind, "markdown") == 0 && (at = strstr(at, "<b>")); at++) {
        const struct str before = str_between(output, at);
        const struct str line = str_between(str_find_last(before, '\n'), at);
        assert_that(str_has(line, "`` ") || count_in(before, STR("\n```")) % 2 == 1,
                    "%s has markup:\n%s", kind, output);
    }
}

static void check_every_output(struct reading *reading)
{
    size_t with_name = 0;
    for (const struct exporter *const *kind = exporters; *kind; kind++) {
        if ((*kind)->is_picture && *kind != &svg_exporter)
            continue;
        const char *output = reading_export(reading, (*kind)->name);
        check_harmless((*kind)->name, output ? output : "");
        with_name += output && strstr(output, "=x");
    }
    assert_true(with_name >= 5);
}

static void names_stay_text_in_every_output(void **state)
{
    (void)state;
    check_harmless("the recording", recording.bytes);
    check_every_output(live);

    /* A recording may have been written by anything. This name is every text of a step. */
    static const char text[] =
        START "text\t1\t=x<b>&\"\033]0;\a\r\t;|`\xff\xc2\x9b\n"
              "step\t1\t0\t0\t0\t1\t1\t1\t0\t0\t0\t0\nstep\t2\t1\t5\t3\t1\t1\t1\t0\t0\t0\t0\n"
              "step\t3\t2\t5\t3\t1\t1\t1\t1\t1\t1\t1\nsnapshot\t1" HEADING
              "h\t3\t1\t8000\t1\t0\t0\t0\nk\t1\t8000\t1\nt\t1\t1\t2\t1\t1\t5\t8000\nend\ndone\n";
    struct reading *reading = reading_of(str_of(text));
    assert_false(reading_run(reading)->has_failed);
    for (int kind = 0; kind < VIEW_OUTPUT; kind++) {
        reading->view.kind = (enum view_kind)kind;
        check_every_output(reading);
    }
    reading_free(reading);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_recording_gives_what_was_seen_however_it_is_split),
        cmocka_unit_test(every_cut_keeps_the_whole_snapshots_and_no_other),
        cmocka_unit_test(a_malformed_line_is_named_and_what_was_good_is_kept),
        cmocka_unit_test(a_snapshot_without_an_end_is_left_out),
        cmocka_unit_test(a_path_has_a_greatest_length),
        cmocka_unit_test(names_stay_text_in_every_output),
    };
    return cmocka_run_group_tests(tests, record, NULL);
}

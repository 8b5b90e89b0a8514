/* Findings on made-up censuses, their steadiness, their places, and the files that they open. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/source_file.h"
#include "base/system.h"
#include "format/place_text.h"
#include "leaks/steady.h"
#include "present/finding_text.h"
#include "support.h"

enum { SECONDS = 60, MEGABYTE = 1000000 };

/* A process over a minute. Rates are in bytes a second. */
struct process {
    int64_t live;
    int64_t garbage; /* which each major collection frees */
    int major_every; /* seconds */
    int last_major;  /* the second after which there are no more, or zero */
    int64_t foreign;
    int64_t free_blocks;
    bool has_company;
};

static const struct findings *findings_of(struct reading *reading)
{
    const struct findings *findings = query_findings(reading_query(reading));
    assert_null(findings->why_not);
    return findings;
}

static struct reading *census_of(struct process process)
{
    struct buffer text = {0};
    buffer_printf(&text, "heaptop process\t1\t./svc 18473\ncolumns\tcensus\nband\t0\tTHUNK\n");
    for (int second = 1; second <= SECONDS; second++) {
        const int majors =
            MIN(second, process.last_major ? process.last_major : second) / process.major_every;
        const intmax_t heap = MEGABYTE + process.live * second +
                              process.garbage * (second - majors * process.major_every);
        const intmax_t unused = process.free_blocks * second;
        buffer_printf(&text, "rss\t%d\t%jd\n", second,
                      heap + unused + process.foreign * second + MEGABYTE);
        buffer_printf(&text, "census\t%d\t%d\t%jd\t0\t0\t0\t0\t%jd\t0\n0\t%jd\t1\nend\n", second,
                      majors, heap, unused, heap);
    }
    buffer_printf(&text, "%sdone\n", process.has_company ? "company\n" : "");
    struct reading *reading = reading_of(buffer_str(&text));
    buffer_free(&text);
    return reading;
}

static void growth_counts_once_a_major_collection_has_left_it(void **state)
{
    (void)state;
    static const struct {
        struct process process;
        size_t count;
        enum doubt doubt;
    } cases[] = {
        {{.live = MEGABYTE, .major_every = 35}, 1, DOUBT_NONE},
        {{.live = MEGABYTE, .garbage = MEGABYTE, .major_every = 7}, 1, DOUBT_NONE},
        {{.live = MEGABYTE, .major_every = 100}, 1, DOUBT_UNCOLLECTED},
        {{.garbage = MEGABYTE, .major_every = 100}, 1, DOUBT_UNCOLLECTED},
        {{.garbage = MEGABYTE, .major_every = 45}, 0},
        {{.garbage = MEGABYTE, .major_every = 31}, 0},
        {{.garbage = MEGABYTE, .major_every = 7}, 0},
        {{.garbage = MEGABYTE, .major_every = 14, .last_major = 14}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reading *reading = census_of(cases[i].process);
        const struct findings *findings = findings_of(reading);
        assert_that(findings->count == cases[i].count, "case %zu has %zu", i, findings->count);
        assert_true(findings->count == 0 || findings->items[0].growth.doubt == cases[i].doubt);
        reading_free(reading);
    }
}

static void resident_memory_beyond_the_heap_is_foreign_or_fragmented(void **state)
{
    (void)state;
    for (int is_fragmented = 0; is_fragmented < 2; is_fragmented++) {
        struct reading *reading = census_of((struct process){
            .major_every = 7,
            .foreign = is_fragmented ? 0 : MEGABYTE,
            .free_blocks = is_fragmented ? MEGABYTE : 0,
        });
        const struct findings *findings = findings_of(reading);
        assert_int_equal(findings->count, 1);
        assert_int_equal(findings->items[0].kind, FINDING_OFF_HEAP);
        assert_near(findings->items[0].growth.rate, MEGABYTE, 1);
        const char *json = reading_export(reading, "json");
        assert_contains(json, "\"column\":\"rss\",\"bands\":[\"rss\"]");
        assert_contains(json, is_fragmented ? "free blocks" : "heaptop --malloc");
        reading_free(reading);
    }
}

static void what_other_processes_take_is_no_sure_leak(void **state)
{
    (void)state;
    for (int has_company = 0; has_company < 2; has_company++) {
        struct reading *reading = census_of(
            (struct process){.major_every = 7, .foreign = MEGABYTE, .has_company = has_company});
        assert_int_equal(findings_of(reading)->items[0].growth.doubt,
                         has_company ? DOUBT_OTHER_PROCESSES : DOUBT_NONE);
        reading_free(reading);
    }
}

/* Each band gains its rate every second, from a base of 20 MB that they share. */
static struct reading *profile_of(const char *const *bands, const int *rates, size_t count)
{
    struct buffer text = {0};
    buffer_printf(&text, "JOB \"a\"\nDATE \"b\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n");
    for (int second = 1; second <= SECONDS; second++) {
        buffer_printf(&text, "BEGIN_SAMPLE %d\n", second);
        for (size_t i = 0; i < count; i++)
            buffer_printf(&text, "%s\t%d\n", bands[i],
                          20 * MEGABYTE / (int)count + rates[i] * second);
        buffer_printf(&text, "END_SAMPLE %d\n", second);
    }
    struct reading *reading = reading_of(buffer_str(&text));
    buffer_free(&text);
    return reading;
}

static void bands_are_one_finding_only_for_a_reason(void **state)
{
    (void)state;
    static const struct {
        const char *bands[2];
        int rates[2];
        size_t count;
    } cases[] = {
        {{"(1)bump/record/main", "(2)record/main"}, {90000, 50000}, 1},
        {{"(1)record.go/record/main", "(2)record.\\/record/main"}, {90000, 50000}, 1},
        {{"(1)record/serve/main", "(2)remember/serve/main"}, {90000, 50000}, 2},
        {{"(1)record/main", "(2)main"}, {90000, 50000}, 2},
        {{"keep (a.c:7)", "(overhead)"}, {90000, 50000}, 1},
        {{"a_info :: Int (App.go App.hs:7:1-5)", "b_info :: Job (App.go App.hs:8:1-5)"},
         {90000, 50000},
         1},
        {{"STACK", "TSO"}, {90000, 50000}, 1},
        {{"THUNK", "ARR_WORDS"}, {90000, 50000}, 2},
        {{"main:Main.Job", "main:Main.Session"}, {90000, 50000}, 2},
        {{"(1)record/main", "(2)remember/main"}, {90000, -90000}, 0},
        {{"(1)record/main", "(2)remember/main"}, {100, 0}, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct reading *reading = profile_of(cases[i].bands, cases[i].rates, 2);
        const struct findings *findings = findings_of(reading);
        assert_that(findings->count == cases[i].count, "case %zu has %zu", i, findings->count);
        if (findings->count == 1)
            assert_near(findings->items[0].growth.rate, 140000, 1);
        reading_free(reading);
    }
}

static void a_leak_spread_over_small_bands_is_one_finding(void **state)
{
    (void)state;
    enum { BANDS = 500 };
    struct words names = {0};
    int rates[BANDS];
    for (int i = 0; i < BANDS; i++) {
        words_add(&names, str_of(label_printf("band%d", i).text));
        rates[i] = 1000;
    }
    struct reading *reading = profile_of((const char *const *)names.items, rates, BANDS);
    const struct findings *findings = findings_of(reading);
    assert_int_equal(findings->count, 1);
    assert_true(findings->items[0].is_spread);
    assert_near(findings->items[0].growth.rate, 1000 * BANDS, 1);
    reading_free(reading);
    words_free(&names);
}

static enum role role_of_band(const char *band, int rate)
{
    struct reading *reading = profile_of(&band, &rate, 1);
    struct query *query = reading_query(reading);
    assert_int_equal(query_verdict(query)->count, 1);
    const enum role role = suspect_role(query, &query_verdict(query)->suspects[0]);
    reading_free(reading);
    return role;
}

static void only_what_matters_is_red(void **state)
{
    (void)state;
    assert_int_equal(role_of_band("THUNK", 90000), ROLE_ALARM);
    assert_int_equal(role_of_band("THUNK", 1), ROLE_FAINT);
}

/* One letter a second from 100 s on: H and l are a finding's confidence, and a dot is none. */
static void check_steadied(const char *found, const char *shown)
{
    struct steady_findings *steady = xcalloc(1, sizeof *steady);
    struct findings *latest = xcalloc(1, sizeof *latest);
    struct buffer result = {0};
    for (size_t i = 0; found[i]; i++) {
        latest->count = found[i] != '.';
        latest->items[0] = (struct finding){
            .growth = {.doubt = found[i] == 'H' ? DOUBT_NONE : DOUBT_SLOWING, .floor.count = 1},
            .band_count = 1,
        };
        const double now = 100 + (double)i;
        steady_update(steady, latest, now - 16, now);
        buffer_add_char(&result, steady->shown.count == 0                        ? '.'
                                 : finding_is_confident(&steady->shown.items[0]) ? 'H'
                                                                                 : 'l');
    }
    assert_text(buffer_str(&result), shown);
    buffer_free(&result);
    free(latest);
    free(steady);
}

static void a_live_verdict_does_not_flicker(void **state)
{
    (void)state;
    check_steadied(".l.lH.Hl.HlH", ".lllHHHHHHHH");
    check_steadied("Hlllll.....", "HHHHlllll..");
}

static void check_place(struct source_place place, const char *expected)
{
    char *text = xformat("%.*s|%.*s|%.*s|%ju|%s", STR_ARG(place.module), STR_ARG(place.function),
                         STR_ARG(place.file), (uintmax_t)place.line, place.is_own ? "own" : "");
    assert_text(str_of(text), expected);
    free(text);
}

static void places_are_read_from_names(void **state)
{
    (void)state;
    check_place(place_of_ghc_span(STR("App"), STR("go"), STR("src/App.hs:(7,1)-(9,2)")),
                "App|go|src/App.hs|7|own");
    check_place(place_of_ghc_span(STR("Data.Map"), STR("alter"), STR("Data/Map.hs:7:1-5")),
                "Data.Map|alter|Data/Map.hs|7|");
    check_place(place_of_info_table(STR("sat_info :: (a, b) (App.run.go App.hs:(7,1)-(9,2))")),
                "App|run.go|App.hs|7|own");
    check_place(place_of_native_frame(STR("grow(int) (table.cc:12)")),
                "|grow(int)|table.cc|12|own");
    check_place(place_of_native_frame(STR("strdup (strdup.c:42)")), "|strdup|strdup.c|42|");
    check_place(place_of_native_frame(STR("inflate (in /lib/libz.so.1)")), "|inflate||0|");
}

static void massif_leads_to_the_programs_own_caller(void **state)
{
    (void)state;
    /* With every tree the sites are judged; with one in six, the total is. */
    for (int detailed_every = 1; detailed_every <= 6; detailed_every += 5) {
        struct buffer text = {0};
        buffer_printf(&text, "desc: (none)\ncmd: ./a\ntime_unit: ms\n");
        for (int i = 1; i <= 30; i++) {
            const int bytes = i * MEGABYTE;
            buffer_printf(&text, "snapshot=%d\ntime=%d\nmem_heap_B=%d\nheap_tree=%s\n", i, i, bytes,
                          i % detailed_every == 0 ? "detailed" : "empty");
            if (i % detailed_every == 0)
                buffer_printf(&text,
                              "n1: %d (heap)\n n2: %d 0x1: strdup (strdup.c:42)\n"
                              "  n0: %d 0x2: keep (a.c:7)\n  n0: 10 0x3: other (a.c:9)\n",
                              bytes, bytes, bytes - 10);
        }
        struct reading *reading = reading_of(buffer_str(&text));
        const struct findings *findings = findings_of(reading);
        assert_int_equal(findings->count, 1);
        assert_true(finding_is_confident(&findings->items[0]));
        check_place(findings->items[0].place, "|keep|a.c|7|own");
        reading_free(reading);
        buffer_free(&text);
    }
}

static void write_file(const char *path)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fprintf(file, "first\r\n  %s\r\n", path);
    fclose(file);
}

/* `expected` is the file that the name leads to, or NULL for none. */
static void check_found(const char *name, const char *expected)
{
    char *path = source_file_find("root", str_of(name));
    assert_that(!path == !expected, "%s leads to %s", name, path ? path : "nothing");
    struct buffer line = {0};
    if (path && expected) {
        assert_false(source_file_line(path, 3, &line));
        assert_true(source_file_line(path, 2, &line));
        assert_text(buffer_str(&line), expected);
    }
    buffer_free(&line);
    free(path);
}

static void only_files_under_the_source_directory_are_opened(void **state)
{
    (void)state;
    static const char *const directories[] = {"root", "root/a", "root/b", "root/b/src", "root2"};
    static const char *const files[] = {"secret",        "root2/secret",  "root/b/src/One.hs",
                                        "root/a/Two.hs", "root/b/Two.hs", "root/Top.hs"};
    static const char *const links[][2] = {
        {"../secret", "root/out"}, {"..", "root/up"}, {"Top.hs", "root/in"}};
    char *scratch = xformat("%s/heaptop-source.XXXXXX", temporary_directory());
    assert_true(mkdtemp(scratch) && chdir(scratch) == 0);
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        assert_int_equal(mkdir(directories[i], 0700), 0);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i]);
    for (size_t i = 0; i < COUNT_OF(links); i++)
        assert_int_equal(symlink(links[i][0], links[i][1]), 0);
    assert_int_equal(mkfifo("root/fifo", 0600), 0);

    check_found("Top.hs", "root/Top.hs");
    check_found("in", "root/Top.hs");
    check_found("a/../Top.hs", "root/Top.hs");
    check_found("src/One.hs", "root/b/src/One.hs");
    check_found("/built/elsewhere/a/Two.hs", "root/a/Two.hs");
    char *absolute = xformat("%s/secret", scratch);
    const char *const refused[] = {"Two.hs", "../secret", "../root2/secret", "out",   "up/secret",
                                   "fifo",   "a",         "/usr/lib/Top.hs", absolute};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        check_found(refused[i], NULL);

    unlink("root/fifo");
    for (size_t i = 0; i < COUNT_OF(links); i++)
        unlink(links[i][1]);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        unlink(files[i]);
    for (size_t i = COUNT_OF(directories); i-- > 0;)
        rmdir(directories[i]);
    assert_true(chdir("/") == 0 && rmdir(scratch) == 0);
    free(absolute);
    free(scratch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growth_counts_once_a_major_collection_has_left_it),
        cmocka_unit_test(what_other_processes_take_is_no_sure_leak),
        cmocka_unit_test(resident_memory_beyond_the_heap_is_foreign_or_fragmented),
        cmocka_unit_test(bands_are_one_finding_only_for_a_reason),
        cmocka_unit_test(a_leak_spread_over_small_bands_is_one_finding),
        cmocka_unit_test(only_what_matters_is_red),
        cmocka_unit_test(a_live_verdict_does_not_flicker),
        cmocka_unit_test(places_are_read_from_names),
        cmocka_unit_test(massif_leads_to_the_programs_own_caller),
        cmocka_unit_test(only_files_under_the_source_directory_are_opened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

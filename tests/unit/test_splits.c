/* The result cannot depend on where reads fall, and a cut input keeps what was good. */
#include <stdlib.h>

#include "export/export.h"
#include "random.h"
#include "support.h"

enum { SMALL_FILE = 8 * KIB, CUTS_OF_A_SMALL_FILE = 150, CUTS_OF_A_LARGE_FILE = 4 };

/* The summary, every value of every column, and the notes. */
static char *outcome(struct reading *reading)
{
    static const char *const kinds[] = {"json", "csv"};
    const struct run *run = reading_run(reading);
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *exported = reading_export(reading, kinds[i]);
        buffer_printf(&text, "%s\n", exported ? exported : "");
        words_add(&reading->view.columns, STR("all"));
    }
    for (size_t i = 0; i < run->note_count; i++)
        buffer_printf(&text, "%s\n", run->notes[i].text);
    reading_free(reading);
    return text.bytes;
}

static struct reading *read_split(struct str bytes, size_t longest, struct random *random)
{
    struct reading *reading = reading_new();
    while (bytes.length > 0) {
        const struct str piece = str_head(bytes, 1 + random_below(random, longest));
        reading_feed(reading, piece);
        bytes = str_from(bytes, piece.length);
    }
    reader_finish(reading->reader);
    return reading;
}

static void check_splits(const char *path, struct str bytes)
{
    static const size_t longest_pieces[] = {1, 23, 9000};
    struct random random = {hash_bytes(bytes)};
    char *expected = outcome(reading_of(bytes));
    for (size_t i = bytes.length > (size_t)64 * KIB; i < COUNT_OF(longest_pieces); i++) {
        char *seen = outcome(read_split(bytes, longest_pieces[i], &random));
        size_t same = 0;
        while (seen[same] && seen[same] == expected[same])
            same++;
        assert_that(seen[same] == expected[same],
                    "%s in pieces of up to %zu bytes gives \"%.80s\" for \"%.80s\"", path,
                    longest_pieces[i], seen + same, expected + same);
        free(seen);
    }
    free(expected);
}

/* Their samples have end marks, so no cut can change one. */
static bool has_framed_samples(const struct run *run)
{
    const char *format = run->spec.format ? run->spec.format : "";
    return strcmp(format, "hp") == 0 || strcmp(format, "eventlog") == 0;
}

/* Returns the number of samples. */
static size_t check_samples_are_a_prefix(const char *path, const struct run *part,
                                         const struct run *whole)
{
    const struct history *kept = &part->columns[0]->series->history;
    const struct history *all = &whole->columns[0]->series->history;
    assert_true(kept->count <= all->count);
    for (size_t i = 0; i < kept->count && all->width == 0; i++) {
        assert_that(kept->slices[i].time == all->slices[i].time &&
                        kept->slices[i].total == all->slices[i].total,
                    "a cut of %s changes sample %zu", path, i);
    }
    return kept->count;
}

/* A time profile states its totals, so a cut one never passes for a smaller whole. */
static void check_costs_are_a_part(const char *path, const struct run *part,
                                   const struct run *whole)
{
    for (size_t i = 0; i < 2; i++) {
        const int64_t kept = part->calls->costs[i].sum;
        const int64_t all = whole->calls->costs[i].sum;
        assert_that(part->is_damaged ? kept <= all : kept == all, "a cut of %s misreads column %zu",
                    path, i);
    }
}

static size_t count_sample_ends(struct str bytes)
{
    size_t count = 0;
    bool has_bands = false;
    for (const char *end; (end = str_find(bytes, STR("\n")));) {
        const struct str line = str_between(bytes.at, end);
        count += has_bands && str_starts(line, "END_SAMPLE");
        has_bands = str_starts(line, "MARK") ? has_bands : !str_starts(line, "BEGIN_SAMPLE");
        bytes = str_between(end + 1, str_end(bytes));
    }
    return count;
}

static void check_cuts(const char *path, struct str bytes)
{
    struct random random = {hash_bytes(bytes)};
    struct reading *whole = reading_of(bytes);
    const struct run *all = reading_run(whole);
    const size_t cuts = bytes.length <= SMALL_FILE ? CUTS_OF_A_SMALL_FILE : CUTS_OF_A_LARGE_FILE;
    for (size_t i = 0; i < cuts && bytes.length > 0 && !all->has_failed; i++) {
        const struct str start = str_head(bytes, random_below(&random, bytes.length));
        struct reading *cut = reading_of(start);
        const struct run *part = reading_run(cut);
        if (has_framed_samples(all) && has_framed_samples(part) && all->number == 1) {
            const size_t kept = check_samples_are_a_prefix(path, part, all);
            assert_that(strcmp(all->spec.format, "hp") != 0 || kept >= count_sample_ends(start),
                        "%s cut at %zu loses a whole sample", path, start.length);
        }
        if (part->spec.format && strcmp(part->spec.format, "prof") == 0)
            check_costs_are_a_part(path, part, all);
        assert_that(run_has_data(part) || part->note_count > 0 || part->spec.format,
                    "%s cut at %zu gives neither a profile nor a reason", path, start.length);
        reading_free(cut);
    }
    reading_free(whole);
}

static void check_directory(char *directory, void (*check)(const char *path, struct str bytes))
{
    struct words paths = {0};
    list_files(directory, &paths);
    assert_true(paths.count > 0);
    for (size_t i = 0; i < paths.count; i++) {
        struct buffer bytes = file_bytes(paths.items[i]);
        check(paths.items[i], buffer_str(&bytes));
        buffer_free(&bytes);
    }
    words_free(&paths);
    free(directory);
}

static void any_split_gives_the_same_result(void **state)
{
    (void)state;
    check_directory(source_path("tests/cases"), check_splits);
    check_directory(source_path("samples"), check_splits);
}

static void any_cut_keeps_what_was_good(void **state)
{
    (void)state;
    check_directory(source_path("tests/cases"), check_cuts);
    check_directory(source_path("samples"), check_cuts);
}

static void any_split_of_the_corpus_gives_the_same_result(void **state)
{
    (void)state;
    check_directory(corpus_path("."), check_splits);
}

static void any_cut_of_the_corpus_keeps_what_was_good(void **state)
{
    (void)state;
    check_directory(corpus_path("."), check_cuts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_gives_the_same_result),
        cmocka_unit_test(any_cut_keeps_what_was_good),
        cmocka_unit_test(any_split_of_the_corpus_gives_the_same_result),
        cmocka_unit_test(any_cut_of_the_corpus_keeps_what_was_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

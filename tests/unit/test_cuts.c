/* An input of a format that marks its end proves no budget, wherever it is cut. */
#include <stdlib.h>

#include "app/report.h"
#include "support.h"

/* A long input is cut at every line or byte near its two ends, and at some of those between. */
enum { CUTS_AT_EACH_END = 150, CUTS_BETWEEN = 60 };

/* Whether a check would take it for a whole run. A few bytes of any format may be a whole table. */
static bool passes_for_whole(struct str bytes)
{
    struct reading *reading = reading_of(bytes);
    const struct input input = {.profile = reading->profile};
    const struct run *run = reading_run(reading);
    const bool passes = run_has_data(run) && strcmp(run->spec.format, "columns") != 0 &&
                        !run->has_failed && !report_loss(&input, run);
    reading_free(reading);
    return passes;
}

/* `mark` is where the end mark begins. What follows its start may be cut without loss. */
static void check_cuts(const char *name, struct str whole, size_t mark, bool is_binary)
{
    size_t *cuts = xcalloc(mark + 1, sizeof *cuts);
    size_t count = 0;
    for (size_t at = 1; at <= mark; at++) {
        if (is_binary || whole.at[at - 1] == '\n' || at + CUTS_AT_EACH_END > mark)
            cuts[count++] = at;
    }
    const bool takes_all = getenv("THOROUGH") != NULL;
    const size_t stride = takes_all ? 1 + count / 20000 : 1 + count / CUTS_BETWEEN;
    assert_that(passes_for_whole(whole), "%s is taken for cut", name);
    for (size_t i = 0; i < count; i++) {
        if (i < CUTS_AT_EACH_END || i + CUTS_AT_EACH_END > count || i % stride == 0)
            assert_that(!passes_for_whole(str_head(whole, cuts[i])),
                        "the first %zu bytes of %s pass for the whole", cuts[i], name);
    }
    free(cuts);
}

static size_t last_place(struct str text, const char *part)
{
    size_t at = text.length;
    while (at-- > 0 && !str_starts(str_from(text, at), part))
        continue;
    assert_true(at < text.length);
    return at;
}

static void no_cut_passes_for_the_whole(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        const char *mark; /* NULL for an eventlog */
    } inputs[] = {
        {"samples/hits.census", "done"},
        {"samples/tickets.census.gz", "done"},
        {"samples/hits-leaky.hp", "END_SAMPLE"},
        {"samples/leak.stat", "0.000  0.000\n\n"},
        {"samples/leak.eventlog", NULL},
        {"samples/leaky.heaptrack.gz", "# strings:"},
        {"samples/clang.json", "}"},
        {"samples/words-json.prof", "}"},
        {"samples/lean-firefox.json", "}"},
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        char *path = source_path(inputs[i].name);
        struct buffer bytes = file_bytes(path);
        const struct str whole = buffer_str(&bytes);
        check_cuts(inputs[i].name, whole,
                   inputs[i].mark ? last_place(whole, inputs[i].mark) : whole.length - 1,
                   !inputs[i].mark || *inputs[i].mark == '}');
        buffer_free(&bytes);
        free(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_cut_passes_for_the_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What launching decides and filters, with no program to run. */
#include <stdlib.h>

#include "base/system.h"
#include "present/caption.h"
#include "support.h"
#include "watch/monitor/lanes.h"
#include "watch/output_filter.h"
#include "watch/rts_plan.h"

static void no_flag_is_added_that_would_harm_or_cancel(void **state)
{
    (void)state;
    enum build { DEFAULT, RTSOPTS, RECENT, PROFILED };
    static const struct {
        enum build build;
        const char *linked;
        const char *given;
        const char *planned;
    } rows[] = {
        {DEFAULT, "", "p a", "p a"},
        {DEFAULT, "-T", "p +RTS -s -RTS a", "p +RTS -s -RTS a"},
        {RTSOPTS, "-w -sfile", "p", "p"},
        {RTSOPTS, "-w", "p +RTS -s", "p +RTS -s"},
        {RTSOPTS, "-w", "p +RTS -Smine", "p +RTS -Smine"},
        {RTSOPTS, "-w", "p +RTS -T -RTS a", "p +RTS -T -Sp.stat -RTS a"},
        {RTSOPTS, "", "p --RTS +RTS -w", "p +RTS -hT -i0.05 -RTS --RTS +RTS -w"},
        {RTSOPTS, "--nonmoving-gc", "p", "p +RTS -Sp.stat -RTS"},
        {RTSOPTS, "", "p +RTS -xn -t", "p +RTS -xn -t"},
        {RTSOPTS, "", "p +RTS -w", "p +RTS -w -Sp.stat"},
        {RTSOPTS, "-xn", "p +RTS --copying-gc", "p +RTS -hT -i0.05 -RTS +RTS --copying-gc"},
        {RTSOPTS, "--copying-gc", "p +RTS -xn", "p +RTS -xn -Sp.stat"},
        {RECENT, "--nonmoving-gc", "p", "p +RTS -hT -i0.05 -RTS"},
        {RECENT, "--no-automatic-heap-samples", "p", "p +RTS -Sp.stat -RTS"},
        {PROFILED, "", "p +RTS -hy -i1", "p +RTS -L100 -RTS +RTS -hy -i1"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct rts_abilities abilities = {true, rows[i].build == PROFILED, true,
                                          rows[i].build != DEFAULT};
        struct words command = {0};
        struct buffer planned = {0};
        abilities.can_count_segments = rows[i].build == RECENT;
        buffer_set(&abilities.linked_flags, str_of(rows[i].linked));
        for (struct str rest = str_of(rows[i].given); rest.length > 0;)
            words_add(&command, str_word(&rest));
        struct run_plan plan = rts_plan(&abilities, command.items, (struct rts_wishes){true});
        for (size_t j = 0; j < plan.arguments.count; j++) {
            buffer_separate(&planned, " ");
            buffer_add(&planned, str_of(plan.arguments.items[j]));
        }
        assert_string_equal(buffer_text(&planned), rows[i].planned);
        run_plan_free(&plan);
        words_free(&command);
        buffer_free(&planned);
        buffer_free(&abilities.linked_flags);
    }
}

static void the_users_programs_are_watched_and_not_their_tools(void **state)
{
    (void)state;
    char cabal[] = "/bin/cabal-3.10.1.0";
    char ghc[] = "/lib/ghc-9.4.8";
    char happy[] = "/src/dist-newstyle/build/happy";
    const double now = clock_now();
    struct process items[] = {
        {.pid = 1, .program = cabal, .seen_since = now, .resident = 900, .is_ghc = true},
        {.pid = 2, .program = ghc, .seen_since = now, .resident = 500, .is_ghc = true},
        {.pid = 3, .program = happy, .seen_since = now, .resident = 10, .is_ghc = true},
    };
    char name[] = "ghc";
    struct lanes *lanes = xcalloc(1, sizeof *lanes);
    assert_false(lanes_would_watch(lanes, &items[0], 99));
    assert_true(lanes_would_watch(lanes, &items[0], 1));
    assert_true(lanes_would_watch(lanes, &items[1], 99));
    *lanes = (struct lanes){.first_name = name, .role = PROGRAM_COMPILER};
    assert_true(lanes_would_watch(lanes, &items[2], 99));
    lanes->role = PROGRAM_USERS;
    assert_false(lanes_would_watch(lanes, &items[1], 99));
    assert_true(lanes_would_watch(lanes, &items[2], 99));
    lanes->wanted = "1";
    assert_true(lanes_would_watch(lanes, &items[0], 99));
    assert_false(lanes_would_watch(lanes, &items[2], 99));
    free(lanes);
}

static const char *leak_caption(struct reading *reading, struct label *caption)
{
    struct query *query = reading_query(reading);
    assert_int_equal(query_verdict(query)->count, 1);
    *caption = caption_suspect(query, &query_verdict(query)->suspects[0]);
    return caption->text;
}

static void a_rate_is_in_elapsed_time_or_says_that_it_is_not(void **state)
{
    (void)state;
    enum { SAMPLES = 1000 };
    struct buffer text = {0};
    for (int time = 1; time <= SAMPLES; time++)
        buffer_printf(&text, "BEGIN_SAMPLE %d\nleak\t%d\nEND_SAMPLE %d\n", time, 700 * time, time);
    struct reading *reading = reading_of(buffer_str(&text));
    struct run_source *source = &reading_run(reading)->sources[FROM_PROFILE];
    struct label caption;
    assert_contains(leak_caption(reading, &caption), "+700 B/s since 1 s (mutator)");

    /* As fast as a file is copied. */
    for (int time = 1; time <= SAMPLES; time++)
        run_source_add_reading(source, (struct clock_reading){time, time / 1500.0});
    assert_contains(leak_caption(reading, &caption), "+700 B/s since 1 s (mutator)");

    *source = (struct run_source){source->spec, source->column_count};
    for (int time = 1; time <= SAMPLES; time++)
        run_source_add_reading(source, (struct clock_reading){time, 7.0 * time});
    assert_string_equal(leak_caption(reading, &caption), "+100 B/s (elapsed) since 1 s");
    reading_free(reading);
    buffer_free(&text);
}

struct output_line {
    const char *text;
    bool is_own;
};

/* However the bytes are split between reads. */
static void check_filter(enum profile_lines kind, const struct output_line *lines, size_t count)
{
    struct buffer all = {0};
    struct buffer own = {0};
    struct buffer profile = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_add(&all, str_of(lines[i].text));
        buffer_add(lines[i].is_own ? &own : &profile, str_of(lines[i].text));
    }
    for (size_t step = 1; step <= all.length; step = step * 3 / 2 + 1) {
        struct output_filter filter = {kind};
        for (struct str rest = buffer_str(&all); rest.length > 0; rest = str_from(rest, step))
            output_filter_feed(&filter, str_head(rest, step), rest.length <= step);
        assert_string_equal(buffer_text(&filter.others), buffer_text(&own));
        assert_string_equal(buffer_text(&filter.profile), buffer_text(&profile));
        buffer_free(&filter.others);
        buffer_free(&filter.profile);
        buffer_free(&filter.held);
    }
    buffer_free(&all);
    buffer_free(&own);
    buffer_free(&profile);
}

static void a_compilers_own_lines_are_handed_on(void **state)
{
    (void)state;
    const struct output_line coq[] = {
        {"Chars 0 - 10 [Check~nat.] 0. secs (0.u,0.s)\n"},
        {"Chars 0 - 10\nFinished transaction in 0. secs (0.u,0.s)\n", true},
    };
    const struct output_line ocaml[] = {
        {"val x :\n  int\n- : 1s\n", true},
        {"------ 0.08MB ----- - f.ml\n  0.003s 0.74MB ----- - typing\n0.019s 1.89MB 992kB - "
         "other\n"},
        {"done\n", true},
    };
    check_filter(LINES_OF_COQ, coq, COUNT_OF(coq));
    check_filter(LINES_OF_OCAML, ocaml, COUNT_OF(ocaml));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_compilers_own_lines_are_handed_on),
        cmocka_unit_test(no_flag_is_added_that_would_harm_or_cancel),
        cmocka_unit_test(the_users_programs_are_watched_and_not_their_tools),
        cmocka_unit_test(a_rate_is_in_elapsed_time_or_says_that_it_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

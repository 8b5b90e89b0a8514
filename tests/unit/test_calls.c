/* Properties of call trees, on seeded spans and stacks. */
#include <stdlib.h>

#include "random.h"
#include "support.h"

enum { FRAME_NAMES = 7, DEEPEST = 12, THREADS = 3 };

struct span {
    size_t name;
    size_t thread;
    int64_t start;
    int64_t end;
};

struct spans {
    struct span *items; /* callers first */
    size_t count;
    size_t capacity;
    struct buffer pairs; /* the same as B and E events */
    int64_t total;
    int64_t selves[FRAME_NAMES];
    int64_t totals[FRAME_NAMES];
};

static void add_pair_event(struct spans *spans, const struct span *span, char phase, int64_t time)
{
    buffer_separate(&spans->pairs, ",\n");
    buffer_printf(&spans->pairs,
                  "{\"name\":\"f%zu\",\"ph\":\"%c\",\"pid\":1,\"tid\":%zu,\"ts\":%jd}", span->name,
                  phase, span->thread, (intmax_t)time);
}

/* A random walk up and down the stack, which counts every microsecond as it passes. */
static void add_thread(struct spans *spans, struct random *random, size_t thread, size_t wanted)
{
    size_t open[DEEPEST];
    size_t times_open[FRAME_NAMES] = {0};
    size_t depth = 0;
    for (int64_t time = 0; wanted > 0 || depth > 0;) {
        const int64_t pause = 1 + (int64_t)random_below(random, 50);
        time += pause;
        if (depth > 0) {
            spans->total += pause;
            spans->selves[spans->items[open[depth - 1]].name] += pause;
        }
        for (size_t name = 0; name < FRAME_NAMES; name++)
            spans->totals[name] += times_open[name] > 0 ? pause : 0;

        if (depth == 0 || (wanted > 0 && depth < DEEPEST && random_chance(random, 0.5))) {
            const struct span span = {random_below(random, FRAME_NAMES), thread, time, time};
            RESERVE(spans->items, spans->capacity, spans->count + 1);
            open[depth++] = spans->count;
            spans->items[spans->count++] = span;
            times_open[span.name]++;
            add_pair_event(spans, &span, 'B', time);
            wanted--;
        } else {
            struct span *span = &spans->items[open[--depth]];
            span->end = time;
            times_open[span->name]--;
            add_pair_event(spans, span, 'E', time);
        }
    }
}

static struct reading *read_events(const struct buffer *events)
{
    char *text = xformat("{\"traceEvents\":[%s]}\n", buffer_text(events));
    struct reading *reading = reading_of(str_of(text));
    free(text);
    return reading;
}

static struct reading *read_as_complete_events(const struct spans *spans)
{
    struct buffer events = {0};
    for (size_t i = 0; i < spans->count; i++) {
        const struct span *span = &spans->items[i];
        buffer_separate(&events, ",\n");
        buffer_printf(
            &events,
            "{\"name\":\"f%zu\",\"ph\":\"X\",\"pid\":1,\"tid\":%zu,\"ts\":%jd,\"dur\":%jd}",
            span->name, span->thread, (intmax_t)span->start, (intmax_t)(span->end - span->start));
    }
    struct reading *reading = read_events(&events);
    buffer_free(&events);
    return reading;
}

static void check_selves_add_up(const struct tree *tree, double total)
{
    int64_t *sums = xcalloc(tree->count, sizeof *sums);
    for (size_t i = tree->count; i-- > 0;) {
        sums[i] += tree->nodes[i].self;
        assert_int_equal(sums[i], tree->nodes[i].total);
        if (i != TREE_ROOT)
            sums[tree->nodes[i].parent] += sums[i];
    }
    assert_near(tree_value(tree, sums[TREE_ROOT]), total, 0);
    free(sums);
}

static void check_spans(struct reading *reading, const struct spans *spans)
{
    struct query *query = reading_query(reading);
    const struct tree *tree = query_frames(query, query_frame_order(query))->tree;
    assert_false(reading_run(reading)->is_damaged);
    check_selves_add_up(tree, (double)spans->total);
    reading->view.is_inverted = true;
    check_selves_add_up(query_flame(query), (double)spans->total);

    const struct frames *frames = &query_frames(query, query_frame_order(query))->frames;
    for (size_t i = 0; i < frames->count; i++) {
        const struct frame *frame = &frames->items[i];
        const size_t name = (size_t)(frame->text.at[1] - '0');
        assert_near(tree_value(tree, frame->self), (double)spans->selves[name], 0);
        assert_near(tree_value(tree, frame->total), (double)spans->totals[name], 0);
    }
}

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Frees the reading. */
static struct words sorted_stacks(struct reading *reading)
{
    struct words lines = {0};
    for (struct str rest = str_of(reading_export(reading, "folded")); rest.length > 0;)
        words_add(&lines, str_cut(&rest, '\n'));
    sort_array((void *)lines.items, lines.count, sizeof *lines.items, compare_lines);
    reading_free(reading);
    return lines;
}

static void check_any_order(uint64_t seed, size_t spans_per_thread)
{
    struct random random = {seed};
    struct spans spans = {0};
    for (size_t thread = 0; thread < THREADS; thread++)
        add_thread(&spans, &random, thread, spans_per_thread);
    struct reading *reading = read_events(&spans.pairs);
    check_spans(reading, &spans);
    struct words expected = sorted_stacks(reading);

    for (int round = 0; round < 2; round++) {
        reading = read_as_complete_events(&spans);
        check_spans(reading, &spans);
        struct words seen = sorted_stacks(reading);
        assert_int_equal(seen.count, expected.count);
        for (size_t i = 0; i < MIN(seen.count, expected.count); i++)
            assert_string_equal(seen.items[i], expected.items[i]);
        words_free(&seen);

        for (size_t i = spans.count; i > 1; i--) {
            const size_t other = random_below(&random, i);
            const struct span moved = spans.items[i - 1];
            spans.items[i - 1] = spans.items[other];
            spans.items[other] = moved;
        }
    }
    words_free(&expected);
    buffer_free(&spans.pairs);
    free(spans.items);
}

static void shuffled_events_nest_as_ordered_ones(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++)
        check_any_order(seed, 1 + seed * seed);
}

static void more_shuffled_events_than_one_batch_nest_too(void **state)
{
    (void)state;
    check_any_order(1, 25000);
}

static void totals_survive_the_limit_on_stacks(void **state)
{
    (void)state;
    struct random random = {1};
    struct buffer text = {0};
    int64_t total = 1000000;
    buffer_add(&text, STR("main;heavy 1000000\n"));
    for (size_t i = 0; i < (size_t)2 * MAX_STACKS; i++) {
        const size_t count = 1 + random_below(&random, 9);
        buffer_printf(&text, "main;a%zu;b%zu %zu\n", i % 997, i / 997, count);
        total += (int64_t)count;
    }
    struct reading *reading = reading_of(buffer_str(&text));
    assert_true(reading_run(reading)->calls->has_merged);
    assert_true(reading_run(reading)->calls->stacks.count <= MAX_STACKS + 2);
    check_selves_add_up(query_frames(reading_query(reading), FRAMES_BY_TOTAL)->tree, (double)total);
    assert_non_null(strstr(reading_export(reading, "folded"), "main;heavy 1000000\n"));
    reading_free(reading);
    buffer_free(&text);
}

static void a_range_counts_only_the_time_inside_it(void **state)
{
    (void)state;
    struct reading *reading = reading_of(STR(
        "[{\"name\":\"outer\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":4000000},\n"
        "{\"name\":\"inner\",\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":2000000,\"dur\":1500000}]"));
    reading->view.range = (struct time_range){0.5, 3};
    assert_string_equal(reading_export(reading, "folded"), "outer 1500000\nouter;inner 1000000\n");
    reading_free(reading);
}

static void a_recursive_frame_has_the_callees_of_its_inner_calls(void **state)
{
    (void)state;
    char *path = source_path("tests/faults/other/recursion.folded");
    struct reading *reading = reading_of_file(path);
    struct names *names = &reading_run(reading)->names;
    struct frames callees =
        frames_called_by(query_flame(reading_query(reading)), names_find(names, STR("r")));
    int64_t leaf = 0;
    for (size_t i = 0; i < callees.count; i++)
        leaf +=
            callees.items[i].name == names_find(names, STR("leaf")) ? callees.items[i].total : 0;
    assert_int_equal(callees.count, 3);
    assert_int_equal(leaf, 10);
    frames_free(&callees);
    reading_free(reading);
    free(path);
}

static void a_call_inside_the_same_call_counts_once(void **state)
{
    (void)state;
    struct reading *reading = reading_of(STR("f;g 1\nf;g;f;g 10\nmain;f;g;f;g;f 100\n"));
    const struct tree *tree = query_flame(reading_query(reading));
    const name_id f = names_find(tree->names, STR("f"));
    struct frames callees = frames_called_by(tree, f);
    assert_int_equal(callees.count, 1);
    assert_int_equal(callees.items[0].total, 111);

    struct frames callers = frames_calling(tree, f);
    frames_sort(&callers, FRAMES_BY_NAME);
    assert_int_equal(callers.count, 2);
    assert_int_equal(callers.items[0].total, 110);
    assert_int_equal(callers.items[1].total, 100);
    frames_free(&callers);
    frames_free(&callees);
    reading_free(reading);
}

static void a_log_that_reaches_its_limit_says_so(void **state)
{
    (void)state;
    static const char *const inputs[] = {"samples/clang.json", "samples/demo.hp"};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        char *path = source_path(inputs[i]);
        struct buffer bytes = file_bytes(path);
        struct reading *reading = reading_new();
        profile_set_journal_budget(reading->profile, KIB);
        reading_feed(reading, buffer_str(&bytes));
        reader_finish(reading->reader);
        const char *warning = run_note(reading_run(reading), NOTE_WARNING);
        assert_non_null(warning);
        assert_contains(warning, "has reached its limit of 1");
        reading_free(reading);
        buffer_free(&bytes);
        free(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shuffled_events_nest_as_ordered_ones),
        cmocka_unit_test(more_shuffled_events_than_one_batch_nest_too),
        cmocka_unit_test(totals_survive_the_limit_on_stacks),
        cmocka_unit_test(a_range_counts_only_the_time_inside_it),
        cmocka_unit_test(a_recursive_frame_has_the_callees_of_its_inner_calls),
        cmocka_unit_test(a_call_inside_the_same_call_counts_once),
        cmocka_unit_test(a_log_that_reaches_its_limit_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Inputs too large for one frame's work, or for the history to keep whole. */
#include <math.h>
#include <stdlib.h>

#include "screen.h"

static struct reading *read_and_free(struct buffer *text)
{
    struct reading *reading = reading_of(buffer_str(text));
    buffer_free(text);
    return reading;
}

static void every_massif_snapshot_keeps_its_callers(void **state)
{
    (void)state;
    enum { SNAPSHOTS = 1000, CALLERS = 500 };
    struct buffer text = {0};
    buffer_printf(&text, "desc: none\ncmd: t\ntime_unit: i\n");
    for (int time = 0; time < SNAPSHOTS; time++) {
        const int bytes = CALLERS * (time + 1);
        buffer_printf(&text,
                      "snapshot=%d\ntime=%d\nmem_heap_B=%d\nmem_heap_extra_B=0\nmem_stacks_B=0\n"
                      "heap_tree=detailed\nn1: %d (heap)\n n%d: %d 0x1: site\n",
                      time, time, bytes, bytes, CALLERS, bytes);
        for (int caller = 0; caller < CALLERS; caller++)
            buffer_printf(&text, "  n0: %d 0x2: caller%d\n", time + 1, caller);
    }
    struct reading *reading = read_and_free(&text);
    for (int time = 0; time < SNAPSHOTS; time += time < 110 ? 1 : 37) {
        reading->view.range = (struct time_range){time, time};
        for (int caller = 0; caller < CALLERS; caller++)
            buffer_printf(&text, "site;caller%d %d\n", caller, time + 1);
        assert_string_equal(reading_export(reading, "folded"), buffer_text(&text));
        buffer_free(&text);
    }
    reading_free(reading);
}

enum { TRACE_CALLS = 80000, CALLS_A_SECOND = 10000 };

static struct screen *open_long_trace(void)
{
    struct buffer text = {0};
    for (int call = 0; call < TRACE_CALLS; call++)
        buffer_printf(&text,
                      "%c{\"name\":\"f\",\"ph\":\"B\",\"ts\":%d,\"pid\":1,\"tid\":1}\n"
                      ",{\"name\":\"f\",\"ph\":\"E\",\"ts\":%d,\"pid\":1,\"tid\":1}\n",
                      call == 0 ? '[' : ',', 100 * call, 100 * call + 50);
    buffer_add_char(&text, ']');
    return screen_new(read_and_free(&text));
}

static uint64_t calls_shown(struct screen *screen)
{
    const struct tree *tree = query_flame(&screen->viewer.query);
    return tree->count > 1 ? tree->nodes[1].calls : 0;
}

/* The range moves in every frame, and the log is too long to read within one. */
static void replay(struct screen *screen, double until, void (*check)(struct screen *, double))
{
    enum { FRAMES_A_SECOND = 10 };
    for (int frame = 1; frame <= until * FRAMES_A_SECOND; frame++) {
        screen->tab.horizon = (double)frame / FRAMES_A_SECOND - 25e-6; /* between two calls */
        screen_frame(screen);
        if (screen->tab.horizon > 4)
            check(screen, screen->tab.horizon);
    }
}

static void check_whole_past(struct screen *screen, double now)
{
    assert_in_range(calls_shown(screen), (now - 1) * CALLS_A_SECOND, now * CALLS_A_SECOND + 1);
}

static void a_replay_keeps_up_with_a_long_trace(void **state)
{
    (void)state;
    struct screen *screen = open_long_trace();
    replay(screen, 7, check_whole_past);
    screen_settled(screen);
    assert_int_equal(calls_shown(screen), 7 * CALLS_A_SECOND);
    screen_free(screen);
}

static void check_window(struct screen *screen, double now)
{
    (void)now;
    assert_int_equal(calls_shown(screen), 2 * CALLS_A_SECOND);
}

static void check_activity(struct screen *screen, double now)
{
    assert_near(query_main_series(&screen->viewer.query)->end, now - 0.5, 0.51);
}

static void a_moving_window_keeps_up_with_a_long_trace(void **state)
{
    (void)state;
    struct screen *screen = open_long_trace();
    screen->reading->view.window = 2;
    replay(screen, 7, check_window);
    screen->reading->view.kind = VIEW_GRAPH;
    replay(screen, 7, check_activity);
    screen_free(screen);
}

/* The key's own frame must leave the work unfinished, and later frames must finish it rightly. */
static void check_key(struct screen *screen, const char *keys, const char *at_once,
                      const char *in_the_end)
{
    assert_contains(screen_press(screen, keys), at_once);
    assert_contains(buffer_text(&screen->text), "working");
    assert_contains(screen_settled(screen), in_the_end);
    assert_null(strstr(buffer_text(&screen->text), "working"));
}

static void a_key_is_answered_before_its_work_is_done(void **state)
{
    (void)state;
    enum { STACKS = 200000 };
    struct buffer text = {0};
    buffer_printf(&text, "main;big;zebra 300000\n");
    for (int i = 0; i < STACKS; i++)
        buffer_printf(&text, "main;module%d;function%d 1\n", i % 100, i);
    struct screen *screen = screen_new(read_and_free(&text));
    assert_contains(screen_settled(screen), "├main");

    check_key(screen, "i", "inverted", "├zebra");
    assert_true(query_flame(&screen->viewer.query)->is_inverted);
    check_key(screen, "s s", "Sorted by name.", "├zebra");
    check_key(screen, "Tab", "200,103 frames", "200,103 frames");
    assert_text(query_frames(&screen->viewer.query, query_frame_order(&screen->viewer.query))
                    ->frames.items[1]
                    .text,
                "function0");
    check_key(screen, "/ n 7 7 7 7 7 Enter", "Searching", "1 frame ");
    assert_contains(buffer_text(&screen->text), "function77777");
    screen_free(screen);
}

/* With so little time after each frame, every task is interrupted, and many are stopped. */
static void keys_and_new_names_during_the_work_do_not_change_its_result(void **state)
{
    (void)state;
    enum { STACKS = 60000, PIECES = 30 };
    static const char *const keys[] = {"i", "s", "Tab", "s", "Tab Tab", "/ 7 Enter", "Esc"};
    struct buffer text = {0};
    for (int i = 0; i < STACKS; i++)
        buffer_printf(&text, "main;module%d;function%d %d\n", i % 100, i, i % 977 + 1);
    struct screen *screens[2];
    for (size_t is_hurried = 0; is_hurried < 2; is_hurried++) {
        struct screen *screen = screens[is_hurried] = screen_new(reading_of(buffer_str(&text)));
        screen->work_seconds = is_hurried ? 0.001 : screen->work_seconds;
        for (size_t i = 0; i < PIECES; i++) {
            screen_press(screen, keys[i % COUNT_OF(keys)]);
            for (size_t name = 0; name < STACKS / PIECES; name++)
                names_intern(&reading_run(screen->reading)->names,
                             str_of(label_printf("%zu.%zu", i, name).text));
        }
        screen->work_seconds = screens[0]->work_seconds;
        screen_settled(screen);
    }
    assert_string_equal(buffer_text(&screens[1]->text), buffer_text(&screens[0]->text));
    screen_free(screens[0]);
    screen_free(screens[1]);
    buffer_free(&text);
}

struct counter {
    size_t steps;
    size_t stops;
    bool may_end;
};

static bool count_steps(void *work)
{
    struct counter *counter = work;
    while (!counter->may_end) {
        if (!worker_continues(1)) {
            counter->stops++;
            return false;
        }
        counter->steps++;
    }
    return true;
}

static void work_until_it_has_moved(const struct counter *counter)
{
    for (const size_t before = counter->steps; counter->steps == before;)
        worker_run(0.001);
}

static void a_task_that_is_no_longer_asked_for_makes_way(void **state)
{
    (void)state;
    struct counter counters[2] = {{0}};
    struct task first = {count_steps, &counters[0]};
    struct task second = {count_steps, &counters[1]};
    worker_begin_frame();
    worker_ask(&first, false);
    worker_ask(&second, false);
    const size_t tried = counters[1].steps;
    work_until_it_has_moved(&counters[0]);
    assert_int_equal(counters[1].steps, tried);

    const struct counter paused = counters[0];
    worker_begin_frame();
    worker_ask(&second, false);
    work_until_it_has_moved(&counters[1]);
    assert_int_equal(counters[0].steps, paused.steps);
    assert_int_equal(counters[0].stops, paused.stops + 1);

    counters[1].may_end = true;
    worker_ask(&second, true);
    assert_true(second.is_done && !first.is_done);
    worker_drop(&first);
    worker_drop(&second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_massif_snapshot_keeps_its_callers),
        cmocka_unit_test(a_replay_keeps_up_with_a_long_trace),
        cmocka_unit_test(a_moving_window_keeps_up_with_a_long_trace),
        cmocka_unit_test(a_key_is_answered_before_its_work_is_done),
        cmocka_unit_test(keys_and_new_names_during_the_work_do_not_change_its_result),
        cmocka_unit_test(a_task_that_is_no_longer_asked_for_makes_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

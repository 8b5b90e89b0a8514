/* The views of snapshots: owners, threads, and what the graph and the flame graph show of them. */
#include <stdlib.h>

#include "screen.h"
#include "ui/input.h"

#define assert_row(page, name, part)                                                               \
    assert_that(str_has(row_with(page, name), part), "the row of %s lacks \"%s\":\n%s", name,      \
                part, page)

/* A recording numbers texts and steps from 1, in these orders. */
enum text {
    T_MAIN = 1,
    T_SERVE,
    T_FILE,
    T_APP,
    T_INFLIGHT,
    T_CATALOG,
    T_TVAR,
    T_BIN,
    T_ENTRY,
    T_BODY,
    T_TEXT,
    T_BYTES,
    T_WAIT,
    T_STACK,
    T_ODD_LABEL,
    O_MAIN,
    O_INFLIGHT,
    O_CATALOG,
    O_WAIT,
    TEXTS
};
enum step {
    MAIN = 1,
    SERVE,
    APP,
    INFLIGHT,
    INFLIGHT_MAP,
    ENTRY,
    BODY,
    BODY_BYTES,
    CATALOG,
    CATALOG_MAP,
    TITLE,
    WAITERS,
    STACKS,
    WAIT_FRAME,
    STEPS
};

static const char *const texts[TEXTS] = {
    "",
    "main",
    "Main.serve",
    "src/App.hs",
    "Shop.State.App",
    "inflight",
    "catalog",
    "TVAR",
    "Data.Map.Internal.Bin",
    "Shop.State.Entry",
    "body",
    "Data.Text.Internal.Text",
    "ARR_WORDS",
    "Shop.waitReply",
    "STACK",
    "odd \xC2\x9B\xE6\x97\xA5",
    "thread main",
    "App.inflight",
    "App.catalog",
    "threads in waitReply",
};

enum { OWN_RECORD = STEP_IS_OWN | STEP_IS_RECORD };
enum { CROWD = STEP_IS_OWN | STEP_IN_FUNCTION | STEP_MANY_THREADS };

static const struct {
    int parent;
    int kind;
    int flags;
    int name;
    int line;
    int field; /* from 1 */
    int field_name;
    int field_line;
} steps[STEPS] = {
    [MAIN] = {0, STEP_THREAD, 0, T_MAIN},
    [SERVE] = {MAIN, STEP_FRAME, STEP_IS_OWN, T_SERVE, 40},
    [APP] = {SERVE, STEP_OBJECT, OWN_RECORD, T_APP},
    [INFLIGHT] = {APP, STEP_OBJECT, 0, T_TVAR, 0, 1, T_INFLIGHT, 21},
    [INFLIGHT_MAP] = {INFLIGHT, STEP_OBJECT, 0, T_BIN},
    [ENTRY] = {INFLIGHT_MAP, STEP_OBJECT, OWN_RECORD, T_ENTRY},
    [BODY] = {ENTRY, STEP_OBJECT, 0, T_TEXT, 0, 1, T_BODY, 9},
    [BODY_BYTES] = {BODY, STEP_OBJECT, 0, T_BYTES},
    [CATALOG] = {APP, STEP_OBJECT, 0, T_TVAR, 0, 2, T_CATALOG, 22},
    [CATALOG_MAP] = {CATALOG, STEP_OBJECT, 0, T_BIN},
    [TITLE] = {CATALOG_MAP, STEP_OBJECT, 0, T_TEXT},
    [WAITERS] = {0, STEP_THREAD, CROWD, T_WAIT},
    [STACKS] = {WAITERS, STEP_OBJECT, 0, T_STACK},
    [WAIT_FRAME] = {0, STEP_FRAME, STEP_IS_OWN, T_WAIT, 58},
};

/* In the second copy of the steps, the main thread is at another line, so all their numbers differ.
 */
static void write_heading(struct buffer *out)
{
    buffer_printf(out, "heaptop process\t2\tshop\ncolumns\tcensus\n");
    for (int i = 1; i < TEXTS; i++)
        buffer_printf(out, "text\t%d\t%s\n", i, texts[i]);
    for (int shift = 0; shift < 2 * (STEPS - 1); shift += STEPS - 1) {
        for (int i = 1; i < STEPS; i++)
            buffer_printf(out, "step\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", i + shift,
                          steps[i].parent ? steps[i].parent + shift : 0, steps[i].kind,
                          steps[i].flags, steps[i].name, steps[i].line ? T_FILE : 0,
                          steps[i].line + (i == SERVE && shift > 0), steps[i].field,
                          steps[i].field_name, steps[i].field_line ? T_FILE : 0,
                          steps[i].field_line);
    }
}

/* Every entry of a map takes 1 KiB, and so does every thread. */
struct moment {
    int time;
    int inflight;
    int catalog;
    int waiters;
    int garbage; /* KiB */
    int slack;   /* KiB, of the bodies */
    int shared;  /* KiB, of the catalog */
    int unread;
    bool has_moved;
};

static void write_snapshot(struct buffer *out, struct moment at)
{
    const int holdings[][5] = {
        /* owner, bytes, objects, shared, slack */
        [MAIN] = {O_MAIN},
        [SERVE] = {O_MAIN},
        [APP] = {O_MAIN, 24, 1},
        [INFLIGHT] = {O_INFLIGHT},
        [INFLIGHT_MAP] = {O_INFLIGHT, 256 * at.inflight, at.inflight},
        [ENTRY] = {O_INFLIGHT, 256 * at.inflight, at.inflight},
        [BODY] = {O_INFLIGHT, 256 * at.inflight, at.inflight},
        [BODY_BYTES] = {O_INFLIGHT, 256 * at.inflight, at.inflight, 0, 1024 * at.slack},
        [CATALOG] = {O_CATALOG, 0, 0, 1024 * at.shared},
        [CATALOG_MAP] = {O_CATALOG, 768 * at.catalog, at.catalog},
        [TITLE] = {O_CATALOG, 256 * at.catalog, at.catalog},
        [WAITERS] = {O_WAIT},
        [STACKS] = {O_WAIT, 1024 * at.waiters, at.waiters},
    };
    const int shift = at.has_moved ? STEPS - 1 : 0;
    const int used = at.inflight + at.catalog + at.waiters + at.garbage + at.slack;
    buffer_printf(out, "snapshot\t%d\t0\t%d\t%d\t%d\t0\t0\t%d\t%d\n", at.time, at.unread,
                  1024 * at.garbage, 1024 * at.slack, 1 << 20, 1024 * used + (1 << 20));
    for (int i = 1; i < (int)COUNT_OF(holdings); i++) {
        buffer_printf(out, "h\t%d\t0\t0\t0\t0\t0\t0\n", i + STEPS - 1 - shift);
        buffer_printf(out, "h\t%d\t%d\t%d\t%d\t%d\t%d\t0\n", i + shift, holdings[i][0],
                      holdings[i][1], holdings[i][2], holdings[i][3], holdings[i][4]);
    }
    buffer_printf(out, "k\t%d\t%d\t%d\n", T_BYTES, 256 * at.inflight, at.inflight);
    buffer_printf(out, "t\t%d\t%d\t%d\t%d\t0\t%d\t%d\n", WAITERS + shift, WAIT_FRAME, WAIT_FRAME,
                  THREAD_ON_MVAR, at.waiters, 1024 * at.waiters);
    buffer_printf(out, "t\t%d\t%d\t%d\t%d\t%d\t1\t%d\n", MAIN + shift, SERVE + shift, SERVE + shift,
                  THREAD_ON_IO, T_ODD_LABEL, 1024 * (at.inflight + at.catalog));
    if (at.shared > 0)
        buffer_printf(out, "o\t%d\t%d\t%d\n", CATALOG_MAP + shift, STACKS + shift,
                      1024 * at.shared);
    buffer_printf(out, "end\n");
}

static void feed(struct reading *reading, struct moment moment)
{
    struct buffer text = {0};
    if (!reading_run(reading)->spec.format)
        write_heading(&text);
    write_snapshot(&text, moment);
    reading_feed(reading, buffer_str(&text));
    buffer_free(&text);
}

static const struct moment early = {1, 1024, 2048, 100};
static const struct moment late = {11, 4096, 2048, 600, 3072, .has_moved = true};

static struct screen *screen_of(struct moment first, struct moment second, enum view_kind kind)
{
    struct reading *reading = reading_new();
    feed(reading, first);
    if (second.time > 0)
        feed(reading, second);
    reading->view.kind = kind;
    struct screen *screen = screen_new(reading);
    screen_at_size(screen, 120, 30);
    return screen;
}

static uint32_t line_to_edit(struct screen *screen)
{
    return viewer_place(&screen->viewer).line;
}

static void click_on(struct screen *screen, const char *name)
{
    const char *page = screen_frame(screen);
    int y = 0;
    for (const char *at = page; at < row_with(page, name).at; at++)
        y += *at == '\n';
    viewer_take(&screen->viewer, &(struct input_event){.pointer = {POINTER_PRESS, 60, y}});
}

static void the_tree_opens_to_the_largest_owner_and_compares_paths_that_moved(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_OWNERS);
    const char *page = screen_frame(screen);
    assert_row(page, "Graph", "1 Graph   2 Table   3 Owners   4 Threads   5 Findings");
    assert_row(page, "▾ thread main › Main.serve", "src/App.hs:41");
    static const char *const parts[] = {
        "4.00 MiB", "61%", "+3.00 MiB", "16,384", "TVar › Map, 4,096 entries", "src/App.hs:21"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_row(page, "▾ inflight", parts[i]);
    assert_row(page, "State.Entry.body › Text", "3.00 MiB");
    assert_false(str_has(row_with(page, " catalog"), "+"));
    assert_row(page, "600 threads in waitReply", "+500 KiB");
    assert_contains(page, "\n thread main › Main.serve › State.App.inflight › TVar › Map\n");
    assert_int_equal(line_to_edit(screen), 21);
    screen_free(screen);
}

static void open_rows_and_the_focus_survive_the_next_snapshot(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, (struct moment){0}, VIEW_OWNERS);
    assert_int_equal(line_to_edit(screen), 22);
    assert_contains(screen_press(screen, "Left"), "▸ catalog");
    feed(screen->reading, late);
    assert_contains(screen_frame(screen), "▸ catalog");
    assert_contains(screen_frame(screen), "▾ inflight  TVar › Map, 4,096 entries");
    assert_int_equal(line_to_edit(screen), 22);

    assert_lacks(screen_press(screen, "Left Left"), "catalog");
    assert_contains(screen_press(screen, "Right Right"), "▸ catalog");
    assert_int_equal(line_to_edit(screen), 21);
    click_on(screen, "▸ catalog");
    assert_contains(screen_frame(screen), "▾ catalog");
    click_on(screen, "▾ catalog");
    assert_contains(screen_frame(screen), "▸ catalog");
    screen_free(screen);
}

static void the_views_follow_the_time_cursor(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_GRAPH);
    assert_contains(screen_press(screen, "Home 3"), "Map, 1,024 entries");
    assert_contains(screen_press(screen, "4"), "101 threads, at 1 s");
    assert_contains(screen_press(screen, ". 3"), "Map, 4,096 entries");
    screen_press(screen, ".");
    assert_false(screen->reading->view.has_cursor);
    assert_contains(screen_press(screen, ", ,"), "This is the first snapshot.");
    screen->reading->view.range = (struct time_range){3, 5};
    assert_contains(screen_press(screen, "Down e i d Esc"), "There is no snapshot in this range");
    screen_free(screen);
}

static void a_search_leaves_the_way_to_its_matches(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_OWNERS);
    const char *page = screen_press(screen, "Left / T e x t Enter");
    assert_contains(page, "2 match /Text/");
    assert_lacks(page, "threads in");
    assert_int_equal(line_to_edit(screen), 9);
    assert_contains(screen_press(screen, "n"), "State.App.catalog › TVar › Map › Text\n");
    page = screen_press(screen, "Esc");
    assert_contains(page, "threads in");
    assert_contains(page, "▸ inflight");
    assert_contains(screen_press(screen, "/ z z Enter Down Enter n"), "0 match /zz/");
    screen_free(screen);
}

static void turned_round_it_tells_who_holds_a_kind(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_OWNERS);
    const char *page = screen_press(screen, "Down i");
    assert_row(page, "▾ Text", "2.50 MiB");
    assert_row(page, "▾ Text", "+1.50 MiB");
    assert_row(page, "App.inflight  TVar › Map › State.Entry.body", "2.00 MiB");
    assert_row(page, "App.catalog   TVar › Map", "512 KiB");
    assert_contains(screen_press(screen, "Down Esc"), "State.App.catalog › TVar › Map › Text\n");
    assert_ptr_equal(screen->viewer.pane->ops, &owners_pane);
    screen_free(screen);
}

static void sharing_slack_and_unread_objects_are_told(void **state)
{
    (void)state;
    struct screen *screen =
        screen_of(early, (struct moment){2, 1024, 2048, 1, 0, 8192, 1024, 7}, VIEW_OWNERS);
    const char *page = screen_frame(screen);
    assert_contains(page, "7 objects moved too fast");
    assert_row(page, " inflight", "8.00 MiB");
    assert_contains(page, "Its pinned arrays keep 8.00 MiB more");
    assert_row(page, " catalog", "50% shared");
    assert_contains(screen_press(screen, "Down Down"),
                    "1.00 MiB of it is also held by threads in waitReply › stack.");
    assert_lacks(screen_press(screen, ","), "slack");
    screen_free(screen);
}

static void a_baseline_is_compared_by_path(void **state)
{
    (void)state;
    struct reading *before = reading_new();
    feed(before, (struct moment){1, 4096, 1024, 100});
    struct screen *screen = screen_of(early, late, VIEW_OWNERS);
    baseline_set_run(&screen->baseline, reading_run(before), "monday");
    const char *page = screen_settled(screen);
    assert_row(page, "Graph", "5 Findings   6 Changes");
    assert_row(page, " catalog", "+1.00 MiB");
    assert_false(str_has(row_with(page, " inflight"), "+"));
    assert_row(screen_press(screen, "4"), "on an MVar", "+500 ");

    /* Both maps have the same name in the flame graph, and only one has grown. */
    screen_press(screen, "1 Enter Down Down Down Down Down Down");
    assert_contains(screen_settled(screen), "by path, no real change on the baseline");
    assert_contains(screen_press(screen, "Right"), "by path, +100% on the baseline");
    screen_free(screen);
    reading_free(before);
}

static void threads_have_their_rate_their_stack_and_their_owner(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_THREADS);
    const char *page = screen_frame(screen);
    static const char *const parts[] = {" 600 ",   "+50 /s",         "▇",
                                        "600 KiB", "Shop.waitReply", "src/App.hs:58"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_row(page, "on an MVar", parts[i]);
    assert_contains(page, "\n Shop.waitReply  src/App.hs:58");
    assert_row(page, "on I/O", "odd \uFFFD\u65E5");
    assert_int_equal(line_to_edit(screen), 58);
    assert_contains(page, "number, up to 600");
    assert_contains(screen_at_size(screen, 120, 50), "█ Shop.waitReply, on an MVar █");
    screen_press(screen, "s");
    assert_int_equal(line_to_edit(screen), 41);
    assert_lacks(screen_press(screen, "/ M V a r Enter"), "on I/O");
    assert_contains(screen_press(screen, "Enter"), "─ threads in waitReply ─");
    screen_free(screen);
}

static void the_graph_has_garbage_above_the_owners_and_an_account(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_GRAPH);
    const char *page = screen_frame(screen);
    static const char *const parts[] = {"rss 10.6 MiB", "= live 6.6", "+ garbage 3.0",
                                        "+ outside the heap 1.0"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_row(page, "= live", parts[i]);
    assert_contains(page, "last 6.59 MiB");
    assert_row(page, "│ ⢕ garbage", "3.00 MiB");
    assert_contains(page, "⢕⢕ garbage");
    assert_lacks(screen_press(screen, "%"), "⢕ garbage");
    assert_contains(screen_press(screen, "% Down Down"), "State.App.catalog");
    assert_int_equal(line_to_edit(screen), 22);
    assert_contains(screen_press(screen, "3"), "─ App.catalog ─");
    screen_free(screen);
}

static void censuses_show_the_garbage_between_snapshots(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, (struct moment){0}, VIEW_GRAPH);
    struct buffer text = {0};
    buffer_printf(&text, "band\t0\tARR_WORDS\n");
    for (int time = 2; time < late.time; time++)
        buffer_printf(&text, "census\t%d\t1\t0\t0\t0\t0\t0\t0\t0\n0\t%d\t1\nend\n", time,
                      time == 6 ? 20 << 20 : 4 << 20);
    reading_feed(screen->reading, buffer_str(&text));
    feed(screen->reading, late);
    assert_contains(screen_settled(screen), " 20 MiB▕");
    assert_contains(screen_frame(screen), "peak 6.59 MiB");
    buffer_free(&text);
    screen_free(screen);
}

static void an_operand_that_is_no_owner_shows_kinds(void **state)
{
    (void)state;
    struct screen *screen = screen_of(early, late, VIEW_GRAPH);
    view_select(&screen->reading->view, STR("ARR_WORDS"));
    const char *page = screen_settled(screen);
    assert_contains(page, "by name, 1 selected");
    assert_lacks(page, "No band matches");
    view_select(&screen->reading->view, STR("inflight"));
    assert_contains(screen_settled(screen), "by owner, 1 selected");
    screen_free(screen);
}

static void every_size_and_style_is_drawn_within_its_grid(void **state)
{
    (void)state;
    static const int widths[] = {1, 2, 3, 7, 19, 40, 59, 72, 80, 141, 400};
    static const int heights[] = {1, 2, 5, 14, 20, 24, 41, 120};
    static const char *const keys[] = {"1", "3", "i", "i 4", "d", "Esc 3 d"};
    struct screen *screen =
        screen_of(early, (struct moment){9, 4096, 2048, 600, 9000, 900, 1024, 7}, VIEW_GRAPH);
    struct style *style = &screen->reading->style;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        screen_press(screen, keys[i]);
        for (size_t size = 0; size < COUNT_OF(widths) * COUNT_OF(heights); size++) {
            style->is_ascii = (i + size) % 3 == 0;
            style->colours = (i + size) % 2 == 0 ? 0 : 256;
            const char *page = screen_at_size(screen, widths[size % COUNT_OF(widths)],
                                              heights[size / COUNT_OF(widths)]);
            for (const char *at = page; *at && style->is_ascii; at++)
                assert_that((unsigned char)*at < 0x80, "this is not ASCII:\n%s", page);
            if (screen->width >= 40 && screen->height >= 14 && i == 1)
                assert_contains(page, "inflight");
        }
    }
    screen_free(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tree_opens_to_the_largest_owner_and_compares_paths_that_moved),
        cmocka_unit_test(open_rows_and_the_focus_survive_the_next_snapshot),
        cmocka_unit_test(the_views_follow_the_time_cursor),
        cmocka_unit_test(a_search_leaves_the_way_to_its_matches),
        cmocka_unit_test(turned_round_it_tells_who_holds_a_kind),
        cmocka_unit_test(sharing_slack_and_unread_objects_are_told),
        cmocka_unit_test(a_baseline_is_compared_by_path),
        cmocka_unit_test(threads_have_their_rate_their_stack_and_their_owner),
        cmocka_unit_test(the_graph_has_garbage_above_the_owners_and_an_account),
        cmocka_unit_test(censuses_show_the_garbage_between_snapshots),
        cmocka_unit_test(an_operand_that_is_no_owner_shows_kinds),
        cmocka_unit_test(every_size_and_style_is_drawn_within_its_grid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

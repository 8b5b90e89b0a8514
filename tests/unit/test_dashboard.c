/* What the screen says, at several sizes: meters, legend, detail, tables, flames, help, advice. */
#include <stdlib.h>

#include "present/band_label.h"
#include "present/colours.h"
#include "screen.h"

#define HP_HEADER "JOB \"t\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"

static struct screen *open_sample(const char *name)
{
    char *path = source_path(name);
    struct screen *screen = screen_new(reading_of_file(path));
    free(path);
    return screen;
}

static void the_service_shows_its_leak_and_its_line_at_every_size(void **state)
{
    (void)state;
    static const struct box sizes[] = {{0, 0, 80, 24}, {0, 0, 120, 36}, {0, 0, 200, 60}};
    char *path = source_path("samples/service.census.gz");
    char *sources = source_path("tests/leaks");
    struct reading *reading = reading_of_file(path);
    reading->view.source = sources;
    struct screen *screen = screen_new(reading);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *page = screen_at_size(screen, sizes[i].width, sizes[i].height);
        static const char *const parts[] = {
            "Graph",
            "Table",
            "Findings ●2",
            "rss ",
            "heap size ",
            "thunk near recordHit",
            "(Svc.Metrics.recordHit)",
            " objects",
            "src/Svc/Metrics.hs:12",
            "recordHit m route n",
            "2 leaks: ",
            " smaller",
        };
        for (size_t at = 0; at < COUNT_OF(parts); at++)
            assert_contains(page, parts[at]);
        if (i == 0)
            continue;
        assert_contains(page, "unevaluated");
        assert_lacks(page, "…");
    }
    const char *small = screen_at_size(screen, 40, 12);
    assert_contains(small, "█ ARR_WORDS");
    assert_contains(small, "2 leaks: ");
    assert_lacks(small, "…\n");
    screen_free(screen);
    free(sources);
    free(path);
}

static void the_sidebar_of_a_large_screen_is_full(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/service.census.gz");
    screen_at_size(screen, 200, 60);
    int empty = 0;
    for (int y = 0; y < screen->height; y++)
        empty += grid_is_blank(&screen->grid, 134, y, 65);
    assert_true(empty <= 3);
    screen_free(screen);
}

static void the_legend_of_an_ended_run_leads_with_the_peak_and_lists_what_is_drawn(void **state)
{
    (void)state;
    struct screen *screen = screen_new(
        reading_of(STR(HP_HEADER "BEGIN_SAMPLE 1\nleak\t1048576\ncrumb\t200\nEND_SAMPLE 1\n"
                                 "BEGIN_SAMPLE 2\nleak\t2097152\ncrumb\t200\nEND_SAMPLE 2\n"
                                 "BEGIN_SAMPLE 3\nleak\t120\ncrumb\t200\nEND_SAMPLE 3\n")));
    const char *page = screen_at_size(screen, 120, 36);
    const struct str entry = row_with(page, "│ █ leak");
    assert_true(str_find(entry, STR("2.00 MiB")) < str_find(entry, STR("120 B")));
    assert_true(str_has(entry, "2.00 MiB"));
    assert_lacks(page, "crumb");
    assert_contains(page, "1 smaller");
    screen_free(screen);
}

static void an_eventlog_has_meters_and_no_line_that_would_take_the_scale(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/leak.eventlog");
    const char *page = screen_at_size(screen, 160, 40);
    const struct str meters = row_with(page, "heap size");
    assert_true(str_has(meters, "alloc ") && str_has(meters, "GC ") && str_has(meters, "▁"));
    assert_lacks(page, " size  ");
    screen_free(screen);
}

static void a_lone_column_has_no_sidebar_and_dated_rows_have_clock_times(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(STR("time,used\n"
                                                      "2023-06-12T22:10:00+02:00,1004\n"
                                                      "2023-06-12T23:40:00+02:00,1001\n"
                                                      "2023-06-13T01:30:00+02:00,1009\n")));
    const char *page = screen_at_size(screen, 160, 30);
    assert_lacks(page, "│");
    const struct str axis = row_with(page, "12 Jun");
    assert_true(str_has(axis, "▏23:00") && str_has(axis, "▏13 Jun") && str_has(axis, "▏01:00"));
    assert_contains(screen_press(screen, "Home"), "at 12 Jun 22:10:00");

    screen->reading->view.bottom = BOTTOM_GIVEN;
    screen->reading->view.min = (struct quantity){1000, QUANTITY_PLAIN};
    assert_contains(screen_frame(screen), " 1008▕");
    assert_lacks(buffer_text(&screen->text), " 0▕");
    screen->reading->view.max = (struct quantity){900, QUANTITY_PLAIN};
    assert_contains(screen_frame(screen), "--min is not below --max");
    screen_free(screen);
}

static void short_names_grow_until_they_differ(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"(1)recordHit/mkApp.\\/mkApp/try", "recordHit"},
        {"(2)go/loop/parse/main", "go/.../parse"},
        {"(3)go/loop/check/main", "go/.../check"},
        {"(4)twin/main", "(4)twin/main"},
        {"(5)twin/main", "(5)twin/main"},
        {"containers-0.7:Data.IntMap.Internal.Tip", "IntMap.Tip"},
        {"containers-0.7:Data.Map.Internal.Bin", "Data.Map.Internal.Bin"},
        {"main:My.Map.Bin", "My.Map.Bin"},
        {"ghc-prim:GHC.Types.:", "(:)"},
        {"sat_s4_info :: Int (Main.sum.go Leak.hs:24:5-9)", "Int in sum.go"},
        {"ARR_WORDS", "ARR_WORDS"},
    };
    enum { COUNT = COUNT_OF(names) };
    struct buffer text = {0};
    buffer_printf(&text, HP_HEADER "BEGIN_SAMPLE 1\n");
    for (size_t i = 0; i < COUNT; i++)
        buffer_printf(&text, "%s\t100\n", names[i][0]);
    buffer_printf(&text, "END_SAMPLE 1\n");
    struct reading *reading = reading_of(buffer_str(&text));
    const struct run *run = reading_run(reading);
    struct named_band bands[COUNT];
    struct buffer labels[COUNT] = {{0}};
    for (size_t i = 0; i < COUNT; i++)
        bands[i] = (struct named_band){run, 0, names_find(&run->names, str_of(names[i][0]))};
    band_labels(bands, COUNT, false, labels);
    for (size_t i = 0; i < COUNT; i++) {
        assert_text(buffer_str(&labels[i]), names[i][1]);
        buffer_free(&labels[i]);
    }
    reading_free(reading);
    buffer_free(&text);
}

static void in_the_table_a_rising_band_stands_out_under_the_graph(void **state)
{
    (void)state;
    struct buffer text = {0};
    buffer_printf(&text, HP_HEADER);
    for (int time = 1; time <= 40; time++)
        buffer_printf(&text, "BEGIN_SAMPLE %d\nstill\t90000\nrising\t%d\nEND_SAMPLE %d\n", time,
                      10 * time, time);
    struct screen *screen = screen_new(reading_of(buffer_str(&text)));
    const char *page = screen_press(screen, "2");
    const char *table = strstr(page, "2 bands");
    assert_true(table && strstr(page, "▔▔▔") && strstr(page, "▔▔▔") < table);
    assert_true(str_has(row_with(table, "still"), "▁▁▁▁▁▁▁▁▁▁▁▁▁▁"));
    assert_true(str_has(row_with(table, "rising"), "▁") && str_has(row_with(table, "rising"), "▇"));
    screen_free(screen);
    buffer_free(&text);
}

static void a_table_has_every_chosen_column(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(STR("t,a,b\n1,10,700\n2,30,500\n")));
    words_add(&screen->reading->view.columns, STR("a,b"));
    const char *table = strstr(screen_press(screen, "2"), "2 columns");
    assert_true(table && str_has(row_with(table, "█ a "), "30"));
    assert_true(str_has(row_with(table, "▒ b "), "500") && str_has(row_with(table, "▒ b "), "700"));
    screen_free(screen);

    screen = open_sample("samples/words-exact.prof");
    words_add(&screen->reading->view.columns, STR("time,alloc"));
    screen->reading->view.kind = VIEW_TABLE;
    const char *page = screen_at_size(screen, 120, 30);
    assert_true(str_has(row_with(page, " frames"), "time") &&
                str_has(row_with(page, " frames"), "alloc"));
    assert_true(str_has(row_with(page, "Main.main"), " ms") &&
                str_has(row_with(page, "Main.main"), " MiB"));
    screen_free(screen);
}

static void small_frames_form_a_block_and_the_costliest_are_listed(void **state)
{
    (void)state;
    struct buffer text = {0};
    buffer_printf(&text, "main;big 1001\n");
    for (int i = 0; i < 1999; i++)
        buffer_printf(&text, "main;small%d 1\n", i);
    struct screen *screen = screen_new(reading_of(buffer_str(&text)));
    const char *page = screen_settled(screen);
    const struct str row = row_with(page, "1,999 smaller");
    assert_true(str_has(row, "├big") && str_has(row, " 1001") && str_has(row, " 1999"));
    assert_true(str_has(row_with(strstr(page, "costliest"), " big"), "1001  33%"));
    screen_free(screen);
    buffer_free(&text);
}

static void recursion_collapses_and_every_frame_keeps_its_cost(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(STR("a;b;a;b;c 5\na;b;a 3\na;a;a 2\n")));
    assert_contains(screen_press(screen, "z"), "recursion collapsed");
    const struct tree *tree = query_flame(&screen->viewer.query);
    static const struct {
        const char *name;
        int64_t self;
        int64_t total;
    } expected[] = {{"a", 5, 10}, {"b", 0, 5}, {"c", 5, 5}};
    assert_int_equal(tree->count, 1 + COUNT_OF(expected));
    for (uint32_t i = 0; i < COUNT_OF(expected); i++) {
        assert_text(tree_name(tree, i + 1), expected[i].name);
        assert_true(tree->nodes[i + 1].parent == i && tree->nodes[i + 1].self == expected[i].self &&
                    tree->nodes[i + 1].total == expected[i].total);
    }
    screen_free(screen);
}

/* That many cells before the letter's first appearance in the row. */
static const struct cell *cell_before(const struct grid *grid, int y, uint32_t letter, int back)
{
    int x = back;
    while (x < grid->width && grid_cell(grid, x, y)->character != letter)
        x++;
    assert_true(x < grid->width);
    return grid_cell(grid, x - back, y);
}

static void a_frame_has_the_colour_that_the_key_gives_its_module(void **state)
{
    (void)state;
    enum { FIRST_FRAMES = 4, KEY = 6 };
    struct screen *screen = screen_new(reading_of(STR("Q.f;Z.g 5\nZ.h 4\n")));
    screen->reading->style.colours = 256;
    screen_frame(screen);
    const struct grid *grid = &screen->grid;
    const rgb of_q = cell_before(grid, KEY, 'Q', 2)->pen.ink;
    const rgb of_z = cell_before(grid, KEY, 'Z', 2)->pen.ink;
    assert_true(of_q != of_z);
    assert_int_equal(cell_before(grid, FIRST_FRAMES, 'Q', 0)->pen.paper, of_q);
    assert_int_equal(cell_before(grid, FIRST_FRAMES, 'Z', 0)->pen.paper, of_z);
    assert_int_equal(cell_before(grid, FIRST_FRAMES + 1, 'Z', 0)->pen.paper, of_z);
    screen_free(screen);
}

static void modules_differ_in_colour_and_keep_it_under_a_zoom(void **state)
{
    (void)state;
    enum { FIRST_FRAMES = 4 };
    for (int letter = 'A'; letter < 'Z'; letter++) {
        const struct label stacks = label_printf("%c.f 5\nZ.h;Z.i 4\n", letter);
        struct screen *screen = screen_new(reading_of(str_of(stacks.text)));
        screen->reading->style.colours = 256;
        screen_frame(screen);
        const struct grid *grid = &screen->grid;
        const rgb of_other = cell_before(grid, FIRST_FRAMES, (char)letter, 0)->pen.paper;
        const rgb of_z = cell_before(grid, FIRST_FRAMES, 'Z', 0)->pen.paper;
        assert_true(oklab_distance(rgb_to_oklab(of_other), rgb_to_oklab(of_z)) >=
                    least_colour_distance);
        screen_press(screen, "Down Right Enter");
        assert_int_equal(cell_before(grid, FIRST_FRAMES, 'Z', 0)->pen.paper, of_z);
        screen_free(screen);
    }
}

static bool lists_key(const char *page, key_code key)
{
    const struct label name = label_printf(" %s ", key_label(key).text);
    return strstr(page, name.text) || (key > '1' && key < '6' && strstr(page, "1 to 6"));
}

static void help_is_whole_at_80_columns_and_leaves_no_key_out(void **state)
{
    (void)state;
    static const char *const files[] = {"samples/demo.hp", "samples/words.prof",
                                        "samples/tickets.census.gz"};
    bool is_listed[ACTION_COUNT] = {false};
    for (size_t i = 0; i < COUNT_OF(files) * PANE_KINDS; i++) {
        struct screen *screen = open_sample(files[i % COUNT_OF(files)]);
        screen->tab.is_program = true;
        if (i == 2)
            reading_feed(screen->reading,
                         STR("heaptop process\t2\tx\ncolumns\n@1\tsubject\t0\ty\n"));
        screen->reading->view.kind = pane_kinds[i / COUNT_OF(files)]->kind;
        screen_at_size(screen, 80, 24);
        const char *page = screen_press(screen, "?");
        assert_contains(page, "Views and runs");
        assert_lacks(page, "…");
        assert_lacks(page, "Up/Down scroll");
        assert_true((strstr(page, "logarithmic") != NULL) ==
                    (screen->viewer.pane->ops == &graph_pane));
        for (size_t action = 0; action < ACTION_COUNT; action++)
            is_listed[action] |= lists_key(page, screen->keys.keys[action][0]);
        screen_free(screen);
    }
    for (size_t action = 0; action < ACTION_COUNT; action++)
        assert_that(is_listed[action], "the action %zu is in no help", action);
}

static void details_tell_of_the_band_in_focus_and_no_other(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/service.census.gz");
    screen_at_size(screen, 80, 24);
    const char *page = screen_press(screen, "Down d");
    assert_contains(page, "ARR_WORDS");
    assert_contains(page, "the byte arrays behind");
    assert_lacks(page, "recordHit");
    screen_free(screen);
}

static void advice_fits_the_producer(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_new());
    assert_lacks(screen_frame(screen), "+RTS");
    screen->tab.name = "prog.hp";
    assert_contains(screen_frame(screen), "+RTS -hT");
    screen->tab.format = "lean";
    assert_contains(screen_frame(screen), "trace.profiler");
    assert_lacks(screen_frame(screen), "+RTS");
    screen_free(screen);

    screen = screen_new(reading_of(STR(HP_HEADER "BEGIN_SAMPLE 0.00\nEND_SAMPLE 0.00\n"
                                                 "BEGIN_SAMPLE 0.01\nEND_SAMPLE 0.01\n")));
    assert_contains(screen_frame(screen), "smaller -i");
    screen->tab.has_crashed = true;
    assert_contains(screen_frame(screen), "The program failed");
    screen_free(screen);

    screen = screen_new(reading_of(STR(HP_HEADER "BEGIN_SAMPLE 0.00\nEND_SAMPLE 0.00\n")));
    assert_contains(screen_frame(screen), "crashed or was killed");
    assert_lacks(screen_frame(screen), "smaller -i");
    screen_free(screen);
}

static void suspects_are_shown_in_the_column_that_has_them(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/service.census.gz");
    screen_settled(screen);
    for (size_t steps = 1; steps <= screen->viewer.query.run->column_count; steps++) {
        for (size_t i = 0; i < steps; i++)
            screen_press(screen, "c");
        assert_lacks(screen_press(screen, "!"), "there is no column");
    }
    screen_free(screen);
}

static void a_headline_says_that_it_counts_several_bands(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/service.census.gz");
    screen->reading->view.kind = VIEW_FINDINGS;
    assert_true(str_has(row_with(screen_at_size(screen, 200, 60), "MiB of thunks"), " more bands"));
    screen_free(screen);
}

static void the_grey_rest_is_called_smaller_only_if_it_is(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/demo.hp");
    screen->reading->view.top = 2;
    assert_contains(screen_settled(screen), "12 others");
    screen_free(screen);
}

static void a_blank_graph_says_why(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/demo.hp");
    struct view *view = &screen->reading->view;
    view_set_filter(view, STR("zzz"), NULL);
    assert_contains(screen_settled(screen), "No band matches \"zzz\"");
    view_set_filter(view, STR(""), NULL);
    view->bottom = BOTTOM_GIVEN;
    view->min.value = 1e9;
    assert_contains(screen_settled(screen), "below --min");
    screen_free(screen);
}

static void a_lone_sample_has_no_negative_time_beside_it(void **state)
{
    (void)state;
    struct screen *screen =
        screen_new(reading_of(STR(HP_HEADER "BEGIN_SAMPLE 0.00\nmain 64\nEND_SAMPLE 0.00\n")));
    assert_false(str_has(row_with(screen_settled(screen), "▏0"), "-"));
    screen_free(screen);
}

static void the_costliest_frames_are_those_under_the_zoom(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(STR("a;b 50\na;c 20\nelsewhere 30\n")));
    assert_contains(strstr(screen_settled(screen), "costliest"), "elsewhere");
    const char *lists = strstr(screen_press(screen, "Down Enter"), "costliest");
    assert_true(str_has(row_with(lists, "  b "), "50  50%"));
    assert_lacks(lists, "elsewhere");
    screen_free(screen);

    /* From the last of the deepest frames, the next one is several levels up. */
    screen = screen_new(reading_of(STR("a;b;c;d 70\nelsewhere 30\n")));
    assert_lacks(strstr(screen_press(screen, "Down Down Down Enter"), "costliest"), "elsewhere");
    screen_free(screen);
}

static void what_a_new_frame_calls_is_new_though_its_name_costs_less(void **state)
{
    (void)state;
    struct reading *before = reading_of(STR("old;work 900\n"));
    struct screen *screen = screen_new(reading_of(STR("old;work 40\nadded;work 60\n")));
    baseline_set_run(&screen->baseline, reading_query(before)->run, "before");
    const struct str row = row_with(screen_settled(screen), "├work");
    assert_true(str_has(row, " 60 (new)") && str_has(row, " 40 (-)"));
    screen_free(screen);
    reading_free(before);
}

static void a_class_is_named_without_its_module(void **state)
{
    (void)state;
    struct screen *screen = open_sample("samples/memory.log.gz");
    assert_contains(screen_at_size(screen, 120, 36), "█ ASCIIFlatString ");
    screen_free(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_service_shows_its_leak_and_its_line_at_every_size),
        cmocka_unit_test(the_sidebar_of_a_large_screen_is_full),
        cmocka_unit_test(the_legend_of_an_ended_run_leads_with_the_peak_and_lists_what_is_drawn),
        cmocka_unit_test(an_eventlog_has_meters_and_no_line_that_would_take_the_scale),
        cmocka_unit_test(a_lone_column_has_no_sidebar_and_dated_rows_have_clock_times),
        cmocka_unit_test(short_names_grow_until_they_differ),
        cmocka_unit_test(in_the_table_a_rising_band_stands_out_under_the_graph),
        cmocka_unit_test(a_table_has_every_chosen_column),
        cmocka_unit_test(small_frames_form_a_block_and_the_costliest_are_listed),
        cmocka_unit_test(recursion_collapses_and_every_frame_keeps_its_cost),
        cmocka_unit_test(a_frame_has_the_colour_that_the_key_gives_its_module),
        cmocka_unit_test(modules_differ_in_colour_and_keep_it_under_a_zoom),
        cmocka_unit_test(help_is_whole_at_80_columns_and_leaves_no_key_out),
        cmocka_unit_test(details_tell_of_the_band_in_focus_and_no_other),
        cmocka_unit_test(advice_fits_the_producer),
        cmocka_unit_test(suspects_are_shown_in_the_column_that_has_them),
        cmocka_unit_test(a_headline_says_that_it_counts_several_bands),
        cmocka_unit_test(the_grey_rest_is_called_smaller_only_if_it_is),
        cmocka_unit_test(a_blank_graph_says_why),
        cmocka_unit_test(a_lone_sample_has_no_negative_time_beside_it),
        cmocka_unit_test(the_costliest_frames_are_those_under_the_zoom),
        cmocka_unit_test(what_a_new_frame_calls_is_new_though_its_name_costs_less),
        cmocka_unit_test(a_class_is_named_without_its_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

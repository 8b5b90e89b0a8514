/* Charts against the cells that they draw. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "present/caption.h"
#include "present/cells/dashboard.h"
#include "random.h"
#include "support.h"

#define HP_HEADER "JOB \"t\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"

enum { WIDTH = 80, HEIGHT = 24 };

struct drawn {
    struct grid grid;
    struct graph drawing;
};

static struct drawn draw(struct reading *reading)
{
    reading->style.colours = 256;
    struct drawn graph = {.grid = grid_new(WIDTH, HEIGHT, &reading->style)};
    struct hit_boxes hit_boxes = {0};
    struct dashboard dashboard = {NO_NAME, &hit_boxes};
    draw_dashboard(&graph.grid, reading_query(reading), &dashboard);
    graph.drawing = dashboard.graph;
    free(hit_boxes.items);
    return graph;
}

static void drawn_free(struct drawn *graph)
{
    graph_free(&graph->drawing);
    grid_free(&graph->grid);
}

/* The height of the stack in eighths of a cell. What is drawn over a paper colour fills a cell. */
static int eighths_at(const struct drawn *graph, int x)
{
    const struct box box = graph->drawing.first_panel_box;
    int eighths = 0;
    for (int y = box.y; y < box.y + box.height; y++) {
        const struct cell *cell = grid_cell(&graph->grid, box.x + x, y);
        if (cell->pen.paper != NO_COLOUR)
            eighths += 8;
        else if (cell->character >= U'▁' && cell->character <= U'█')
            eighths += (int)(cell->character - U'▁') + 1;
    }
    return eighths;
}

static void feed_sample(struct reading *reading, int time, const char *bands)
{
    char *text = xformat("BEGIN_SAMPLE %d\n%sEND_SAMPLE %d\n", time, bands, time);
    reading_feed(reading, str_of(text));
    free(text);
}

static void a_stack_is_as_high_as_its_total_to_an_eighth(void **state)
{
    (void)state;
    for (int value = 10; value < 700; value += 7) {
        struct reading *reading = reading_new();
        reading->view.max = (struct quantity){1000, QUANTITY_SIZE};
        reading_feed(reading, STR(HP_HEADER));
        for (int time = 1; time <= 2; time++)
            feed_sample(reading, time, label_printf("A\t%d\nB\t133\nC\t167\n", value).text);
        struct drawn graph = draw(reading);
        const struct box box = graph.drawing.first_panel_box;
        assert_near(eighths_at(&graph, box.width / 2), (value + 300) / 1000.0 * box.height * 8,
                    0.501);
        drawn_free(&graph);
        reading_free(reading);
    }
}

static void one_sample_among_many_keeps_its_spike(void **state)
{
    (void)state;
    enum { SAMPLES = 30000, SPIKE = 7777 };
    struct reading *reading = reading_new();
    reading->view.max = (struct quantity){1000, QUANTITY_SIZE};
    reading_feed(reading, STR(HP_HEADER));
    for (int time = 0; time < SAMPLES; time++)
        feed_sample(reading, time, time == SPIKE ? "A\t1000\n" : "A\t100\n");
    reader_finish(reading->reader);
    struct drawn graph = draw(reading);
    const struct box box = graph.drawing.first_panel_box;
    int spikes = 0;
    for (int x = 0; x < box.width; x++) {
        if (eighths_at(&graph, x) > box.height + 1) {
            assert_int_equal(eighths_at(&graph, x), box.height * 8);
            assert_near(x, (double)SPIKE / SAMPLES * box.width, 1.5);
            spikes++;
        }
    }
    assert_int_equal(spikes, 1);
    drawn_free(&graph);
    reading_free(reading);
}

static int slot_of(struct reading *reading, const char *band)
{
    struct drawn graph = draw(reading);
    const struct panel *panel = &graph.drawing.plot.panels[0];
    int slot = SLOT_REST;
    for (size_t i = 0; i < panel->layer_count; i++)
        slot = str_is(buffer_str(&panel->layers[i].label), band) ? panel->layers[i].slot : slot;
    drawn_free(&graph);
    assert_true(slot >= 0);
    return slot;
}

static void bands_keep_their_colours_when_ranks_swap(void **state)
{
    (void)state;
    struct reading *reading = reading_new();
    reading->view.top = 3;
    reading_feed(reading, STR(HP_HEADER));
    feed_sample(reading, 1, "A\t900\nB\t100\n");
    const int a = slot_of(reading, "A");
    const int b = slot_of(reading, "B");
    assert_int_not_equal(a, b);
    feed_sample(reading, 2, "A\t100\nB\t9000\n");
    assert_int_equal(slot_of(reading, "A"), a);
    feed_sample(reading, 3, "A\t100\nB\t9000\nC\t90000\n");
    assert_int_equal(slot_of(reading, "A"), a);
    assert_int_equal(slot_of(reading, "B"), b);
    assert_true(slot_of(reading, "C") != a && slot_of(reading, "C") != b);
    reading_free(reading);
}

static void an_axis_holds_its_data_and_its_labels_are_true(void **state)
{
    (void)state;
    struct random random = {1};
    for (int i = 0; i < 3000; i++) {
        const struct axis_request request = {
            .high = round(random_scale(&random, 1, 1e13)), .unit = UNIT_BYTES, .rows = 4 + i % 60};
        const struct axis axis = axis_for_values(request);
        assert_true(axis.low == 0 && axis.high >= request.high && axis.tick_count >= 2);
        assert_true(request.high < 100 || axis.high <= 2.5 * request.high);
        for (size_t j = 0; j < axis.tick_count; j++) {
            struct quantity written;
            const double row = axis_position(&axis, axis.ticks[j].value) * request.rows;
            assert_true(parse_quantity(str_of(axis.ticks[j].label.text), &written));
            assert_near(written.value, axis.ticks[j].value, axis.high * 1e-9);
            assert_near(row, round(row), 1e-6);
        }
    }
}

static void a_long_run_is_labelled_in_minutes(void **state)
{
    (void)state;
    const struct axis axis = axis_for_time(0, 3600, UNIT_SECONDS, 4);
    assert_int_equal(axis.tick_count, 5);
    assert_string_equal(axis.ticks[1].label.text, "15m");
    assert_string_equal(axis.ticks[4].label.text, "1h");
}

static void a_long_name_does_not_squeeze_the_graph(void **state)
{
    (void)state;
    struct reading *reading = reading_of_case("long-names.hp");
    struct drawn graph = draw(reading);
    assert_true(graph.drawing.first_panel_box.width >= WIDTH / 2);
    assert_true(graph.drawing.first_panel_box.height >= HEIGHT / 2);
    drawn_free(&graph);
    reading->style.colours = 0;
    reading->view.has_whole_names = true;
    const char *page = reading_page(reading, WIDTH, HEIGHT);
    assert_contains(page, "stage00/stage01");
    assert_contains(page, "(11)parse");
    assert_contains(page, "(12)parse");
    reading_free(reading);
}

static void check_page(const char *path, struct reading *reading, int width, int height)
{
    int lines = 0;
    for (struct str rest = str_of(reading_page(reading, width, height)); rest.length > 0; lines++) {
        const struct str line = str_cut(&rest, '\n');
        struct buffer safe = {0};
        utf8_add_safe(&safe, line);
        assert_that(str_equal(buffer_str(&safe), line) && utf8_width(line, width) <= width &&
                        !str_has(line, " nan ") && !str_has(line, "-nan"),
                    "%s at %dx%d: %.*s", path, width, height, STR_ARG(line));
        for (size_t i = 0; reading->style.is_ascii && i < line.length; i++)
            assert_that((unsigned char)line.at[i] < 0x80, "%s: %.*s", path, STR_ARG(line));
        buffer_free(&safe);
    }
    assert_true(lines <= height);
}

static void check_every_view(const char *path)
{
    static const int widths[] = {1, 2, 3, 9, 20, 41, 80, 200};
    static const int heights[] = {1, 2, 3, 5, 8, 24};
    struct reading *reading = reading_of_file(path);
    struct random random = {1};
    for (int kind = VIEW_DEFAULT; kind < VIEW_OUTPUT; kind++) {
        reading->view.kind = (enum view_kind)kind;
        for (size_t i = 0; i < COUNT_OF(widths) * COUNT_OF(heights); i++) {
            reading->view.as_lines = random_chance(&random, 0.3);
            reading->view.is_log = random_chance(&random, 0.3);
            reading->view.is_percent = random_chance(&random, 0.3);
            reading->style.is_ascii = random_chance(&random, 0.3);
            check_page(path, reading, widths[i % COUNT_OF(widths)], heights[i / COUNT_OF(widths)]);
        }
    }
    reading_free(reading);
}

static void every_view_fits_any_size(void **state)
{
    (void)state;
    static const char *const directories[] = {"tests/cases", "samples"};
    struct words paths = {0};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        char *directory = source_path(directories[i]);
        list_files(directory, &paths);
        free(directory);
    }
    for (size_t i = 0; i < paths.count; i++)
        check_every_view(paths.items[i]);
    words_free(&paths);
}

static void a_shortened_name_keeps_what_tells_it_apart(void **state)
{
    (void)state;
    static const char *const names[][2] = {
        {"THUNK_2_0 (Svc.Metrics.recordHit)", "THUNK ~s.recordHit"},
        {"thunk near recordHitsToday", "recordHitsToday"},
        {"thunk near recordHit", "thunk recordHit"},
        {"/usr/include/c++/12/bits/regex.h", "~+/12/bits/regex.h"},
        {"std::map<int, std::pair<int, int>>::find", "std::map<>::find"},
        {"Data.Some.Module.countEveryWordOfTheText", "countEveryWordOfT~"},
        {"go/loop/parse/Main.CAF", "go/loop/parse/Mai~"},
        {"FUN_1_0 (Main.counter)", "FUN Main.counter"},
        {"remember_everything (leaky.c:10)", "remember_everythi~"},
        {"(297)A_VERY_LONG_COST_CENTRE", "(297)A_VERY_LONG_~"},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct buffer text = {0};
        caption_shorten(str_of(names[i][0]), 18, "~", &text);
        assert_text(buffer_str(&text), names[i][1]);
        buffer_free(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shortened_name_keeps_what_tells_it_apart),
        cmocka_unit_test(a_stack_is_as_high_as_its_total_to_an_eighth),
        cmocka_unit_test(one_sample_among_many_keeps_its_spike),
        cmocka_unit_test(bands_keep_their_colours_when_ranks_swap),
        cmocka_unit_test(an_axis_holds_its_data_and_its_labels_are_true),
        cmocka_unit_test(a_long_run_is_labelled_in_minutes),
        cmocka_unit_test(a_long_name_does_not_squeeze_the_graph),
        cmocka_unit_test(every_view_fits_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

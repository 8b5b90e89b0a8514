/* What makes a graph readable, on the cells: unbroken layers, distinct neighbours, a full scale. */
#include <math.h>
#include <stdlib.h>

#include "present/cells/dashboard.h"
#include "present/colours.h"
#include "random.h"
#include "support.h"

#define HP_HEADER "JOB \"t\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"

static const struct box sizes[] = {{0, 0, 80, 20}, {0, 0, 120, 32}, {0, 0, 200, 56}};

struct drawn {
    struct grid grid;
    struct graph graph;
    const struct panel *panel;
};

static void draw(struct drawn *drawn, struct reading *reading, struct box size, int colours)
{
    reading->style.colours = colours;
    drawn->grid = grid_new(size.width, size.height, &reading->style);
    struct hit_boxes hit_boxes = {0};
    struct dashboard dashboard = {NO_NAME, &hit_boxes};
    draw_dashboard(&drawn->grid, reading_query(reading), &dashboard);
    free(hit_boxes.items);
    drawn->graph = dashboard.graph;
    drawn->panel = &drawn->graph.plot.panels[0];
}

static void drawn_free(struct drawn *drawn)
{
    graph_free(&drawn->graph);
    grid_free(&drawn->grid);
}

static bool shows_at(const struct drawn *drawn, size_t layer, int x)
{
    const struct box box = drawn->graph.first_panel_box;
    const struct paint paint = style_paint(drawn->grid.style, drawn->panel->layers[layer].slot);
    for (int y = box.y; y < box.y + box.height; y++) {
        const struct cell *cell = grid_cell(&drawn->grid, box.x + x, y);
        const bool is_block = cell->character >= U'▁' && cell->character <= U'█';
        if (paint.texture
                ? cell->character == paint.texture
                : cell->pen.paper == paint.colour || (is_block && cell->pen.ink == paint.colour))
            return true;
    }
    return false;
}

static double rows_at(const struct drawn *drawn, size_t layer, int x)
{
    return drawn->panel->layers[layer].values[x] / drawn->panel->axis.high *
           drawn->graph.first_panel_box.height;
}

/* A layer shows wherever it is `thick`, and each piece of it is a rise from under `thin`. */
static void check_layers(const char *name, const struct drawn *drawn, double thin, double thick)
{
    for (size_t i = 0; i < drawn->panel->band_layer_count; i++) {
        const char *label = drawn->panel->layers[i].label.bytes;
        int pieces = 0;
        int rises = 0;
        for (int x = 0; x < drawn->graph.plot.width; x++) {
            assert_that(!(rows_at(drawn, i, x) >= thick) || shows_at(drawn, i, x),
                        "%s at %d: %s is missing at x = %d", name, drawn->grid.width, label, x);
            pieces += shows_at(drawn, i, x) && (x == 0 || !shows_at(drawn, i, x - 1));
            rises += rows_at(drawn, i, x) > thin && (x == 0 || !(rows_at(drawn, i, x - 1) > thin));
        }
        if (drawn->panel->layers[i].name != REST_NAME)
            assert_that(pieces >= 1 && pieces <= rises + 1, "%s at %d: %s is in %d pieces", name,
                        drawn->grid.width, label, pieces);
    }
}

static double distance_as_shown(const struct style *style, int a, int b)
{
    rgb colours[] = {style_paint(style, a).colour, style_paint(style, b).colour};
    for (size_t i = 0; i < COUNT_OF(colours) && style->colours == 256; i++)
        colours[i] = rgb_of_number(style_colour_number(style, colours[i]));
    return oklab_distance(rgb_to_oklab(colours[0]), rgb_to_oklab(colours[1]));
}

static void check_file(const char *path)
{
    static const int depths[] = {256, DIRECT_COLOURS, 0};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(depths); i++) {
        struct reading *reading = reading_of_file(path);
        const int colours = depths[i % COUNT_OF(depths)];
        struct drawn drawn;
        draw(&drawn, reading, sizes[i / COUNT_OF(depths)], colours);
        const struct panel *panel = drawn.panel;
        assert_true(panel->band_layer_count > 1);
        if (colours > 0)
            check_layers(path, &drawn, 0.25, 0.75);
        else
            assert_true(panel->band_layer_count <= 5);
        for (size_t at = 1; at < panel->band_layer_count && colours > 0; at++)
            assert_that(distance_as_shown(&reading->style, panel->layers[at - 1].slot,
                                          panel->layers[at].slot) >= 0.15,
                        "%s: %s is like its neighbour", path, panel->layers[at].label.bytes);
        assert_that(series_value(panel->series, panel->series->peak) >= 0.7 * panel->axis.high,
                    "%s: the bands do not take the scale", path);
        drawn_free(&drawn);
        reading_free(reading);
    }
}

static void real_profiles_are_layers_that_differ_and_fill_the_scale(void **state)
{
    (void)state;
    static const char *const files[] = {
        "samples/demo.hp",
        "samples/leak.eventlog",
        "samples/life.hp",
        "samples/massif.out",
        "samples/service.census.gz",
        "samples/memory.log.gz",

#ifdef HAVE_LZMA
        "tests/leaks/hlint-healthy-hT.hp.xz",
        "tests/leaks/service-leak-hc.hp.xz",
#endif
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *path = source_path(files[i]);
        check_file(path);
        free(path);
    }
}

static void so_is_a_profile_of_ghc_itself(void **state)
{
    (void)state;
    char *path = corpus_path("public/ghc/ghc8.9-hy-ghc.eventlog");
    check_file(path);
    free(path);
}

static void bands_under_a_cell_thick_stay_whole_as_they_cross_rows(void **state)
{
    (void)state;
    struct random random = {1};
    struct buffer text = {0};
    buffer_printf(&text, HP_HEADER);
    for (int time = 0; time < 200; time++) {
        buffer_printf(&text, "BEGIN_SAMPLE %d\ntop\t%d\n", time, 9000 - 25 * time);
        for (int band = 0; band < 3; band++)
            buffer_printf(&text, "thin%d\t%.0f\n", band, random_scale(&random, 600, 900));
        buffer_printf(&text, "under\t%d\nEND_SAMPLE %d\n", 500 + 25 * time, time);
    }
    struct reading *reading = reading_of(buffer_str(&text));
    reading->view.top = 5;
    reading->view.order = SORT_NAME;
    struct drawn drawn;
    draw(&drawn, reading, sizes[0], 256);
    for (size_t layer = 0; layer < 3; layer++) {
        assert_true(str_starts(buffer_str(&drawn.panel->layers[layer].label), "thin"));
        for (int x = 0; x < drawn.graph.plot.width; x++)
            assert_true(rows_at(&drawn, layer, x) < 1 && shows_at(&drawn, layer, x));
    }
    drawn_free(&drawn);
    reading_free(reading);
    buffer_free(&text);
}

static void oklab_has_its_published_values(void **state)
{
    (void)state;
    const struct oklab red = rgb_to_oklab(0xFF0000);
    assert_near(red.lightness, 0.628, 0.001);
    assert_near(red.a, 0.225, 0.001);
    assert_near(red.b, 0.126, 0.001);
    assert_near(oklab_distance(rgb_to_oklab(0x000000), rgb_to_oklab(0xFFFFFF)), 1, 0.001);
}

static void neighbours_differ_whatever_their_names(void **state)
{
    (void)state;
    static const char *const themes[] = {"default", "dark", "light", "colorblind"};
    enum { BANDS = 10 };
    for (int round = 0; round < 400; round++) {
        struct style style = {.colours = round % 2 ? 256 : DIRECT_COLOURS};
        theme_named(str_of(themes[round / 2 % (int)COUNT_OF(themes)]), &style.theme);
        struct label labels[BANDS];
        struct str names[BANDS];
        int slots[BANDS + 1] = {[BANDS] = SLOT_REST};
        for (int i = 0; i < BANDS; i++) {
            labels[i] = label_printf("band%d", round * BANDS + i);
            names[i] = str_of(labels[i].text);
        }
        colours_assign(
            NULL, (struct colour_request){names, BANDS, BANDS - 1, style_palette(&style)}, slots);
        for (int i = 0; i < BANDS; i++)
            assert_true(distance_as_shown(&style, slots[i], slots[i + 1]) >= 0.15);
    }
}

static double lightness_as_shown(const struct style *style, rgb colour)
{
    return rgb_to_oklab(rgb_of_number(style_colour_number(style, colour))).lightness;
}

static void text_stands_out_from_what_is_behind_it(void **state)
{
    (void)state;
    struct style style = {.colours = 256};
    theme_named(str_of("light"), &style.theme);
    static const enum role roles[] = {ROLE_FAINT, ROLE_ACCENT, ROLE_GOOD, ROLE_WARNING, ROLE_ALARM};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        assert_true(lightness_as_shown(&style, style_pen(&style, roles[i]).ink) < 0.6);

    style.colours = 8;
    assert_int_equal(style_colour_number(&style, style_pen_on(&style, 0x0000EE).ink), 7);
    assert_int_equal(style_colour_number(&style, style_pen_on(&style, 0xCDCD00).ink), 0);
}

/* The two largest, after the file was watched as it grew, and in other sizes when it is opened. */
static void colours_are_the_same_at_the_next_look(void **state)
{
    (void)state;
    char *path = source_path("samples/demo.hp");
    struct buffer bytes = file_bytes(path);
    struct reading *watched = reading_new();
    struct drawn first = {0};
    struct str rest = buffer_str(&bytes);
    do {
        reading_feed(watched, str_head(rest, 4096));
        drawn_free(&first);
        draw(&first, watched, sizes[1], 256);
        rest = str_from(rest, 4096);
    } while (rest.length > 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct reading *opened = reading_of_file(path);
        struct drawn again;
        draw(&again, opened, sizes[i], 256);
        for (size_t layer = 0; layer < 2; layer++)
            assert_int_equal(again.panel->layers[layer].slot, first.panel->layers[layer].slot);
        drawn_free(&again);
        reading_free(opened);
    }
    drawn_free(&first);
    reading_free(watched);
    buffer_free(&bytes);
    free(path);
}

static void a_snapshot_without_a_breakdown_takes_that_of_its_neighbours(void **state)
{
    (void)state;
    static const char head[] = "desc: none\ncmd: ./p\ntime_unit: i\n";
    static const char snapshot[] =
        "#-----------\nsnapshot=%d\n#-----------\ntime=%d\nmem_heap_B=%d\n"
        "mem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=%s\n";
    static const char tree[] = "n2: 1000 (heap allocation functions) malloc/new/new[], etc.\n"
                               " n0: %d 0x1: a (p.c:1)\n n0: %d 0x2: b (p.c:2)\n";
    struct buffer text = {0};
    buffer_printf(&text, head);
    buffer_printf(&text, snapshot, 0, 10, 1000, "detailed");
    buffer_printf(&text, tree, 800, 200);
    buffer_printf(&text, snapshot, 1, 20, 2000, "empty");
    buffer_printf(&text, snapshot, 2, 30, 1000, "detailed");
    buffer_printf(&text, tree, 600, 400);
    struct reading *reading = reading_of(buffer_str(&text));
    reading->view.has_cursor = true;
    reading->view.cursor = 20;
    const char *page = reading_page(reading, 100, 30);
    assert_contains(page, "bands estimated");
    assert_contains(page, "~1.37 KiB");
    assert_contains(page, "~600 B");
    assert_null(strstr(page, "no breakdown"));
    reading_free(reading);
    buffer_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_profiles_are_layers_that_differ_and_fill_the_scale),
        cmocka_unit_test(so_is_a_profile_of_ghc_itself),
        cmocka_unit_test(bands_under_a_cell_thick_stay_whole_as_they_cross_rows),
        cmocka_unit_test(oklab_has_its_published_values),
        cmocka_unit_test(neighbours_differ_whatever_their_names),
        cmocka_unit_test(text_stands_out_from_what_is_behind_it),
        cmocka_unit_test(colours_are_the_same_at_the_next_look),
        cmocka_unit_test(a_snapshot_without_a_breakdown_takes_that_of_its_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

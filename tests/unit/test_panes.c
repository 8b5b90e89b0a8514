/* Keys and panes, with no terminal. */
#include <stdlib.h>

#include "screen.h"
#include "ui/input.h"

static const char heap[] = "JOB \"t\"\nDATE \"d\"\nSAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
                           "BEGIN_SAMPLE 1\n(1)parse/main\t600\n(2)check/main\t300\n(3)log\t100\n"
                           "END_SAMPLE 1\n"
                           "BEGIN_SAMPLE 2\n(1)parse/main\t900\n(2)check/main\t50\n(3)log\t10\n"
                           "END_SAMPLE 2\n";
static const char stacks[] = "main;parse;lex 50\nmain;parse 10\nmain;check;lex 30\nmain;emit 5\n";

static struct str focus_name(struct screen *screen)
{
    return pane_focus_name(screen->viewer.pane, &screen->viewer.query);
}

static void tab_visits_the_panes_that_have_something_to_show(void **state)
{
    (void)state;
    const struct pane_ops *const of_heap[] = {&band_table_pane, &flame_pane, &findings_pane,
                                              &graph_pane};
    const struct pane_ops *const of_stacks[] = {&frame_table_pane, &flame_pane, &frame_table_pane,
                                                &flame_pane};
    struct screen *first = screen_new(reading_of(str_of(heap)));
    struct screen *second = screen_new(reading_of(str_of(stacks)));
    for (size_t i = 0; i < COUNT_OF(of_heap); i++) {
        screen_press(first, "Tab");
        screen_press(second, "Tab");
        assert_ptr_equal(first->viewer.pane->ops, of_heap[i]);
        assert_ptr_equal(second->viewer.pane->ops, of_stacks[i]);
    }
    screen_free(first);
    screen_free(second);
}

static void the_focus_goes_along_to_the_next_pane(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(str_of(heap)));
    screen_press(screen, "Down Down");
    assert_text(focus_name(screen), "(2)check/main");
    screen_press(screen, "Tab");
    assert_text(focus_name(screen), "(2)check/main");
    assert_contains(screen_press(screen, "End Space Shift-Tab"), "1 selected");
    assert_int_equal(view_mark_of(&screen->reading->view, STR("(3)log")), MARK_SELECTED);
    screen_free(screen);
}

static void the_group_key_leads_from_detail_to_plain_names_and_back(void **state)
{
    (void)state;
    struct screen *screen =
        screen_new(reading_of(STR("[{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"name\":\"Source\",\"args\":{"
                                  "\"detail\":\"/big.h\"}}]")));
    const enum group_by groups[] = {GROUP_DETAIL, GROUP_NONE, GROUP_CLASS, GROUP_DETAIL};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        screen_settled(screen);
        assert_int_equal(screen->viewer.query.scope.group, groups[i]);
        assert_text(tree_name(query_flame(&screen->viewer.query), 1),
                    groups[i] == GROUP_DETAIL ? "/big.h" : "Source");
        screen_press(screen, "g");
    }
    screen_free(screen);
}

static void a_sample_opens_as_its_stacks(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(str_of(heap)));
    assert_contains(screen_press(screen, "Enter"), "heap at 1 s");
    assert_contains(screen_press(screen, "Down"), "total 900 B (90%), self 0 B");
    assert_contains(screen_press(screen, "Down Right"), "total 300 B (30%)");
    screen_free(screen);
}

static void a_frame_of_the_table_opens_where_it_is_largest(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(str_of(stacks)));
    screen_press(screen, "Tab Down Down");
    assert_text(focus_name(screen), "lex");
    assert_contains(screen_press(screen, "Enter"), "all › main › parse › lex");
    assert_null(strstr(screen_press(screen, "Esc"), "›"));
    screen_free(screen);
}

static void a_click_lands_in_the_pane_under_the_title(void **state)
{
    (void)state;
    struct screen *screen = screen_new(reading_of(str_of(stacks)));
    screen_press(screen, "Tab");
    viewer_take(&screen->viewer, &(struct input_event){.pointer = {POINTER_PRESS, 5, 4}});
    assert_text(focus_name(screen), "lex");
    screen_free(screen);
}

enum { HALF = 60, ROWS = 20 };

static char *text_of(const struct grid *grid, struct box box)
{
    const struct grid window = grid_window(grid, box);
    struct buffer text = {0};
    grid_write(&window, &text);
    return text.bytes;
}

/* Each half must be what the pane draws by itself, and a second frame must compute nothing. */
static void check_side_by_side(struct reading *reading, struct pane *panes)
{
    const struct box halves[] = {{0, 0, HALF, ROWS}, {HALF, 0, HALF, ROWS}};
    struct grid both = grid_new(2 * HALF, ROWS, &reading->style);
    struct query *query = reading_query(reading);
    /* The left one again, so that either would be seen to draw over the other. */
    for (size_t i = 0; i < 3; i++)
        pane_draw(&panes[i % 2], query, &both, halves[i % 2]);
    const uint64_t jobs = query->jobs_begun;

    query = reading_query(reading);
    for (size_t i = 0; i < COUNT_OF(halves); i++) {
        struct grid alone = grid_new(HALF, ROWS, &reading->style);
        pane_draw(&panes[i], query, &alone, grid_box(&alone));
        char *expected = text_of(&alone, grid_box(&alone));
        char *seen = text_of(&both, halves[i]);
        assert_string_equal(seen, expected);
        assert_true(panes[i].hit_boxes.count > 0);
        free(expected);
        free(seen);
        grid_free(&alone);
    }
    assert_int_equal(query->jobs_begun, jobs);
    grid_free(&both);
}

static void two_panes_share_a_query_and_evict_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *input;
        const struct pane_ops *left;
        const struct pane_ops *right;
    } rows[] = {
        {heap, &graph_pane, &band_table_pane},
        {heap, &band_table_pane, &band_table_pane},
        {heap, &flame_pane, &graph_pane},
        {stacks, &flame_pane, &frame_table_pane},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct reading *reading = reading_of(str_of(rows[i].input));
        struct pane panes[] = {pane_new(rows[i].left), pane_new(rows[i].right)};
        check_side_by_side(reading, panes);

        /* A table with a focus ranks all bands, and one without only those in sight. */
        struct message message = {0};
        const struct controls controls = {reading_query(reading), &reading->view, &message};
        assert_true(pane_act(&panes[1], controls, ACTION_DOWN, 1));
        assert_true(panes[0].focus == NO_NAME && panes[1].focus != NO_NAME);
        check_side_by_side(reading, panes);
        pane_free(&panes[0]);
        pane_free(&panes[1]);
        reading_free(reading);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tab_visits_the_panes_that_have_something_to_show),
        cmocka_unit_test(the_focus_goes_along_to_the_next_pane),
        cmocka_unit_test(the_group_key_leads_from_detail_to_plain_names_and_back),
        cmocka_unit_test(a_sample_opens_as_its_stacks),
        cmocka_unit_test(a_frame_of_the_table_opens_where_it_is_largest),
        cmocka_unit_test(a_click_lands_in_the_pane_under_the_title),
        cmocka_unit_test(two_panes_share_a_query_and_evict_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

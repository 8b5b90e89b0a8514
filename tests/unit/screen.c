#include "screen.h"

#include <math.h>
#include <stdlib.h>

#include "ui/actions.h"
#include "ui/input.h"
#include "ui/screen.h"

enum { WIDTH = 100, HEIGHT = 30, MOST_FRAMES = 2000, AMPLE_SECONDS = 600 };

struct screen *screen_new(struct reading *reading)
{
    struct screen *screen = xcalloc(1, sizeof *screen);
    screen->reading = reading;
    screen->width = WIDTH;
    screen->height = HEIGHT;
    screen->work_seconds = AMPLE_SECONDS;
    screen->keys = key_map_default();
    screen->tab = (struct tab){
        .name = "input", .profile = reading->profile, .horizon = INFINITY, .awaits = ""};
    screen->viewer = (struct viewer){
        .view = &reading->view,
        .style = &reading->style,
        .keys = &screen->keys,
        .baseline = &screen->baseline,
        .tabs = &screen->tab,
        .tab_count = 1,
    };
    screen_frame(screen);
    return screen;
}

void screen_free(struct screen *screen)
{
    viewer_free(&screen->viewer);
    baseline_free(&screen->baseline);
    reading_free(screen->reading);
    grid_free(&screen->grid);
    buffer_free(&screen->text);
    free(screen);
}

const char *screen_frame(struct screen *screen)
{
    grid_free(&screen->grid);
    screen->grid = grid_new(screen->width, screen->height, screen->viewer.style);
    viewer_draw(&screen->viewer, &screen->grid);
    worker_run(screen->work_seconds);
    buffer_truncate(&screen->text, 0);
    grid_write(&screen->grid, &screen->text);
    return buffer_text(&screen->text);
}

const char *screen_settled(struct screen *screen)
{
    screen_frame(screen);
    for (int frames = 0; screen->viewer.query.is_working; frames++) {
        assert_that(frames < MOST_FRAMES, "the work never ends:\n%s", buffer_text(&screen->text));
        screen_frame(screen);
    }
    return buffer_text(&screen->text);
}

const char *screen_press(struct screen *screen, const char *keys)
{
    for (struct str names = str_of(keys); names.length > 0;) {
        const key_code key = key_named(str_word(&names));
        assert_true(key != PRESS_NONE);
        viewer_take(&screen->viewer, &(struct input_event){.key = key});
        screen_frame(screen);
    }
    return buffer_text(&screen->text);
}

const char *screen_at_size(struct screen *screen, int width, int height)
{
    screen->width = width;
    screen->height = height;
    return screen_settled(screen);
}

struct str row_with(const char *page, const char *part)
{
    for (struct str rest = str_of(page); rest.length > 0;) {
        const struct str row = str_cut(&rest, '\n');
        if (str_has(row, part))
            return row;
    }
    fail_test(__FILE__, __LINE__, "\"%s\" is not in:\n%s", part, page);
}

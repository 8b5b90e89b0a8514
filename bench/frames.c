/* The processor time of computing a frame of 200x60 cells, with a heap profile loaded. */
#include <math.h>
#include <time.h>

#include "app/command_line.h"
#include "app/session.h"
#include "app/signals.h"
#include "base/utf8.h"
#include "measure.h"
#include "ui/input.h"
#include "ui/screen.h"

enum { WIDTH = 200, HEIGHT = 60, FRAMES = 60 };

static double cpu_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double draw_frame(struct viewer *viewer)
{
    const double start = cpu_now();
    struct grid grid = grid_new(WIDTH, HEIGHT, viewer->style);
    viewer_draw(viewer, &grid);
    grid_free(&grid);
    const double taken = cpu_now() - start;
    worker_run(0.008);
    return taken;
}

/* New data spoils whatever the last frame has cached. */
static void repeat_last_sample(struct profile *profile)
{
    const struct series *series = profile_run(profile)->columns[0]->series;
    const struct sample last = history_sample(&series->history, series->history.count - 1);
    struct sample_builder builder = {0};
    for (size_t i = 0; i < last.count; i++)
        sample_builder_add(&builder, last.keys[i], last.values[i]);
    const struct sample next = sample_built(&builder, series->step_time + 0.1);
    struct sink *sink = profile_sink(profile, FROM_PROFILE);
    sink->ops->add_sample(sink, 0, &next);
    sample_builder_free(&builder);
}

static void press(struct viewer *viewer, char key)
{
    viewer_take(viewer, &(struct input_event){.key = (key_code)key});
}

/* Before each frame comes the next of the keys, or a sample if there are none. */
static void measure_frames(struct viewer *viewer, const char *label, const char *keys)
{
    struct figures times = {0};
    for (size_t i = 0; i < FRAMES; i++) {
        if (*keys)
            press(viewer, keys[i % strlen(keys)]);
        else
            repeat_last_sample(viewer->tabs[0].profile);
        figures_add(&times, 1000 * draw_frame(viewer));
    }
    printf("  frame, %-24s median %6.2f ms, worst %6.2f ms\n", label, figures_at(&times, 0.5),
           figures_at(&times, 1));
    figures_free(&times);
}

static void measure_views(struct session *session)
{
    const struct style style = settings_style(session->settings, 256);
    struct tab tab = {.name = session->inputs[0].name,
                      .profile = session->inputs[0].profile,
                      .is_live = true,
                      .horizon = INFINITY,
                      .awaits = ""};
    struct viewer viewer = {.view = &session->settings->view,
                            .style = &style,
                            .keys = &session->settings->keys,
                            .baseline = &session->baseline,
                            .tabs = &tab,
                            .tab_count = 1};
    printf("  frame, %-24s        %6.2f ms\n", "the first", 1000 * draw_frame(&viewer));
    measure_frames(&viewer, "graph, new sample", "");
    press(&viewer, '\t');
    measure_frames(&viewer, "table, new sample", "");
    measure_frames(&viewer, "table, moving", "j");
    measure_frames(&viewer, "table, sorting", "s");
    viewer.view->kind = VIEW_GRAPH;
    measure_frames(&viewer, "graph, time cursor", "h");
    measure_frames(&viewer, "graph, scales", "L%m");
    measure_frames(&viewer, "graph, zooming", "+++++-----");
    viewer_free(&viewer);
}

int main(int argc, char **argv)
{
    struct settings settings = settings_new();
    struct buffer error = {0};
    struct session session;
    utf8_use_locale();
    signals_start();
    if (argc != 2 || !command_line_read(&settings, argc, argv, &error))
        fatal("usage: frames FILE.hp");
    if (session_open(&session, &settings, true,
                     (struct profile_options){.journal_budget = UINT64_MAX}) != STATUS_DONE)
        return 1;
    while (session.inputs[0].feeds.items[0]->is_busy)
        session_pump(&session);
    if (!run_has_data(profile_run(session.inputs[0].profile)))
        fatal("%s has no samples", argv[1]);
    measure_views(&session);
    session_close(&session, false);
    settings_free(&settings);
    return 0;
}

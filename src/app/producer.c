#include "app/producer.h"

#include <math.h>

#include "base/system.h"

/* A replay of something other than time, such as instructions, takes this long. */
static const double untimed_replay_seconds = 20;

static struct time_range column_extent(const struct run *run, size_t column)
{
    const struct series *series = run->columns[column]->series;
    if (series)
        return (struct time_range){series->start, series->end};
    return (struct time_range){
        0, calls_have_clock(run->calls) ? (double)run->calls->end / NANOSECONDS_PER_SECOND : 0};
}

/* How far a replay has come; infinity once it is through, or without one. */
static double replay_horizon(struct input *input)
{
    const struct run *run = profile_run(input->profile);
    const size_t column = run_default_column(run);
    if (input->settings->replay_speed == 0 || column == NO_COLUMN ||
        !run_column_has_data(run, column))
        return INFINITY;
    const struct time_range extent = column_extent(run, column);
    if (input->replay_start == 0)
        input->replay_start = clock_now();
    const double pace = run->spec.time_unit == UNIT_SECONDS
                            ? 1
                            : (extent.to - extent.from) / untimed_replay_seconds;
    const double horizon =
        extent.from + (clock_now() - input->replay_start) * pace * input->settings->replay_speed;
    return horizon < extent.to ? horizon : INFINITY;
}

struct input_status input_describe(struct input *input)
{
    struct input_status status = {.tab = {.name = input->name,
                                          .profile = input->profile,
                                          .horizon = replay_horizon(input),
                                          .format = input->settings->format,
                                          .awaits = ""}};
    input->producer->describe(input, &status);
    status.tab.pid = status.running > 0 ? status.running : status.tab.pid;
    status.tab.has_crashed =
        !status.is_active && status.exit_status != 0 && !input->was_stopped_as_asked;
    return status;
}

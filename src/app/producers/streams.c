#include "app/producers/streams.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/system.h"
#include "watch/pty.h"
#include "watch/stats_filter.h"

static int copy_of(int fd)
{
    return fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

/* On a terminal of its own, a program flushes its lines and prompts as it would on the real one. */
static int connect_to_screen(struct child_setup *setup, struct input *input)
{
    int ends[2];
    const bool has_terminal = open_pty(ends, STDOUT_FILENO, false);
    if (!has_terminal)
        open_pipe(ends);
    const bool takes_typing = has_terminal && isatty(STDIN_FILENO);
    if (isatty(STDIN_FILENO))
        setup->input = takes_typing ? copy_of(ends[1]) : open("/dev/null", O_RDONLY | O_CLOEXEC);
    setup->output = ends[1];
    setup->errors = copy_of(ends[1]);
    set_nonblocking(ends[0]);
    const int typing = takes_typing ? copy_of(ends[0]) : -1;
    input_add_feed(input, feed_new(source_from_descriptor(ends[0], -1), input->profile, FEED_OUTPUT,
                                   (struct reader_options){0}));
    return typing;
}

/* The runtime writes no file for these, so heaptop does. Being unable to is no reason not to run.
 */
static int add_statistics_feed(struct input *input, const struct run_plan *plan)
{
    int ends[2];
    open_pipe(ends);
    int copy = input->record >= 0 ? copy_of(input->record) : create_afresh(plan->statistics_copy);
    struct reader_options options = settings_reader_options(input->settings);
    options.format = plan->format;
    options.may_be_empty = true;
    input_add_feed(
        input, feed_new(source_from_descriptor(ends[0], copy), input->profile, FEED_TAIL, options));
    close_fd(&copy);
    return ends[1];
}

static void filter_errors(struct child_setup *setup, struct input *input,
                          const struct run_plan *plan)
{
    const int others = setup->errors >= 0 ? setup->errors : STDERR_FILENO;
    int ends[2];
    if (!isatty(others) || !open_pty(ends, others, true))
        open_pipe(ends);
    int statistics = add_statistics_feed(input, plan);
    stats_filter_start((struct stats_filter){plan->shows_rows, plan->shows_summary}, ends[0],
                       others, statistics);
    close_fd(&statistics);
    close_fd(&ends[0]);
    close_fd(&setup->errors);
    setup->errors = ends[1];
}

int streams_connect(struct child_setup *setup, struct input *input, const struct run_plan *plan)
{
    setup->input = setup->output = setup->errors = -1;
    const int typing = input->has_screen ? connect_to_screen(setup, input) : -1;
    if (plan->statistics_copy)
        filter_errors(setup, input, plan);
    return typing;
}

void streams_close(struct child_setup *setup)
{
    close_fd(&setup->input);
    close_fd(&setup->output);
    close_fd(&setup->errors);
}

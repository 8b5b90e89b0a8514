#include "app/load.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

/* A load may end the program with its last request, and need a moment more itself. */
static const double grace_seconds = 2;

/* Its output must not mix with what heaptop writes for a script, nor spoil the screen. */
static void start(struct load *load, const char *command, struct input *input)
{
    int ends[2] = {-1, STDERR_FILENO};
    if (input->has_screen) {
        open_pipe(ends);
        feeds_add(&input->feeds, feed_new(source_from_descriptor(ends[0], -1), input->profile,
                                          FEED_OUTPUT, (struct reader_options){0}));
    }
    struct child_setup setup = {
        .input = open("/dev/null", O_RDONLY | O_CLOEXEC), ends[1], ends[1], input->has_screen};
    struct buffer error = {0};
    if (!child_start_shell(&load->child, command, setup, &error))
        fatal("--load: /bin/sh: %s", buffer_text(&error));
    load->has_started = true;
    close_fd(&setup.input);
    if (input->has_screen)
        close(ends[1]);
}

bool load_attend(struct load *load, const char *command, struct input *input)
{
    const struct input_status status = input_describe(input);
    if (!load->has_started && status.is_active && !status.is_starting)
        start(load, command, input);
    child_update(&load->child, 0);
    if (!load->has_started || load->child.pid == 0)
        return load->has_started || !status.is_active;

    if (!status.is_active && load->give_up_time == 0)
        load->give_up_time = clock_now() + grace_seconds;
    load->was_abandoned = !status.is_active && clock_now() >= load->give_up_time;
    return load->was_abandoned;
}

void load_add_waits(const struct load *load, struct waits *waits)
{
    if (load->child.pid > 0)
        waits_add(waits, child_descriptor(&load->child));
    if (load->child.pid > 0 && load->give_up_time > 0)
        waits_limit(waits, load->give_up_time - clock_now());
}

int load_report(const struct load *load)
{
    if (!load->has_started)
        complain("--load: the program did not start, so the load was not run");
    else if (load->was_abandoned)
        complain("--load: the program ended before the load did");
    else if (load->child.status != 0)
        complain("--load: the command ended with exit status %d", load->child.status);
    else
        return STATUS_DONE;
    return STATUS_FAILED;
}

/* A load that heaptop cuts short has not failed. */
void load_stop(struct load *load)
{
    const int status = load->child.status;
    child_stop(&load->child);
    child_free(&load->child);
    load->child.status = status;
}

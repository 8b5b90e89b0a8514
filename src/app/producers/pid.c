/* A process that was already running. */
#include <fcntl.h>
#include <stdlib.h>

#include "app/producer.h"
#include "watch/monitor/monitor.h"

struct attached {
    struct monitor *monitor;
    bool has_exited;
};

static void list(const struct settings *settings, struct words *operands)
{
    if (settings->pid > 0)
        words_add(operands, str_of(label_printf("-p %jd", (intmax_t)settings->pid).text));
}

static int prepare(struct input *input, struct buffer *error)
{
    struct process_tree tree = {input->settings->pid, true};
    process_tree_scan(&tree);
    const bool exists = tree.count > 0;
    process_tree_free(&tree);
    if (!exists)
        fail(error, "%s: there is no such process in /proc", input->name);
    return exists ? STATUS_DONE : STATUS_FAILED;
}

static bool reads(const struct input *input, const char *path)
{
    (void)input;
    (void)path;
    return false;
}

static bool start(struct input *input, struct buffer *error)
{
    struct attached *attached = input->state;
    const struct settings *settings = input->settings;
    const struct monitor_setup setup = {
        .root = settings->pid,
        .is_attached = true,
        .takes_census = true,
        .expects_census = settings_name_census(settings),
        .wishes = settings_watcher_wishes(settings),
        .wanted = settings->process,
    };
    struct buffer title = {0};
    (void)error;
    process_command_line(settings->pid, &title);
    attached->monitor = monitor_new(setup, input->profile, buffer_str(&title));
    recorder_keep_in(attached->monitor->recorder,
                     input->record >= 0 ? fcntl(input->record, F_DUPFD_CLOEXEC, 0) : -1);
    buffer_free(&title);
    return true;
}

static void attend(struct input *input)
{
    struct attached *attached = input->state;
    if (!monitor_attend(attached->monitor) || attached->monitor->tree.count > 0 ||
        attached->monitor->is_over)
        return;
    attached->has_exited = true;
    monitor_end(attached->monitor, 0, true);
    if (!input->has_screen)
        complain("%s: the process has exited", input->name);
}

static void add_waits(const struct input *input, struct waits *waits)
{
    monitor_add_waits(((const struct attached *)input->state)->monitor, waits);
}

static void describe(struct input *input, struct input_status *status)
{
    const struct attached *attached = input->state;
    status->tab.is_live = status->is_active = !attached->monitor->is_over;
    status->tab.state = label_printf("%s", attached->has_exited ? "exited"
                                           : status->is_active  ? "live"
                                                                : "ended");
    status->tab.has_other_processes = monitor_ghc_count(attached->monitor) > 1;
    status->record_failed = recorder_has_failed(attached->monitor->recorder);
    if (status->is_active && input->settings->duration == 0 && !input->settings->load)
        status->progress = label_printf("Ctrl-C stops");
}

static bool serve(struct input *input, enum request request, struct str text, struct buffer *reply)
{
    (void)text;
    if (request == REQUEST_NEXT_PROCESS)
        monitor_choose_next(((struct attached *)input->state)->monitor, reply);
    return request == REQUEST_NEXT_PROCESS;
}

static void stop(struct input *input)
{
    monitor_end(((struct attached *)input->state)->monitor, 0, false);
}

static void release(struct input *input)
{
    monitor_free(((struct attached *)input->state)->monitor);
}

const struct producer pid_producer = {
    .list = list,
    .state_size = sizeof(struct attached),
    .is_process = true,
    .prepare = prepare,
    .reads = reads,
    .start = start,
    .describe = describe,
    .stop = stop,
    .attend = attend,
    .add_waits = add_waits,
    .serve = serve,
    .release = release,
};

/* A process that was already running. */
#include <fcntl.h>
#include <stdlib.h>

#include "app/producer.h"
#include "base/system.h"
#include "watch/monitor/monitor.h"

struct attached {
    struct monitor *monitor;
    char *program;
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
    if (exists)
        ((struct attached *)input->state)->program = xstrdup(tree.items[0].program);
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
    (void)error;
    attached->monitor = monitor_new(setup, input->profile, path_base_name(attached->program));
    recorder_keep_in(attached->monitor->recorder,
                     input->record >= 0 ? fcntl(input->record, F_DUPFD_CLOEXEC, 0) : -1);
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
    status->record_failed = recorder_has_failed(attached->monitor->recorder);
    if (status->is_active && input->settings->duration == 0 && !input->settings->load)
        status->progress = label_printf("Ctrl-C stops");
}

static void stop(struct input *input)
{
    monitor_end(((struct attached *)input->state)->monitor, 0, false);
}

static void release(struct input *input)
{
    struct attached *attached = input->state;
    monitor_free(attached->monitor);
    free(attached->program);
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
    .release = release,
};

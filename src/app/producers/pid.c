/* A process that was already running, and with --follow those that take its place. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "app/producer.h"
#include "base/system.h"
#include "watch/monitor/monitor.h"
#include "watch/namesakes.h"

static const double search_seconds = 0.25;
/* Its parent may not have collected it at once, and only then is its status known. */
static const double status_seconds = 0.2;

struct attached {
    struct monitor *monitor;
    char *program; /* its file's name */
    uid_t user;
    pid_t pid; /* zero while there has been none */
    int handle;
    double end_time; /* of that process; zero while it runs */
    bool has_told_fate;
    bool was_killed;
    uint64_t latest_birth; /* of those of its name that were there beside it from the start */
    double next_search;
};

static void list(const struct settings *settings, struct words *operands)
{
    if (settings->pid)
        words_take(operands, xformat("-p %s", settings->pid_name));
}

/* False if it has gone. */
static bool take_up(struct attached *attached, pid_t pid)
{
    struct process_tree tree = {pid, true};
    process_tree_scan(&tree);
    const bool exists = tree.count > 0;
    if (exists) {
        if (attached->pid != 0)
            close_fd(&attached->handle);
        attached->program =
            attached->program ? attached->program : str_copy(path_base_name(tree.items[0].program));
        attached->user = process_user(pid);
        attached->pid = pid;
        attached->handle = fate_open(pid);
        attached->end_time = 0;
        attached->has_told_fate = false;
        attached->latest_birth = MAX(attached->latest_birth, tree.items[0].birth);
    }
    process_tree_free(&tree);
    return exists;
}

static int choose_by_name(struct input *input, struct buffer *error)
{
    struct attached *attached = input->state;
    struct namesakes found = namesakes_find(input->settings->pid_name, ANY_USER);
    attached->program = str_copy(path_base_name(input->settings->pid_name));
    attached->user = ANY_USER;
    const bool is_chosen = found.count == 1 ? take_up(attached, found.items[0].pid)
                                            : found.count == 0 && input->settings->follows;
    if (found.count > 1) {
        fail(error, "%s: there are %zu such processes; give the pid of one:", input->name,
             found.count);
        for (size_t i = 0; i < found.count; i++)
            buffer_printf(error, " %jd", (intmax_t)found.items[i].pid);
    } else if (!is_chosen) {
        fail(error, "%s: no process of that name is running", input->name);
    }
    free(found.items);
    return is_chosen ? STATUS_DONE : STATUS_FAILED;
}

static int prepare(struct input *input, struct buffer *error)
{
    struct attached *attached = input->state;
    if (input->settings->pid == BY_NAME)
        return choose_by_name(input, error);
    if (!take_up(attached, input->settings->pid)) {
        fail(error, "%s: there is no such process in /proc", input->name);
        return STATUS_FAILED;
    }
    struct namesakes others = namesakes_find(attached->program, attached->user);
    if (others.count > 0)
        attached->latest_birth = others.items[others.count - 1].birth;
    free(others.items);
    return STATUS_DONE;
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
        .root = attached->pid,
        .is_attached = true,
        .takes_census = true,
        .expects_census = settings_name_census(settings),
        .wishes = settings_watcher_wishes(settings),
        .wanted = settings->process,
    };
    (void)error;
    attached->monitor = monitor_new(setup, input->profile, str_of(attached->program));
    recorder_keep_in(attached->monitor->recorder,
                     input->record >= 0 ? fcntl(input->record, F_DUPFD_CLOEXEC, 0) : -1);
    if (attached->pid == 0 && !input->has_screen)
        complain("%s: waiting for it to start", input->name);
    return true;
}

static char *name_of(const struct attached *attached)
{
    return xformat("%s (pid %jd)", attached->program, (intmax_t)attached->pid);
}

static void notice_end(struct input *input)
{
    struct attached *attached = input->state;
    if (attached->pid == 0 || attached->has_told_fate ||
        process_tree_find(&attached->monitor->tree, attached->pid))
        return;
    attached->end_time = attached->end_time > 0 ? attached->end_time : clock_now();
    const int status = fate_wait_status(attached->handle);
    if (status == UNKNOWN_STATUS && clock_now() - attached->end_time < status_seconds)
        return;
    char *name = name_of(attached);
    monitor_tell_fate(attached->monitor, name, status);
    if (input->settings->follows && !input->has_screen)
        complain("%s %s; waiting for the next", name,
                 fate_describe(status, &attached->monitor->kills).text);
    free(name);
    attached->has_told_fate = true;
    attached->was_killed = status > 0 && WIFSIGNALED(status);
}

/* The oldest of the new ones is the parent of any workers. */
static void seek_successor(struct attached *attached)
{
    if (clock_now() < attached->next_search)
        return;
    const double before = thread_time();
    struct namesakes found = namesakes_find(attached->program, attached->user);
    attached->next_search = clock_now() + MAX(search_seconds, 50 * (thread_time() - before));
    char *old_name = attached->pid != 0 ? name_of(attached) : NULL;
    for (size_t i = 0; i < found.count; i++) {
        if (found.items[i].birth <= attached->latest_birth ||
            !take_up(attached, found.items[i].pid))
            continue;
        char *name = name_of(attached);
        monitor_follow(attached->monitor, attached->pid, old_name, name);
        free(name);
        break;
    }
    free(old_name);
    free(found.items);
}

static bool is_between_lives(const struct attached *attached)
{
    return attached->pid == 0 || attached->has_told_fate;
}

static void attend(struct input *input)
{
    struct attached *attached = input->state;
    monitor_attend(attached->monitor);
    if (attached->monitor->is_over)
        return;
    notice_end(input);
    if (!is_between_lives(attached))
        return;
    if (input->settings->follows) {
        seek_successor(attached);
    } else if (attached->monitor->tree.count == 0) {
        monitor_end(attached->monitor, 0, !attached->was_killed);
        if (!input->has_screen)
            complain("%s: the process has exited", input->name);
    }
}

static void add_waits(const struct input *input, struct waits *waits)
{
    const struct attached *attached = input->state;
    monitor_add_waits(attached->monitor, waits);
    if (!attached->monitor->is_over && (attached->end_time > 0 || attached->pid == 0))
        waits_limit(waits, attached->has_told_fate || attached->pid == 0 ? search_seconds : 0.02);
}

static void describe(struct input *input, struct input_status *status)
{
    const struct attached *attached = input->state;
    const bool is_gone = is_between_lives(attached) && attached->monitor->tree.count == 0;
    status->tab.is_live = status->is_active = !attached->monitor->is_over;
    status->tab.pid = status->is_active && !is_gone ? attached->pid : 0;
    status->tab.state = label_printf("%s", status->is_active ? (is_gone ? "waiting" : "live")
                                           : is_gone         ? "exited"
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
    if (attached->pid != 0)
        close_fd(&attached->handle);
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

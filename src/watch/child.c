#include "watch/child.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "watch/monitor/precautions.h"
#include "watch/tree.h"

static const double grace_seconds = 1.5;

/* What the keeper sends: first the program's pid, then one for each end that matters. */
struct news {
    pid_t pid;
    int wait_status;
    int64_t peak_resident; /* in bytes */
    bool peak_is_own;      /* otherwise it may be what the process had before its exec */
};

static bool is_runnable(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    errno = EISDIR;
    return S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

char *child_find(const char *program, struct buffer *error)
{
    if (strchr(program, '/')) {
        if (is_runnable(program))
            return xstrdup(program);
        fail(error, "cannot run it: %s", strerror(errno));
        return NULL;
    }
    const char *search = getenv("PATH");
    for (struct str rest = str_of(search ? search : "/usr/bin:/bin"); rest.length > 0;) {
        const struct str entry = str_cut(&rest, ':');
        const struct str directory = entry.length > 0 ? entry : STR(".");
        char *path = xformat("%.*s/%s", STR_ARG(directory), program);
        if (is_runnable(path))
            return path;
        free(path);
    }
    if (is_runnable(program))
        fail(error, "not found in PATH; for the one in this directory, write ./%s", program);
    else
        fail(error, "not found in PATH");
    return NULL;
}

static _Noreturn void become(const struct child_setup *setup, int report)
{
    /* These two are ignored in heaptop, and exec would hand that on. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    const int standard[] = {setup->input, setup->output, setup->errors};
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        if (standard[fd] >= 0)
            dup2(standard[fd], fd);
    }
    for (char *const *variable = setup->variables; variable && *variable; variable++)
        putenv(*variable);
    if (setup->prepare)
        setup->prepare();
    execvp(setup->path, setup->arguments);
    const int cause = errno;
    write_all(report, (struct str){(const char *)&cause, sizeof cause});
    _exit(127);
}

static void send_news(int fd, struct news news)
{
    write_all(fd, (struct str){(const char *)&news, sizeof news});
}

static _Noreturn void keep(const struct child_setup *setup, int report, int news)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    if (setup->detached)
        setsid();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    /* Until its exec a child is a copy of this process, and its peak counts that. */
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    long largest = usage.ru_maxrss + MIB / KIB;

    const pid_t program = fork();
    if (program == 0) {
        sigprocmask(SIG_SETMASK, &before, NULL);
        become(setup, report);
    }
    send_news(news, (struct news){program, errno});
    set_process_name("heap-keeper");
    close_all_but(&news, 1);

    int status;
    for (pid_t ended; (ended = wait4(-1, &status, 0, &usage)) > 0;) {
        const bool is_larger = usage.ru_maxrss > largest;
        largest = MAX(largest, usage.ru_maxrss);
        if (is_larger || ended == program)
            send_news(news,
                      (struct news){ended, status, (int64_t)usage.ru_maxrss * KIB, is_larger});
    }
    _exit(0);
}

static bool receive(int fd, void *bytes, size_t length)
{
    return TEMP_FAILURE_RETRY(read(fd, bytes, length)) == (ssize_t)length;
}

bool child_start(struct child *child, const struct child_setup *setup, struct buffer *error)
{
    int report[2];
    int news[2];
    open_pipe(report);
    open_pipe(news);
    precautions_suspend();
    const pid_t keeper = fork();
    if (keeper == 0)
        keep(setup, report[1], news[1]);
    if (keeper < 0)
        fatal("cannot start a process: %s", strerror(errno));
    precautions_resume();
    close(report[1]);
    close(news[1]);

    struct news first = {-1, ECHILD};
    receive(news[0], &first, sizeof first);
    *child = (struct child){.pid = MAX(first.pid, 0), .keeper = keeper, .news = news[0]};
    int cause = first.pid < 0 ? first.wait_status : 0;
    receive(report[0], &cause, sizeof cause);
    close(report[0]);
    if (cause == 0)
        return true;
    child_update(child, grace_seconds);
    child_free(child);
    return fail(error, "cannot run it: %s", strerror(cause));
}

bool child_start_shell(struct child *child, const char *command, struct child_setup setup,
                       struct buffer *error)
{
    struct words arguments = {0};
    words_add(&arguments, STR("sh"));
    words_add(&arguments, STR("-c"));
    words_add(&arguments, str_of(command));
    setup.path = "/bin/sh";
    setup.arguments = arguments.items;
    const bool has_started = child_start(child, &setup, error);
    words_free(&arguments);
    return has_started;
}

int child_descriptor(const struct child *child)
{
    return child->keeper > 0 ? child->news : -1;
}

static void take_news(struct child *child)
{
    struct news news;
    if (!receive(child->news, &news, sizeof news)) {
        TEMP_FAILURE_RETRY(waitpid(child->keeper, NULL, 0));
        close(child->news);
        child->keeper = 0;
        /* Only a keeper that was killed leaves before the program. */
        news = (struct news){child->pid, W_EXITCODE(0, SIGKILL)};
    }
    child->resident_bound = MAX(child->resident_bound, news.peak_resident);
    if (news.peak_is_own)
        child->largest_resident = MAX(child->largest_resident, news.peak_resident);
    if (child->pid > 0 && news.pid == child->pid) {
        child->pid = 0;
        child->signal = WIFSIGNALED(news.wait_status) ? WTERMSIG(news.wait_status) : 0;
        child->status = child->signal ? 128 + child->signal : WEXITSTATUS(news.wait_status);
    }
}

void child_update(struct child *child, double seconds)
{
    const double end = clock_now() + seconds;
    while (child->keeper > 0) {
        const double left = MAX(end - clock_now(), 0);
        struct pollfd wait = {.fd = child->news, .events = POLLIN};
        if (poll(&wait, 1, (int)ceil(1000 * left)) > 0)
            take_news(child);
        else if (left == 0)
            return;
    }
}

void child_signal(const struct child *child, int signal)
{
    struct process_tree tree = {.root = child->keeper};
    if (child->keeper > 0)
        process_tree_scan(&tree);
    for (size_t i = 0; i < tree.count; i++)
        kill(tree.items[i].pid, signal);
    /* A system without /proc shows no tree. */
    if (tree.count == 0 && child->pid > 0)
        kill(child->pid, signal);
    process_tree_free(&tree);
}

void child_stop(struct child *child)
{
    /* A process can start another between the look at the tree and its own end. */
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL, SIGKILL};
    child_update(child, 0);
    for (size_t i = 0; i < COUNT_OF(signals) && child->keeper > 0; i++) {
        child_signal(child, signals[i]);
        child_update(child, grace_seconds);
    }
}

void child_free(struct child *child)
{
    if (child->keeper > 0)
        close(child->news);
    *child = (struct child){0};
}

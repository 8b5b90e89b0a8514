#include "process/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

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
    if (setup->detached) {
        setsid();
        if (isatty(STDIN_FILENO))
            dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    if (setup->output >= 0)
        dup2(setup->output, STDOUT_FILENO);
    if (setup->errors >= 0)
        dup2(setup->errors, STDERR_FILENO);
    if (setup->prepare)
        setup->prepare();
    execvp(setup->path, setup->arguments);
    const int cause = errno;
    write_all(report, (struct str){(const char *)&cause, sizeof cause});
    _exit(127);
}

bool child_start(struct child *child, const struct child_setup *setup, struct buffer *error)
{
    int report[2];
    open_pipe(report);
    *child = (struct child){.pid = fork(), .detached = setup->detached};
    if (child->pid == 0)
        become(setup, report[1]);

    int cause = child->pid < 0 ? errno : 0;
    close(report[1]);
    while (child->pid > 0 && read(report[0], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(report[0]);
    if (cause == 0)
        return true;
    child_reap(child, true);
    child->pid = 0;
    return fail(error, "cannot run it: %s", strerror(cause));
}

bool child_reap(struct child *child, bool wait)
{
    if (child->pid <= 0)
        return false;
    int status = 0;
    pid_t ended;
    while ((ended = waitpid(child->pid, &status, wait ? 0 : WNOHANG)) < 0 && errno == EINTR)
        continue;
    if (ended == 0)
        return false;
    child->pid = 0;
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = child->signal ? 128 + child->signal : WEXITSTATUS(status);
    return true;
}

void child_signal(const struct child *child, int signal)
{
    if (child->pid > 0)
        kill(child->detached ? -child->pid : child->pid, signal);
}

struct process_list {
    int64_t *pids;
    size_t count;
    size_t capacity;
};

static void add_process(struct process_list *list, int64_t pid)
{
    RESERVE(list->pids, list->capacity, list->count + 1);
    list->pids[list->count++] = pid;
}

/* Each thread lists the children that it started. */
static void add_children(struct process_list *list, int64_t pid, struct buffer *text)
{
    DIR *threads = opendir(label_printf("/proc/%jd/task", (intmax_t)pid).text);
    if (!threads)
        return;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        const struct label path =
            label_printf("/proc/%jd/task/%.10s/children", (intmax_t)pid, thread->d_name);
        if (!is_digit(thread->d_name[0]) || !read_file(path.text, MIB, text))
            continue;
        int64_t child;
        for (struct str rest = buffer_str(text); parse_count(str_word(&rest), &child) == NUMBER_OK;)
            add_process(list, child);
    }
    closedir(threads);
}

int64_t child_resident_bytes(const struct child *child)
{
    struct process_list list = {0};
    struct buffer text = {0};
    int64_t total_pages = 0;
    add_process(&list, child->pid);
    for (size_t i = 0; i < list.count; i++) {
        if (!read_file(label_printf("/proc/%jd/statm", (intmax_t)list.pids[i]).text, KIB, &text))
            continue;
        struct str fields = buffer_str(&text);
        int64_t pages;
        str_word(&fields);
        if (parse_count(str_word(&fields), &pages) == NUMBER_OK)
            total_pages += pages;
        add_children(&list, list.pids[i], &text);
    }
    free(list.pids);
    buffer_free(&text);
    /* A process that is exiting reports zero, which is no measurement. */
    return total_pages > 0 ? total_pages * sysconf(_SC_PAGESIZE) : -1;
}

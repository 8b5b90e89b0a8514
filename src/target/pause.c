#include "target/pause.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

struct paused_task {
    pid_t id;
    int signal; /* that was on its way to the task, and must still reach it */
};

/* If one of these stopped heaptop, the program would stay stopped with it. */
static const int job_stop_signals[JOB_STOP_SIGNALS] = {SIGTSTP, SIGTTIN, SIGTTOU};

static bool is_held(const struct pause *pause, pid_t id)
{
    for (size_t i = 0; i < pause->count; i++) {
        if (pause->tasks[i].id == id)
            return true;
    }
    return false;
}

/* Its state follows its name, which is in brackets and may hold anything. */
static bool has_ended(pid_t id)
{
    struct buffer text = {0};
    const bool is_gone =
        !read_file(label_printf("/proc/%ld/stat", (long)id).text, 4 * (size_t)KIB, &text) &&
        (errno == ENOENT || errno == ESRCH);
    const char *end = strrchr(buffer_text(&text), ')');
    const bool is_dead = end && end[1] == ' ' && (end[2] == 'Z' || end[2] == 'X');
    buffer_free(&text);
    return is_gone || is_dead;
}

/* A task that has ended needs no holding, and cannot be traced. */
static bool hold(struct pause *pause, pid_t id)
{
    if (ptrace(PTRACE_SEIZE, id, NULL, NULL) != 0)
        return errno == ESRCH || has_ended(id);
    /* The stop is only looked at, so the kernel still has its signal to deliver if heaptop dies. */
    siginfo_t stop = {0};
    ptrace(PTRACE_INTERRUPT, id, NULL, NULL);
    while (waitid(P_PID, (id_t)id, &stop, WEXITED | WSTOPPED | WNOWAIT | __WALL) < 0 &&
           errno == EINTR)
        continue;
    const bool is_our_stop = stop.si_status >> 8 == PTRACE_EVENT_STOP;
    RESERVE(pause->tasks, pause->capacity, pause->count + 1);
    if (stop.si_code == CLD_TRAPPED)
        pause->tasks[pause->count++] = (struct paused_task){id, is_our_stop ? 0 : stop.si_status};
    else
        waitpid(id, NULL, __WALL);
    return true;
}

static bool hold_listed(struct pause *pause, pid_t pid)
{
    DIR *tasks = opendir(label_printf("/proc/%ld/task", (long)pid).text);
    bool is_whole = tasks != NULL;
    for (const struct dirent *entry; is_whole && (entry = readdir(tasks));) {
        int64_t id;
        if (parse_count(str_of(entry->d_name), &id) == NUMBER_OK && !is_held(pause, (pid_t)id))
            is_whole = hold(pause, (pid_t)id);
    }
    if (tasks)
        closedir(tasks);
    return is_whole;
}

bool pause_begin(struct pause *pause, pid_t pid)
{
    for (size_t i = 0; i < JOB_STOP_SIGNALS; i++)
        sigaction(job_stop_signals[i], &(struct sigaction){.sa_handler = SIG_IGN},
                  &pause->saved[i]);
    /* A thread may start another before its own turn comes. */
    for (size_t before = SIZE_MAX; before != pause->count;) {
        before = pause->count;
        if (!hold_listed(pause, pid)) {
            pause_end(pause);
            return false;
        }
    }
    return true;
}

void pause_end(struct pause *pause)
{
    /* The first task is the leader, whose death is told only after that of the others. */
    for (size_t i = pause->count; i-- > 0;) {
        const struct paused_task task = pause->tasks[i];
        /* One that was killed meanwhile stays hidden from its parent until it is waited for. */
        if (ptrace(PTRACE_DETACH, task.id, NULL, (long)task.signal) != 0)
            waitpid(task.id, NULL, __WALL);
    }
    for (size_t i = 0; i < JOB_STOP_SIGNALS; i++)
        sigaction(job_stop_signals[i], &pause->saved[i], NULL);
    free(pause->tasks);
    *pause = (struct pause){0};
}

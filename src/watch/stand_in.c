#include "watch/stand_in.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"

static const int caught_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGPIPE, SIGXFSZ};
static volatile sig_atomic_t compiler;

/* The last two of those signals come of the stand-in's own writes, which then merely fail. */
static void hand_on(int number)
{
    const int cause = errno;
    if (compiler > 0 && number != SIGPIPE && number != SIGXFSZ)
        kill(compiler, number);
    errno = cause;
}

/* One that is ignored stays so, as the compiler would have found it. */
static void set_handlers(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(caught_signals); i++) {
        struct sigaction action;
        if (sigaction(caught_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(caught_signals[i],
                      &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    }
}

void stand_in_become(const char *path, char *const *arguments)
{
    execvp(path, arguments);
    fprintf(stderr, "%s: %s\n", path, strerror(errno));
    _exit(127);
}

void stand_in_start(const char *path, char *const *arguments, char *const *variables, int output,
                    int errors)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    compiler = fork();
    if (compiler < 0)
        fatal("cannot start %s: %s", path, strerror(errno));
    set_handlers(compiler > 0 ? hand_on : SIG_DFL);
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (compiler > 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (output >= 0)
        dup2(output, STDOUT_FILENO);
    if (errors >= 0)
        dup2(errors, STDERR_FILENO);
    for (; variables && *variables; variables++)
        putenv(*variables);
    stand_in_become(path, arguments);
}

struct stand_in_end stand_in_wait(void)
{
    int status = W_EXITCODE(1, 0);
    struct rusage usage = {0};
    TEMP_FAILURE_RETRY(wait4(compiler, &status, 0, &usage));
    compiler = 0;
    return (struct stand_in_end){status, (int64_t)usage.ru_maxrss * KIB};
}

void stand_in_leave(struct stand_in_end end)
{
    if (WIFSIGNALED(end.wait_status)) {
        /* The compiler has left its core, which another would replace. */
        prctl(PR_SET_DUMPABLE, 0);
        signal(WTERMSIG(end.wait_status), SIG_DFL);
        raise(WTERMSIG(end.wait_status));
        _exit(128 + WTERMSIG(end.wait_status));
    }
    _exit(WEXITSTATUS(end.wait_status));
}

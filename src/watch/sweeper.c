#include "watch/sweeper.h"

#include <errno.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/system.h"

enum { OPEN_DIRECTORIES = 4 };

static const double look_seconds = 0.05;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

static void sweep(const struct compiler_plan *plan)
{
    for (size_t i = 0; plan->owns_files && i < plan->files.count; i++)
        unlink(plan->files.items[i]);
    if (plan->directory)
        nftw(plan->directory, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS);
}

static _Noreturn void stand_by(const struct compiler_plan *plan, pid_t compiler, int fd)
{
    char dismissal;
    const ssize_t got = TEMP_FAILURE_RETRY(read(fd, &dismissal, 1));
    while (got <= 0 && kill(compiler, 0) == 0)
        sleep_seconds(look_seconds);
    if (got <= 0)
        sweep(plan);
    _exit(0);
}

int sweeper_start(const struct compiler_plan *plan, pid_t compiler)
{
    if (!plan->directory)
        return -1;
    int ends[2];
    open_pipe(ends);
    if (fork_helper("heap-sweeper", ends, 1))
        stand_by(plan, compiler, ends[0]);
    close(ends[0]);
    return ends[1];
}

void sweeper_finish(const struct compiler_plan *plan, int *sweeper)
{
    sweep(plan);
    if (*sweeper >= 0)
        write_all(*sweeper, STR("."));
    close_fd(sweeper);
}

#include "watch/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "watch/child.h"

static const double deadline_seconds = 3;

#if defined __x86_64__ || defined __aarch64__
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define RETURN(verdict) BPF_STMT(BPF_RET | BPF_K, verdict)
#define SKIP_UNLESS(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define REFUSE RETURN(SECCOMP_RET_ERRNO | ENOSYS)
#define ALLOW(call) SKIP_UNLESS(SYS_##call, 1), RETURN(SECCOMP_RET_ALLOW)

/*
 * Files open only with the dynamic loader's own flags, so not even a FIFO is read from by fopen or
 * by Haskell. No other descriptor is inherited, which makes read, write and mmap harmless.
 */
static bool restrict_system_calls(void)
{
    /* clang-format off */
    static struct sock_filter filter[] = {
        LOAD(arch),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, ARCHITECTURE, 1, 0),
        REFUSE,
        LOAD(nr),
        ALLOW(execve), ALLOW(exit), ALLOW(exit_group),
        ALLOW(read), ALLOW(pread64), ALLOW(write), ALLOW(writev), ALLOW(close),
        ALLOW(fstat), ALLOW(newfstatat), ALLOW(readlinkat), ALLOW(getcwd),
        ALLOW(brk), ALLOW(mmap), ALLOW(mprotect), ALLOW(munmap),
        ALLOW(set_tid_address), ALLOW(futex), ALLOW(rt_sigaction), ALLOW(rt_sigprocmask),
        ALLOW(clock_gettime), ALLOW(clock_getres), ALLOW(getrusage), ALLOW(getrandom),
        ALLOW(uname), ALLOW(sysinfo), ALLOW(sched_getaffinity),
        ALLOW(getpid), ALLOW(getuid), ALLOW(geteuid), ALLOW(getgid), ALLOW(getegid),
#ifdef __x86_64__
        ALLOW(arch_prctl), ALLOW(readlink), ALLOW(stat),
#endif
        SKIP_UNLESS(SYS_openat, 3),
        LOAD(args[2]),
        SKIP_UNLESS(O_RDONLY | O_CLOEXEC, 1),
        RETURN(SECCOMP_RET_ALLOW),
        REFUSE,
    };
    /* clang-format on */
    const struct sock_fprog program = {COUNT_OF(filter), filter};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}
#else
static bool restrict_system_calls(void)
{
    return false;
}
#endif

static void enter_sandbox(void)
{
    const struct rlimit no_core = {0, 0};
    unsetenv("GHCRTS");
    closefrom(STDERR_FILENO + 1);
    if (setrlimit(RLIMIT_CORE, &no_core) != 0 || !restrict_system_calls())
        _exit(EXIT_FAILURE);
}

/* False if the deadline or the limit came before the end. */
static bool read_until(int fd, double deadline, struct buffer *output)
{
    char chunk[4 * KIB];
    struct pollfd wait = {.fd = fd, .events = POLLIN};
    for (double left; (left = deadline - clock_now()) > 0 && output->length < MIB;) {
        if (poll(&wait, 1, (int)ceil(1000 * left)) <= 0)
            continue;
        const ssize_t got = read(fd, chunk, sizeof chunk);
        if (got <= 0)
            return true;
        buffer_add(output, (struct str){chunk, (size_t)got});
    }
    return false;
}

enum sandbox_result sandbox_run(const char *path, char *const *arguments, struct buffer *output)
{
    int ends[2];
    open_pipe(ends);
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    const struct child_setup setup = {path,    arguments,        nothing,      ends[1],
                                      ends[1], .detached = true, enter_sandbox};
    struct child child = {0};
    const double deadline = clock_now() + deadline_seconds;
    buffer_truncate(output, 0);
    const bool has_started = nothing >= 0 && child_start(&child, &setup, output);
    close_fd(&nothing);
    close(ends[1]);
    if (read_until(ends[0], deadline, output))
        child_update(&child, deadline - clock_now());
    close(ends[0]);

    const enum sandbox_result result = child.pid > 0                      ? SANDBOX_TIMED_OUT
                                       : has_started && child.status == 0 ? SANDBOX_SUCCEEDED
                                                                          : SANDBOX_FAILED;
    child_signal(&child, SIGKILL);
    child_update(&child, deadline_seconds);
    child_free(&child);
    return result;
}

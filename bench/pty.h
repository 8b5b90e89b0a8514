/* Runs heaptop on a pseudo-terminal of 200x60 cells, and watches the bytes that it sends. */
#ifndef HEAPTOP_BENCH_PTY_H
#define HEAPTOP_BENCH_PTY_H

#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <time.h>

#include "measure.h"

enum { PATIENCE_SECONDS = 120 };

struct pty {
    int master;
    pid_t viewer;
    double start;
    double last_output;
    struct buffer output; /* since the last pty_forget */
};

static inline _Noreturn void pty_become_viewer(const char *terminal, const char *input)
{
    const struct winsize size = {.ws_row = 60, .ws_col = 200};
    const char *heaptop = getenv("HEAPTOP");
    setsid();
    const int fd = open(terminal, O_RDWR | O_CLOEXEC);
    if (!heaptop || fd < 0 || ioctl(fd, TIOCSCTTY, 0) < 0 || ioctl(fd, TIOCSWINSZ, &size) < 0)
        fatal("cannot run $HEAPTOP on %s", terminal);
    dup2(fd, STDIN_FILENO);
    dup2(fd, STDOUT_FILENO);
    setenv("TERM", "xterm-256color", 1);
    setenv("LC_ALL", "C.UTF-8", 1);
    unsetenv("NO_COLOR");
    execl(heaptop, heaptop, input, (char *)NULL);
    fatal("cannot run %s: %s", heaptop, strerror(errno));
}

static inline struct pty pty_open(const char *input)
{
    struct pty pty = {.master = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC), .start = clock_now()};
    if (pty.master < 0 || grantpt(pty.master) < 0 || unlockpt(pty.master) < 0)
        fatal("cannot open a pseudo-terminal: %s", strerror(errno));
    fflush(stdout);
    pty.viewer = fork();
    if (pty.viewer < 0)
        fatal("cannot fork: %s", strerror(errno));
    if (pty.viewer == 0)
        pty_become_viewer(ptsname(pty.master), input);
    return pty;
}

/* False if nothing came in that time, or the viewer has gone. */
static inline bool pty_read(struct pty *pty, double seconds)
{
    char bytes[16 * KIB];
    struct pollfd wait = {.fd = pty->master, .events = POLLIN};
    if (poll(&wait, 1, (int)(MAX(seconds, 0) * 1000)) <= 0)
        return false;
    const ssize_t length = read(pty->master, bytes, sizeof bytes);
    if (length <= 0)
        return false;
    pty->last_output = clock_now();
    buffer_add(&pty->output, (struct str){bytes, (size_t)length});
    return true;
}

static inline void pty_forget(struct pty *pty)
{
    buffer_truncate(&pty->output, 0);
}

/* Returns when the text came. An empty text stands for any output. */
static inline double pty_await(struct pty *pty, const char *text)
{
    const double deadline = clock_now() + PATIENCE_SECONDS;
    while (pty->output.length == 0 || (*text && !str_has(buffer_str(&pty->output), text))) {
        if (clock_now() > deadline || !pty_read(pty, deadline - clock_now()))
            fatal("the screen never showed \"%s\"", text);
    }
    return pty->last_output;
}

static inline void pty_await_quiet(struct pty *pty, double seconds)
{
    while (pty_read(pty, seconds))
        continue;
}

static inline void pty_read_for(struct pty *pty, double seconds)
{
    for (const double end = clock_now() + seconds; clock_now() < end;)
        pty_read(pty, end - clock_now());
}

/* Closes the descriptor. */
static inline void pty_read_until_closed(struct pty *pty, int fd)
{
    struct pollfd waits[] = {{.fd = fd, .events = POLLIN}, {.fd = pty->master, .events = POLLIN}};
    while (poll(waits, COUNT_OF(waits), -1) > 0 && waits[0].revents == 0 && pty_read(pty, 0))
        continue;
    close(fd);
}

/* Returns when it was typed. */
static inline double pty_type(struct pty *pty, const char *keys)
{
    pty_forget(pty);
    const double start = clock_now();
    if (!write_all(pty->master, str_of(keys)))
        fatal("cannot type: %s", strerror(errno));
    return start;
}

static inline double pty_viewer_cpu(const struct pty *pty)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(pty->viewer, &clock) != 0 || clock_gettime(clock, &used) != 0)
        fatal("cannot read the viewer's processor time");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static inline struct cost pty_close(struct pty *pty)
{
    kill(pty->viewer, SIGINT);
    pty_await_quiet(pty, 1);
    const struct cost cost = await_cost(pty->viewer, "the viewer", pty->start);
    close(pty->master);
    buffer_free(&pty->output);
    return cost;
}

#endif

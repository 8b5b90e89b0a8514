/* What the benchmark programs share: lists of measurements, and the cost of a child process. */
#ifndef HEAPTOP_BENCH_MEASURE_H
#define HEAPTOP_BENCH_MEASURE_H

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

/* A zeroed list is empty. */
struct figures {
    double *values; /* ascending */
    size_t count;
    size_t capacity;
};

struct cost {
    double elapsed; /* seconds */
    double cpu;     /* user and system */
    double peak_mib;
};

static inline void figures_add(struct figures *figures, double value)
{
    RESERVE(figures->values, figures->capacity, figures->count + 1);
    size_t at = figures->count++;
    for (; at > 0 && figures->values[at - 1] > value; at--)
        figures->values[at] = figures->values[at - 1];
    figures->values[at] = value;
}

/* 0 gives the least, 0.5 the median and 1 the greatest. */
static inline double figures_at(const struct figures *figures, double fraction)
{
    if (figures->count == 0)
        fatal("nothing was measured");
    return figures->values[(size_t)(fraction * (double)(figures->count - 1) + 0.5)];
}

static inline void figures_free(struct figures *figures)
{
    free(figures->values);
    *figures = (struct figures){0};
}

static inline int64_t count_argument(const char *text)
{
    int64_t count;
    if (parse_count(str_of(text), &count) != NUMBER_OK || count == 0)
        fatal("%s is not a positive count", text);
    return count;
}

/* Its standard output goes to the file. */
static inline pid_t start_command(char *const *command, const char *output)
{
    const pid_t child = fork();
    if (child < 0)
        fatal("cannot fork: %s", strerror(errno));
    if (child == 0) {
        const int fd = open(output, O_WRONLY | O_CLOEXEC);
        if (fd >= 0 && dup2(fd, STDOUT_FILENO) >= 0)
            execvp(command[0], command);
        perror(command[0]);
        _exit(127);
    }
    return child;
}

/* A failed run is fatal, since its time would mean nothing. */
static inline struct cost await_cost(pid_t child, const char *name, double start)
{
    int status;
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0)
        fatal("%s failed", name);
    return (struct cost){
        .elapsed = clock_now() - start,
        .cpu = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
               (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
        .peak_mib = (double)usage.ru_maxrss / KIB,
    };
}

static inline struct cost measure_command(char *const *command)
{
    const double start = clock_now();
    return await_cost(start_command(command, "/dev/null"), command[0], start);
}

#endif

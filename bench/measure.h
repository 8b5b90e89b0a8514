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

/* A child, and the pipes to its standard input and from its standard output. */
struct dialogue {
    pid_t pid;
    int input;
    int output;
};

static inline struct dialogue start_dialogue(char *const *command)
{
    int to[2];
    int from[2];
    open_pipe(to);
    open_pipe(from);
    const pid_t child = fork();
    if (child < 0)
        fatal("cannot fork: %s", strerror(errno));
    if (child == 0) {
        if (dup2(to[0], STDIN_FILENO) >= 0 && dup2(from[1], STDOUT_FILENO) >= 0)
            execvp(command[0], command);
        perror(command[0]);
        _exit(127);
    }
    close(to[0]);
    close(from[1]);
    return (struct dialogue){child, to[1], from[0]};
}

/* Returns once it has printed something. It ends when *input is closed. */
static inline pid_t start_resting(char *const *command, int *input)
{
    const struct dialogue child = start_dialogue(command);
    char byte;
    if (read(child.output, &byte, 1) != 1)
        fatal("%s printed nothing", command[0]);
    *input = child.input;
    return child.pid;
}

/* `alive` reads as ended when the command has, so nothing has to wake up and look. */
static inline pid_t start_held(char *const *command, int *alive)
{
    int ends[2];
    if (pipe(ends) != 0)
        fatal("cannot make a pipe: %s", strerror(errno));
    const pid_t child = start_command(command, "/dev/null");
    close(ends[1]);
    *alive = ends[0];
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

typedef struct cost way_to_run(char *const *command);

static inline void report_slowdown(int64_t pairs, char *const *command, way_to_run *run_watched,
                                   way_to_run *run_alone)
{
    struct figures elapsed = {0};
    struct figures cpu = {0};
    for (; pairs > 0; pairs--) {
        const struct cost watched = run_watched(command);
        const struct cost alone = run_alone(command);
        figures_add(&elapsed, 100 * (watched.elapsed / alone.elapsed - 1));
        figures_add(&cpu, 100 * (watched.cpu / alone.cpu - 1));
    }
    printf("  slowdown: elapsed %+.1f%% (quartiles %+.1f%% and %+.1f%%), cpu %+.1f%%\n",
           figures_at(&elapsed, 0.5), figures_at(&elapsed, 0.25), figures_at(&elapsed, 0.75),
           figures_at(&cpu, 0.5));
    figures_free(&elapsed);
    figures_free(&cpu);
}

#endif

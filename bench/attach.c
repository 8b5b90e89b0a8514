/* What heaptop -p costs on the screen: to itself, and to the program that it watches. */
#include "pty.h"

static struct pty attach(pid_t program)
{
    return pty_open(label_printf("--pid=%jd", (intmax_t)program).text);
}

/* The command rests after its first line, with an owner of that name on its heap. */
static void measure_resting(double seconds, const char *band, char **command)
{
    int input;
    const pid_t program = start_resting(command, &input);
    struct pty pty = attach(program);
    const double first_picture = pty_await(&pty, band) - pty.start;
    const double cpu_before = pty_viewer_cpu(&pty);
    pty_read_for(&pty, seconds);
    const double cpu = pty_viewer_cpu(&pty);
    printf("  first bands after %.2f s; then %.1f%% of a core for %.0f s (%.1f%% with the first)",
           first_picture, 100 * (cpu - cpu_before) / seconds, seconds,
           100 * cpu / (clock_now() - pty.start));
    printf("; %.1f MiB\n", pty_close(&pty).peak_mib);
    kill(program, SIGKILL);
    waitpid(program, NULL, 0);
    close(input);
}

static struct cost run_watched(char *const *command)
{
    const double start = clock_now();
    int alive;
    const pid_t program = start_held(command, &alive);
    struct pty pty = attach(program);
    pty_read_until_closed(&pty, alive);
    const struct cost cost = await_cost(program, command[0], start);
    /* This shows that the heap was found. Major collections may have spoilt every snapshot. */
    pty_await(&pty, "heap size");
    pty_close(&pty);
    return cost;
}

int main(int argc, char **argv)
{
    if (argc >= 5 && strcmp(argv[1], "resting") == 0) {
        measure_resting((double)count_argument(argv[2]), argv[3], argv + 4);
    } else if (argc >= 4 && strcmp(argv[1], "slowdown") == 0) {
        report_slowdown(count_argument(argv[2]), argv + 3, run_watched, measure_command);
    } else {
        fputs("usage: attach resting SECONDS BAND PROGRAM... | slowdown PAIRS PROGRAM...\n",
              stderr);
        return 2;
    }
    return 0;
}

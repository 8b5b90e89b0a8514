/* Measures the viewer from outside, as a terminal sees it. It works in the current directory. */
#include <sys/stat.h>

#include "pty.h"

enum { KEY_PRESSES = 40, STEADY_BANDS = 12 };

static const char fifo[] = "watched.hp";
static const char axis[] = "▕";
static const char header[] = "JOB \"bench\"\nDATE \"today\"\nSAMPLE_UNIT \"seconds\"\n"
                             "VALUE_UNIT \"bytes\"\n";

static void report(const char *label, struct figures *seconds)
{
    printf("  %-31s median %6.2f ms, worst %6.2f ms\n", label, 1000 * figures_at(seconds, 0.5),
           1000 * figures_at(seconds, 1));
    figures_free(seconds);
}

static void create_input(bool is_fifo)
{
    unlink(fifo);
    if (is_fifo ? mkfifo(fifo, 0600) != 0 : close(creat(fifo, 0600)) != 0)
        fatal("cannot create %s: %s", fifo, strerror(errno));
}

static struct pty watch_new_input(bool is_fifo)
{
    create_input(is_fifo);
    struct pty pty = pty_open(fifo);
    pty_await(&pty, "Waiting");
    return pty;
}

static void write_text(int fd, struct str text)
{
    if (!write_all(fd, text))
        fatal("cannot write to %s: %s", fifo, strerror(errno));
}

static int start_writing(void)
{
    const int fd = open(fifo, O_WRONLY | O_CLOEXEC);
    write_text(fd, str_of(header));
    return fd;
}

/* While it loads, the percentage keeps the screen changing. */
static struct pty load(const char *path)
{
    struct pty pty = pty_open(path);
    const double first_picture = pty_await(&pty, axis) - pty.start;
    pty_await_quiet(&pty, 1.5);
    printf("  first picture after %.0f ms; loaded in %.2f s, cpu %.2f s\n", 1000 * first_picture,
           pty.last_output - pty.start, pty_viewer_cpu(&pty));
    return pty;
}

static void measure_load(char **arguments)
{
    struct pty pty = load(arguments[0]);
    printf("  peak memory %.1f MiB\n", pty_close(&pty).peak_mib);
}

/* Each of these keys changes a screen that is otherwise still, so any output is its answer. */
static void measure_keys(char **arguments)
{
    static const char *const keys[] = {"j", "h", "L", "L", "m", "m", "s", "+", "0", "\t", "1"};
    struct pty pty = load(arguments[0]);
    struct figures delays = {0};
    for (size_t i = 0; i < KEY_PRESSES; i++) {
        const double start = pty_type(&pty, keys[i % COUNT_OF(keys)]);
        figures_add(&delays, pty_await(&pty, "") - start);
        pty_await_quiet(&pty, 0.15);
    }
    report("key", &delays);
    pty_close(&pty);
}

/* The same for a call profile, where these keys start work that takes several frames. */
static void measure_stack_keys(char **arguments)
{
    static const char *const keys[] = {"i", "i", "\t", "s", "s", "\t", "/f1\r", "/f2\r"};
    struct pty pty = pty_open(arguments[0]);
    pty_await(&pty, "ended");
    pty_await_quiet(&pty, 1.5);
    struct figures delays = {0};
    for (size_t i = 0; i < KEY_PRESSES; i++) {
        const double start = pty_type(&pty, keys[i % COUNT_OF(keys)]);
        figures_add(&delays, pty_await(&pty, "") - start);
        pty_await_quiet(&pty, 0.4);
    }
    report("key", &delays);
    pty_close(&pty);
}

/* The screen never rests, so the keys are letters that only a prompt's echo can show. */
static void measure_flood(char **arguments)
{
    struct pty pty = watch_new_input(true);
    const pid_t writer = start_command(arguments, fifo);
    pty_await(&pty, axis);
    pty_type(&pty, "w");
    struct figures delays = {0};
    for (size_t i = 0; i < KEY_PRESSES; i++) {
        pty_read_for(&pty, 0.037);
        const char letter[] = {'\xD0', (char)(0x90 + i), '\0'}; /* Cyrillic */
        const double start = pty_type(&pty, letter);
        figures_add(&delays, pty_await(&pty, letter) - start);
    }
    if (waitpid(writer, NULL, WNOHANG) != 0)
        fatal("the flood ended before the keys did");
    kill(writer, SIGTERM);
    waitpid(writer, NULL, 0);
    report("key under a flood", &delays);
    pty_close(&pty);
}

/* Each sample brings a band whose name has not been on the screen. */
static void measure_arrival(bool is_fifo)
{
    struct figures delays = {0};
    struct buffer text = {0};
    for (int round = 0; round < 3; round++) {
        struct pty pty = watch_new_input(is_fifo);
        const int fd = start_writing();
        for (int i = 1; i <= STEADY_BANDS; i++) {
            const char name[] = {'\xD0', (char)(0x90 + i), '\0'};
            pty_read_for(&pty, 0.1 + 0.003 * i);
            buffer_truncate(&text, 0);
            buffer_printf(&text, "BEGIN_SAMPLE %d\n%s\t%d\nEND_SAMPLE %d\n", i, name, 1000 * i, i);
            const double start = clock_now();
            write_text(fd, buffer_str(&text));
            figures_add(&delays, pty_await(&pty, name) - start);
        }
        close(fd);
        pty_close(&pty);
    }
    report(is_fifo ? "sample to screen, FIFO" : "sample to screen, file", &delays);
    buffer_free(&text);
}

/* Bands that wander by a few percent, ten times a second. */
static void write_steady_sample(int fd, unsigned number)
{
    struct buffer text = {0};
    buffer_printf(&text, "BEGIN_SAMPLE %.1f\n", number / 10.0);
    for (unsigned band = 1; band <= STEADY_BANDS; band++)
        buffer_printf(&text, "band%u\t%u\n", band,
                      band * (1000000 + (number * 2654435761U ^ band * 40503U) % 50000));
    buffer_printf(&text, "END_SAMPLE %.1f\n", number / 10.0);
    write_text(fd, buffer_str(&text));
    buffer_free(&text);
}

static void measure_steady(bool is_fifo)
{
    enum { EARLIER = 600, UPDATES = 50, IDLE_SECONDS = 3 };
    struct pty pty = watch_new_input(is_fifo);
    const int fd = start_writing();
    for (unsigned i = 1; i <= EARLIER; i++)
        write_steady_sample(fd, i);
    pty_await(&pty, axis);
    pty_await_quiet(&pty, 0.3);

    struct figures sizes = {0};
    size_t sum = 0;
    const double before = pty_viewer_cpu(&pty);
    for (unsigned i = 1; i <= UPDATES; i++) {
        pty_forget(&pty);
        write_steady_sample(fd, EARLIER + i);
        pty_read_for(&pty, 0.1);
        figures_add(&sizes, (double)pty.output.length);
        sum += pty.output.length;
    }
    const double after = pty_viewer_cpu(&pty);
    pty_read_for(&pty, IDLE_SECONDS);
    printf("  steady %s: bytes an update: median %.0f, mean %zu, worst %.0f; cpu %.2f ms an "
           "update, idle %.3f%%\n",
           is_fifo ? "FIFO" : "file", figures_at(&sizes, 0.5), sum / UPDATES, figures_at(&sizes, 1),
           1000 * (after - before) / UPDATES, 100 * (pty_viewer_cpu(&pty) - after) / IDLE_SECONDS);
    figures_free(&sizes);
    close(fd);
    pty_close(&pty);
}

static void measure_live(char **arguments)
{
    (void)arguments;
    measure_arrival(true);
    measure_arrival(false);
    measure_steady(true);
    measure_steady(false);
}

static struct cost run_watched(char *const *command)
{
    struct pty pty = watch_new_input(true);
    const double start = clock_now();
    int alive;
    const pid_t program = start_held(command, &alive);
    pty_read_until_closed(&pty, alive);
    const struct cost cost = await_cost(program, command[0], start);
    pty_await(&pty, axis);
    pty_close(&pty);
    return cost;
}

static struct cost run_into_file(char *const *command)
{
    create_input(false);
    return measure_command(command);
}

/* The command must write its profile to watched.hp. */
static void measure_slowdown(char **arguments)
{
    report_slowdown(count_argument(arguments[0]), arguments + 1, run_watched, run_into_file);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        int least_arguments;
        void (*measure)(char **arguments);
    } parts[] = {{"load", 1, measure_load},
                 {"keys", 1, measure_keys},
                 {"stack-keys", 1, measure_stack_keys},
                 {"flood", 1, measure_flood},
                 {"live", 0, measure_live},
                 {"slowdown", 2, measure_slowdown}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (argc >= 2 + parts[i].least_arguments && strcmp(argv[1], parts[i].name) == 0) {
            parts[i].measure(argv + 2);
            unlink(fifo);
            return 0;
        }
    }
    fputs("usage: screen load FILE | keys FILE | stack-keys FILE | flood WRITER... | live | "
          "slowdown PAIRS PROGRAM...\n",
          stderr);
    return 2;
}

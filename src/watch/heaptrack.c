#include "watch/heaptrack.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "format/memory/heaptrack.h"
#include "watch/child.h"

#define FIFO_NAME "events"

/* How often a program looks whether its turn has come, and the helper whether it is still there. */
enum { TURN_MILLISECONDS = 5, LOOK_MILLISECONDS = 100 };
/* A program that has waited this long runs without being recorded. */
static const double turn_seconds = 60;

/* heaptrack's script finds its parts from its own place too. */
static char *find_part(const char *script, const char *name)
{
    static const char *const places[] = {"lib/heaptrack",     "lib/heaptrack/libexec",
                                         "lib64/heaptrack",   "lib64/heaptrack/libexec",
                                         "libexec/heaptrack", "libexec"};
    const struct str directory = str_between(script, path_base_name(script).at);
    char *found = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        char *path = xformat("%.*s../%s/%s", STR_ARG(directory), places[i], name);
        found = realpath(path, NULL);
        free(path);
    }
    return found;
}

bool heaptrack_find(struct heaptrack_setup *setup, struct buffer *error)
{
    char *command = child_find("heaptrack", error);
    char *script = command ? realpath(command, NULL) : NULL;
    free(command);
    if (!script)
        return fail(error, "heaptrack is not in PATH; install it (Debian: apt install heaptrack)");
    setup->library = find_part(script, "libheaptrack_preload.so");
    setup->interpreter = find_part(script, "heaptrack_interpret");
    const bool is_whole = setup->library && setup->interpreter;
    if (!is_whole)
        fail(error,
             "%s lacks its libheaptrack_preload.so or heaptrack_interpret; install it anew "
             "(Debian: apt install heaptrack)",
             script);
    free(script);
    return is_whole && (!strpbrk(setup->library, " :") ||
                        fail(error, "%s cannot be preloaded, since its path has a blank or a colon",
                             setup->library));
}

static bool is_static(int fd)
{
    ElfW(Ehdr) header;
    ElfW(Phdr) segment;
    if (!read_all_at(fd, &header, sizeof header, 0) ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_phentsize != sizeof segment)
        return false;
    for (size_t i = 0; i < header.e_phnum; i++) {
        if (!read_all_at(fd, &segment, sizeof segment, header.e_phoff + i * sizeof segment) ||
            segment.p_type == PT_INTERP)
            return false;
    }
    return true;
}

const char *heaptrack_refusal(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    char start[2];
    const char *refusal = NULL;
    if (fd >= 0 && read_all_at(fd, start, sizeof start, 0) && start[0] == '#' && start[1] == '!')
        refusal = "it is a script, and heaptrack does not follow what a process starts; name the "
                  "program that it runs, or its interpreter";
    else if (fd >= 0 && is_static(fd))
        refusal = "it is linked statically, so heaptrack cannot be loaded into it";
    close_fd(&fd);
    return refusal;
}

static bool interpret(const char *interpreter, int input, int output)
{
    /* A helper ignores it, and could then not learn its child's status. */
    signal(SIGCHLD, SIG_DFL);
    const pid_t pid = fork();
    if (pid == 0) {
        dup2(input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        execl(interpreter, interpreter, (char *)NULL);
        _exit(127);
    }
    int status = -1;
    if (pid > 0)
        TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0;
}

static void drain(int fd)
{
    char unread[64 * KIB];
    while (TEMP_FAILURE_RETRY(read(fd, unread, sizeof unread)) > 0)
        continue;
}

static void record(const char *interpreter, int input, int output)
{
    if (!interpret(interpreter, input, output))
        write_all(output, STR("\n" HEAPTRACK_FAILURE_LINE "\n"));
}

static char *fifo_of(const char *directory, pid_t pid)
{
    return xformat("%s/%jd", directory, (intmax_t)pid);
}

/* The FIFO gets its name only when it has a reader. -1 if the program ends without writing. */
static int await_program(const char *directory, pid_t pid)
{
    char *draft = fifo_of(directory, 0);
    char *path = fifo_of(directory, pid);
    struct pollfd input = {-1, POLLIN};
    if (mkfifo(draft, 0600) == 0)
        input.fd = open(draft, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (input.fd >= 0 && rename(draft, path) == 0) {
        fcntl(input.fd, F_SETFL, 0);
        fcntl(input.fd, F_SETPIPE_SZ, MIB);
        while (poll(&input, 1, LOOK_MILLISECONDS) <= 0 && kill(pid, 0) == 0)
            continue;
    }
    if (poll(&input, 1, 0) <= 0 || !(input.revents & POLLIN))
        close_fd(&input.fd);
    unlink(draft);
    unlink(path);
    free(draft);
    free(path);
    return input.fd;
}

static void record_in_turn(const struct heaptrack_setup *setup, int pids, int output)
{
    bool is_first = true;
    for (pid_t pid; TEMP_FAILURE_RETRY(read(pids, &pid, sizeof pid)) == sizeof pid && pid > 0;) {
        const int input = await_program(setup->directory, pid);
        if (input < 0)
            continue;
        if (!is_first)
            write_all(output, STR("\n" HEAPTRACK_NEXT_LINE "\n"));
        is_first = false;
        record(setup->interpreter, input, output);
        drain(input);
        close(input);
    }
}

static void start_helper(const struct heaptrack_setup *setup, const char *fifo, int input,
                         int output)
{
    const int kept[] = {input, output};
    if (!fork_helper("heap-malloc", kept, COUNT_OF(kept)))
        return;
    if (setup->takes_turns)
        record_in_turn(setup, input, output);
    else
        record(setup->interpreter, input, output);
    close(output);
    drain(input);
    unlink(fifo);
    rmdir(setup->directory);
    _exit(0);
}

/* Returns the end for reading, or -1. */
static int open_fifo(struct heaptrack_setup *setup, const char *path)
{
    int input = mkfifo(path, 0600) == 0 ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    setup->fifo = input >= 0 ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    setup->holds_fifo = setup->fifo >= 0;
    if (!setup->holds_fifo) {
        close_fd(&input);
        return -1;
    }
    fcntl(input, F_SETFL, 0);
    /* The program then runs on while the interpreter loads symbols. */
    fcntl(input, F_SETPIPE_SZ, MIB);
    return input;
}

static void add_variables(struct words *variables, const char *library, const char *fifo)
{
    const char *others = getenv("LD_PRELOAD");
    words_take(variables,
               xformat("LD_PRELOAD=%s%s%s", library, others ? ":" : "", others ? others : ""));
    words_take(variables, xformat("DUMP_HEAPTRACK_OUTPUT=%s", fifo));
}

int heaptrack_start(struct heaptrack_setup *setup, struct buffer *error)
{
    free(setup->directory);
    setup->directory = xformat("%s/heaptop-malloc.XXXXXX", temporary_directory());
    const bool has_directory = mkdtemp(setup->directory) != NULL;
    /* A tool may start its programs in another directory. */
    char *absolute = has_directory ? realpath(setup->directory, NULL) : NULL;
    if (absolute) {
        free(setup->directory);
        setup->directory = absolute;
    }
    char *fifo = xformat("%s/" FIFO_NAME, setup->directory);
    const int input = has_directory ? open_fifo(setup, fifo) : -1;
    int ends[2] = {-1, -1};
    if (input >= 0) {
        open_pipe(ends);
        start_helper(setup, fifo, input, ends[1]);
        close(input);
        close(ends[1]);
        if (!setup->takes_turns)
            add_variables(&setup->variables, setup->library, fifo);
    } else {
        fail(error, "cannot make a FIFO in %s: %s", temporary_directory(), strerror(errno));
    }
    if (input < 0 && has_directory) {
        unlink(fifo);
        rmdir(setup->directory);
    }
    free(fifo);
    return ends[0];
}

static bool await_turn(const char *directory, const char *fifo)
{
    const pid_t pid = getpid();
    char *path = xformat("%s/" FIFO_NAME, directory);
    int queue = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    free(path);
    bool is_ready = false;
    if (queue >= 0 && write_all(queue, (struct str){(const char *)&pid, sizeof pid})) {
        /* The queue has an error once its reader is gone. */
        const double end = clock_now() + turn_seconds;
        while (!(is_ready = access(fifo, F_OK) == 0) && clock_now() < end &&
               poll(&(struct pollfd){queue}, 1, TURN_MILLISECONDS) <= 0)
            continue;
    }
    close_fd(&queue);
    return is_ready;
}

const char *heaptrack_join(const char *library, const char *directory)
{
    static struct words variables; /* the environment points into them */
    char *fifo = fifo_of(directory, getpid());
    const bool is_ready = await_turn(directory, fifo);
    if (is_ready)
        add_variables(&variables, library, fifo);
    for (size_t i = 0; i < variables.count; i++)
        putenv(variables.items[i]);
    free(fifo);
    return is_ready ? NULL : "heaptop has gone, or another program is still being recorded";
}

void heaptrack_let_go(struct heaptrack_setup *setup)
{
    if (setup->holds_fifo)
        close(setup->fifo);
    setup->holds_fifo = false;
}

void heaptrack_free(struct heaptrack_setup *setup)
{
    heaptrack_let_go(setup);
    words_free(&setup->variables);
    free(setup->library);
    free(setup->interpreter);
    free(setup->directory);
    *setup = (struct heaptrack_setup){0};
}

#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/bounds.h"

double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

double thread_time(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

void sleep_seconds(double seconds)
{
    const struct timespec length = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    nanosleep(&length, NULL);
}

pthread_t spawn_thread(void *(*run)(void *argument), void *argument)
{
    sigset_t all;
    sigset_t saved;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    const int error = pthread_create(&thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (error != 0)
        fatal("cannot start a thread: %s", strerror(error));
    return thread;
}

const char *temporary_directory(void)
{
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

int temporary_file(void)
{
    char *path = xformat("%s/heaptop-XXXXXX", temporary_directory());
    const int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0)
        unlink(path);
    free(path);
    return fd;
}

void describe_temporary_failure(int cause, struct buffer *text)
{
    buffer_printf(text, "cannot write a temporary file in %s: %s (set TMPDIR to a place with room)",
                  temporary_directory(), strerror(cause));
}

static bool is_foreign(const struct stat *status)
{
    return status->st_uid != geteuid() && status->st_uid != 0;
}

bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_another_users(const char *path)
{
    struct stat status;
    return (lstat(path, &status) == 0 && is_foreign(&status)) ||
           (stat(path, &status) == 0 && is_foreign(&status));
}

bool write_all(int fd, struct str bytes)
{
    while (bytes.length > 0) {
        const ssize_t written = write(fd, bytes.at, bytes.length);
        if (written < 0 && errno != EINTR)
            return false;
        bytes = str_from(bytes, (size_t)MAX(written, 0));
    }
    return true;
}

bool write_all_at(int fd, struct str bytes, uint64_t offset)
{
    return lseek(fd, (off_t)offset, SEEK_SET) >= 0 && write_all(fd, bytes);
}

bool read_all_at(int fd, void *bytes, size_t length, uint64_t offset)
{
    for (size_t done = 0; done < length;) {
        const ssize_t got = pread(fd, (char *)bytes + done, length - done, (off_t)(offset + done));
        if (got == 0)
            errno = EIO;
        if (got <= 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(got, 0);
    }
    return true;
}

bool read_to_end(int fd, size_t most, struct buffer *content)
{
    char chunk[16 * KIB];
    buffer_truncate(content, 0);
    while (content->length <= most) {
        const ssize_t got = read(fd, chunk, sizeof chunk);
        if (got > 0)
            buffer_add(content, (struct str){chunk, (size_t)got});
        else if (got == 0 || errno != EINTR)
            return got == 0;
    }
    errno = EFBIG;
    return false;
}

bool read_file(const char *path, size_t most, struct buffer *content)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool whole = read_to_end(fd, most, content);
    const int cause = errno;
    close(fd);
    errno = cause;
    return whole;
}

void move_aside(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 ||
        !(S_ISREG(status.st_mode) || (S_ISLNK(status.st_mode) && !strchr(path, '/'))))
        return;
    const char *dot = str_find_last(path_base_name(path), '.');
    const struct str stem = dot ? str_between(path, dot) : str_of(path);
    bool is_taken = true;
    for (unsigned number = 1; is_taken; number++) {
        char *aside = xformat("%.*s.%u%s", STR_ARG(stem), number, str_end(stem));
        is_taken = lstat(aside, &status) == 0;
        if (!is_taken)
            rename(path, aside);
        free(aside);
    }
}

void set_nonblocking(int fd)
{
    fcntl(fd, F_SETFL, fcntl(fd, F_GETFL) | O_NONBLOCK);
}

void open_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        fatal("cannot make a pipe: %s", strerror(errno));
}

void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void close_all_but(const int *kept, size_t kept_count)
{
    const int nothing = open("/dev/null", O_RDWR);
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        dup2(nothing, fd);
    int highest = STDERR_FILENO;
    for (size_t i = 0; i < kept_count; i++)
        highest = MAX(highest, kept[i]);
    closefrom(highest + 1);
    for (int fd = STDERR_FILENO + 1; fd < highest; fd++) {
        bool keep = false;
        for (size_t i = 0; i < kept_count; i++)
            keep = keep || kept[i] == fd;
        if (!keep)
            close(fd);
    }
}

void set_process_name(const char *name)
{
    prctl(PR_SET_NAME, name);
}

bool fork_helper(const char *name, const int *kept, size_t kept_count)
{
    const pid_t child = fork();
    if (child != 0) {
        int status = 0;
        while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
        if (child < 0 || status != 0)
            fatal("cannot start a process");
        return false;
    }

    /* The second fork hands the helper to init, so nobody has to wait for it. */
    setsid();
    const pid_t helper = fork();
    if (helper != 0)
        _exit(helper < 0);

    /* heaptop's handlers write to a pipe that the helper does not keep. */
    static const int ignored[] = {SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH, SIGCHLD};
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        signal(ignored[i], SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    close_all_but(kept, kept_count);
    set_process_name(name);
    return true;
}

struct str path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return str_of(slash ? slash + 1 : path);
}

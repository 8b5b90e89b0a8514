#include "input/fifo_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/system.h"

/* Each role locks the byte at its offset. A lock file that is not empty means removes_fifo. */
enum role { VIEWER, RELAY };
enum { ATTEMPTS = 10 };

static struct flock lock_of(enum role role)
{
    return (struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = role, .l_len = 1};
}

static bool take_lock(int fd, enum role role, int command)
{
    struct flock range = lock_of(role);
    return fcntl(fd, command, &range) == 0;
}

/* Zero if the role is free. */
static pid_t holder_of(int fd, enum role role)
{
    struct flock range = lock_of(role);
    return fcntl(fd, F_GETLK, &range) == 0 && range.l_type != F_UNLCK ? range.l_pid : 0;
}

static bool is_own_directory(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

/* Not under TMPDIR, which two terminals may set differently. */
static int open_lock_file(struct fifo_lock *lock, const struct stat *fifo)
{
    const char *runtime = getenv("XDG_RUNTIME_DIR");
    char *directory =
        xformat("%s/heaptop-%ju", runtime && is_own_directory(runtime) ? runtime : "/tmp",
                (uintmax_t)geteuid());
    snprintf(lock->path, sizeof lock->path, "%s/fifo-%jx-%jx", directory, (uintmax_t)fifo->st_dev,
             (uintmax_t)fifo->st_ino);
    const bool is_taken =
        mkdir(directory, 0700) != 0 && errno == EEXIST && !is_own_directory(directory);
    const int fd =
        is_taken ? -1 : open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    lock->why_not =
        is_taken ? "its directory is another user's, or is no directory" : strerror(errno);
    free(directory);
    return fd;
}

static void take_over(struct fifo_lock *lock, const struct stat *lock_file)
{
    const pid_t relay = holder_of(lock->fd, RELAY);
    if (relay > 0) {
        lock->removes_fifo = lock->removes_fifo || lock_file->st_size > 0;
        kill(relay, SIGTERM);
    }
    if (ftruncate(lock->fd, lock->removes_fifo) != 0) {
        lock->why_not = strerror(errno);
        close_fd(&lock->fd);
    }
}

bool fifo_lock_as_viewer(struct fifo_lock *lock, const struct stat *fifo, bool created,
                         struct buffer *error)
{
    pid_t viewer = 0;
    lock->removes_fifo = created;
    /* A leaving relay holds the viewer's lock for an instant and unlinks the file. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        struct stat status;
        lock->fd = open_lock_file(lock, fifo);
        if (lock->fd < 0)
            return true;
        if (take_lock(lock->fd, VIEWER, F_SETLK) && fstat(lock->fd, &status) == 0 &&
            status.st_nlink > 0) {
            take_over(lock, &status);
            return true;
        }
        viewer = holder_of(lock->fd, VIEWER);
        close_fd(&lock->fd);
        sleep_seconds(0.01);
    }
    return viewer == 0 || fail(error,
                               "another heaptop (process %jd) is already reading this FIFO, and "
                               "two readers would each get half of the bytes; quit that one first",
                               (intmax_t)viewer);
}

void fifo_lock_as_relay(const struct fifo_lock *lock)
{
    while (lock->fd >= 0 && !take_lock(lock->fd, RELAY, F_SETLKW) && errno == EINTR)
        continue;
}

bool fifo_lock_release(const struct fifo_lock *lock)
{
    if (lock->fd < 0)
        return true;
    /* A killed viewer's socket can close an instant before its lock is dropped. */
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        if (take_lock(lock->fd, VIEWER, F_SETLK)) {
            unlink(lock->path);
            return true;
        }
        sleep_seconds(0.01);
    }
    return false;
}

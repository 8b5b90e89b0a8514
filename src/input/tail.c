#include "input/tail.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/system.h"

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool same_path(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if ((strcmp(a, "-") == 0 ? fstat(STDIN_FILENO, &first) : stat(a, &first)) == 0 &&
        stat(b, &second) == 0)
        return same_file(&first, &second) && !S_ISCHR(first.st_mode);
    struct str left = str_of(a);
    struct str right = str_of(b);
    str_take(&left, "./");
    str_take(&right, "./");
    return str_equal(left, right) && !str_is(left, "-");
}

bool same_content(const struct stat *a, const struct stat *b)
{
    return same_file(a, b) && a->st_size == b->st_size && a->st_mtim.tv_sec == b->st_mtim.tv_sec &&
           a->st_mtim.tv_nsec == b->st_mtim.tv_nsec;
}

struct tail tail_new(int fd, const char *path)
{
    const off_t at = lseek(fd, 0, SEEK_CUR);
    struct tail tail = {.fd = fd, .path = path, .start = (uint64_t)MAX(at, 0)};
    tail.offset = tail.start;
    fstat(fd, &tail.status);
    return tail;
}

void tail_rewind(struct tail *tail)
{
    tail->offset = tail->start;
    tail->mark_length = 0;
    tail->caught_up = false;
}

static bool was_rewritten(const struct tail *tail)
{
    char now[TAIL_MARK_BYTES];
    return !read_all_at(tail->fd, now, tail->mark_length, tail->offset - tail->mark_length) ||
           memcmp(now, tail->mark, tail->mark_length) != 0;
}

static void remember(struct tail *tail, const char *bytes, size_t length)
{
    const size_t added = MIN(length, sizeof tail->mark);
    const size_t kept = MIN(tail->mark_length, sizeof tail->mark - added);
    memmove(tail->mark, tail->mark + tail->mark_length - kept, kept);
    memcpy(tail->mark + kept, bytes + length - added, added);
    tail->mark_length = kept + added;
    tail->offset += length;
}

static bool open_replacement(struct tail *tail)
{
    struct stat named;
    if (!tail->path || stat(tail->path, &named) != 0 || same_file(&named, &tail->status) ||
        !S_ISREG(named.st_mode))
        return false;
    const int fd = open(tail->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    close(tail->fd);
    *tail = tail_new(fd, tail->path);
    return true;
}

enum tail_result tail_read(struct tail *tail, char *bytes, size_t capacity, size_t *length)
{
    struct stat now;
    /* One system call is all that an idle file costs. */
    if (tail->caught_up && tail->path && stat(tail->path, &now) == 0 &&
        same_content(&now, &tail->status))
        return TAIL_QUIET;

    if (fstat(tail->fd, &now) != 0)
        return TAIL_FAILED;
    const bool changed = !same_content(&now, &tail->status);
    tail->status = now;
    if (changed && was_rewritten(tail)) {
        tail->start = 0;
        tail_rewind(tail);
        return TAIL_RESTARTED;
    }

    const ssize_t got = pread(tail->fd, bytes, capacity, (off_t)tail->offset);
    if (got < 0)
        return TAIL_FAILED;
    tail->caught_up = got == 0;
    if (got == 0)
        return open_replacement(tail) ? TAIL_RESTARTED : TAIL_QUIET;
    *length = (size_t)got;
    remember(tail, bytes, *length);
    return TAIL_DATA;
}

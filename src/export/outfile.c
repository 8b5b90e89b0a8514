#include "export/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/progress.h"
#include "base/system.h"
#include "base/units.h"

enum { FLUSH_BYTES = 128 * KIB };

static struct outfile *unfinished;

void outfile_discard_all(void)
{
    for (const struct outfile *file = unfinished; file; file = file->next)
        unlink(file->temporary);
}

/* A signal handler walks the list, so signals wait while it changes. */
static sigset_t hold_signals(void)
{
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

/* These are written to as they are, even if they lead to a regular file. -1 for any other. */
static int standard_descriptor(const char *path)
{
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return STDOUT_FILENO;
    return strcmp(path, STANDARD_ERROR_PATH) == 0 ? STDERR_FILENO : -1;
}

static char *directory_of(const char *path)
{
    const struct str directory = str_between(path, path_base_name(path).at);
    return str_copy(directory.length > 0 ? directory : STR("./"));
}

bool outfile_check(const char *path, struct buffer *error)
{
    struct stat status;
    if (standard_descriptor(path) >= 0)
        return true;
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        return fail(error, "%s: cannot write: %s", path, strerror(EISDIR));
    char *directory = directory_of(path);
    const bool is_writable = (!exists || access(path, W_OK) == 0) &&
                             ((exists && !S_ISREG(status.st_mode)) || access(directory, W_OK) == 0);
    const int cause = errno;
    free(directory);
    return is_writable || fail(error, "%s: cannot write: %s", path, strerror(cause));
}

bool outfile_is_replaceable(const char *path)
{
    return standard_descriptor(path) < 0 && (is_regular_file(path) || access(path, F_OK) != 0);
}

/* The new file gets the old one's permissions, and a symbolic link stays one. */
static void open_temporary(struct outfile *file, const char *path, const struct stat *old)
{
    char *resolved = old ? realpath(path, NULL) : NULL;
    file->target = resolved ? resolved : xstrdup(path);
    char *directory = directory_of(file->target);
    file->temporary = xformat("%s.heaptop-XXXXXX", directory);
    free(directory);

    const mode_t mask = umask(0);
    umask(mask);
    fatal_add_hook(outfile_discard_all);
    const sigset_t before = hold_signals();
    file->fd = mkostemp(file->temporary, O_CLOEXEC);
    file->error = file->fd < 0 ? errno : 0;
    file->next = unfinished;
    unfinished = file;
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (file->fd >= 0)
        fchmod(file->fd, old ? old->st_mode & 0777 : 0666 & ~mask);
}

struct outfile *outfile_open(const char *path)
{
    struct outfile *file = xcalloc(1, sizeof *file);
    file->fd = standard_descriptor(path);
    if (file->fd >= 0) {
        file->name = xstrdup(file->fd == STDOUT_FILENO ? "standard output" : "standard error");
        return file;
    }

    struct stat status;
    const bool exists = stat(path, &status) == 0;
    file->name = xstrdup(path);
    if (exists && !S_ISREG(status.st_mode)) {
        file->fd = open(path, O_WRONLY | O_CLOEXEC);
        file->error = file->fd < 0 ? errno : 0;
    } else {
        open_temporary(file, path, exists ? &status : NULL);
    }
    if (!file->error && str_ends(str_of(path), ".gz"))
        file->gzip = must_have(gzdopen(dup(file->fd), "wb"));
    return file;
}

static void note_failure(struct outfile *file, bool succeeded)
{
    if (!succeeded && !file->error)
        file->error = errno ? errno : EIO;
}

static void flush(struct outfile *file)
{
    const struct str bytes = buffer_str(&file->text);
    if (file->fd <= STDERR_FILENO && isatty(file->fd))
        progress_clear();
    else
        progress_show("writing", file->name, format_amount((double)file->written, UNIT_BYTES).text);
    if (!file->error && bytes.length > 0)
        note_failure(file, file->gzip
                               ? gzfwrite(bytes.at, 1, bytes.length, file->gzip) == bytes.length
                               : write_all(file->fd, bytes));
    file->written += bytes.length;
    buffer_truncate(&file->text, 0);
}

void outfile_flush_if_full(struct outfile *file)
{
    if (file->text.length >= FLUSH_BYTES)
        flush(file);
}

static void finish(struct outfile *file, bool keeps)
{
    if (file->gzip)
        note_failure(file, gzclose(file->gzip) == Z_OK);
    if (file->fd > STDERR_FILENO)
        note_failure(file, close(file->fd) == 0);
    if (!file->temporary)
        return;

    const sigset_t before = hold_signals();
    if (keeps && !file->error)
        note_failure(file, rename(file->temporary, file->target) == 0);
    if (!keeps || file->error)
        unlink(file->temporary);
    struct outfile **link = &unfinished;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void release(struct outfile *file)
{
    buffer_free(&file->text);
    free(file->name);
    free(file->target);
    free(file->temporary);
    free(file);
}

bool outfile_close(struct outfile *file, struct buffer *error)
{
    flush(file);
    finish(file, true);
    progress_clear();
    const bool is_whole =
        !file->error || fail(error, "%s: cannot write: %s", file->name, strerror(file->error));
    release(file);
    return is_whole;
}

void outfile_discard(struct outfile *file)
{
    if (!file)
        return;
    finish(file, false);
    release(file);
}

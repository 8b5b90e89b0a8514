#include "watch/monitor/recording_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

static void write_to_file(void *context, struct str lines)
{
    struct recording_file *file = context;
    if (file->fd < 0 || write_all(file->fd, lines))
        return;
    file->error = errno;
    close_fd(&file->fd);
}

bool recording_file_read(const struct recording_file *file, void (*take)(void *, struct str),
                         void *context)
{
    if (file->copy.error != 0)
        return false;
    char piece[64 * KIB];
    struct spill_reader reader = spill_reader_at(&file->copy, 0);
    for (uint64_t left = spill_length(&file->copy); left > 0;) {
        const size_t length = (size_t)MIN(left, sizeof piece);
        spill_read(&reader, piece, length);
        take(context, (struct str){piece, length});
        left -= length;
    }
    spill_reader_free(&reader);
    return true;
}

void recording_file_give_up(struct recording_file *file)
{
    if (file->fd >= 0)
        file->error = file->copy.error != 0 ? file->copy.error : ENOSPC;
    close_fd(&file->fd);
}

void recording_file_begin(struct recording_file *file, int fd)
{
    file->fd = fd;
    if (fd >= 0 && !recording_file_read(file, write_to_file, file))
        recording_file_give_up(file);
}

void recording_file_add(struct recording_file *file, struct str lines)
{
    spill_write(&file->copy, lines.at, lines.length);
    write_to_file(file, lines);
}

/*
 * The file may have been renamed since it was opened, so the kernel is asked for its name. What has
 * no name, such as a device, gets the new lines as a further run.
 */
static void replace_file(struct recording_file *file, struct str lines)
{
    struct stat status;
    char *path = realpath(label_printf("/proc/self/fd/%d", file->fd).text, NULL);
    if (!path || fstat(file->fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        write_to_file(file, lines);
        free(path);
        return;
    }
    char *temporary = xformat("%s.thinned-XXXXXX", path);
    close_fd(&file->fd);
    file->fd = mkostemp(temporary, O_CLOEXEC);
    if (file->fd < 0 || fchmod(file->fd, status.st_mode & 0777) != 0 ||
        !write_all(file->fd, lines) || rename(temporary, path) != 0) {
        file->error = errno;
        unlink(temporary);
        close_fd(&file->fd);
    }
    free(temporary);
    free(path);
}

void recording_file_replace(struct recording_file *file, struct str lines)
{
    spill_free(&file->copy);
    file->copy = (struct spill_log){0};
    spill_write(&file->copy, lines.at, lines.length);
    if (file->fd >= 0)
        replace_file(file, lines);
}

void recording_file_free(struct recording_file *file)
{
    spill_free(&file->copy);
    close_fd(&file->fd);
}

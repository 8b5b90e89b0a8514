#include "input/source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"
#include "input/relay.h"
#include "input/tail.h"

enum { CHUNK_BYTES = 128 * KIB };

struct source {
    enum source_kind kind;
    char *path;
    struct source_options options;
    bool is_named; /* by the user, unlike a program's output */
    bool made_fifo;
    bool has_stale;
    struct stat stale; /* what only_fresh found at the start */

    struct tail tail;
    uint64_t recorded; /* the offset up to which the file is in the recording */
    int record_error;

    int relay;
    int lock;
    struct buffer lock_warning; /* until it has been given */
    bool exhausted;
    struct relay_header header;
    size_t header_length;
    size_t data_left; /* of the message being read */

    char chunk[CHUNK_BYTES];
};

static struct source *source_new(struct source_options options)
{
    struct source *source = xcalloc(1, sizeof *source);
    source->options = options;
    source->relay = source->lock = source->tail.fd = -1;
    return source;
}

static void start_relay(struct source *source, enum source_kind kind, struct relay_setup setup)
{
    setup.record = source->options.record;
    setup.refuses_core = source->is_named;
    setup.drains = kind != SOURCE_SOCKET;
    source->kind = kind;
    source->lock = setup.lock.fd;
    source->relay = relay_start(&setup);
    close(setup.input);
}

static void start_stream(struct source *source, enum source_kind kind, int fd)
{
    start_relay(source, kind, (struct relay_setup){.input = fd, .lock.fd = -1});
}

static bool start_fifo(struct source *source, int fd, const struct stat *status,
                       struct buffer *error)
{
    /* A name such as /dev/fd/63 leads to a pipe that no later writer can open. */
    char *real_path = realpath(source->path, NULL);
    if (!real_path) {
        start_stream(source, SOURCE_PIPE, fd);
        return true;
    }
    struct relay_setup setup = {.input = fd, .fifo_path = real_path};
    const bool locked = fifo_lock_as_viewer(&setup.lock, status, source->made_fifo, error);
    if (locked && setup.lock.fd < 0)
        fail(&source->lock_warning,
             "a second reader of this FIFO would go unnoticed: cannot lock %s: %s (set "
             "XDG_RUNTIME_DIR to a directory of yours)",
             setup.lock.path, setup.lock.why_not);
    if (locked)
        start_relay(source, SOURCE_FIFO, setup);
    else
        close(fd);
    free(real_path);
    return locked;
}

static bool start_socket(struct source *source, struct buffer *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t length = strlen(source->path);
    if (length >= sizeof address.sun_path)
        return fail(error, "the socket's path is too long; change to its directory first");
    memcpy(address.sun_path, source->path, length);

    const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd < 0)
        return fail(error, "%s", strerror(errno));
    if (connect(fd, (const struct sockaddr *)&address, sizeof address) == 0) {
        start_stream(source, SOURCE_SOCKET, fd);
        return true;
    }
    const int cause = errno;
    close(fd);
    return (cause == ECONNREFUSED && source->options.waits) ||
           fail(error,
                "cannot connect to the socket: %s (--follow waits for the program to listen)",
                strerror(cause));
}

static bool start_descriptor(struct source *source, int fd, struct buffer *error)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail(error, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        close(fd);
        return fail(error, "it is a directory; name a profile in it");
    }
    if (S_ISFIFO(status.st_mode) && source->path)
        return start_fifo(source, fd, &status, error);
    if (S_ISREG(status.st_mode)) {
        source->kind = SOURCE_FILE;
        source->tail = tail_new(fd, source->options.keeps_file ? NULL : source->path);
    } else {
        /* A device such as /dev/zero has no writer to protect, and no end. */
        start_stream(source, S_ISCHR(status.st_mode) ? SOURCE_SOCKET : SOURCE_PIPE, fd);
    }
    return true;
}

/* Succeeds and leaves the source absent when there is still reason to wait. */
static bool try_path(struct source *source, struct buffer *error)
{
    struct stat status;
    if (stat(source->path, &status) != 0) {
        if (errno != ENOENT)
            return fail(error, "%s", strerror(errno));
        return source->options.waits || fail(error, "%s", strerror(errno));
    }
    if (source->has_stale && same_content(&status, &source->stale))
        return true;
    if (S_ISSOCK(status.st_mode))
        return start_socket(source, error);
    return start_descriptor(source, open(source->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), error);
}

static bool make_fifo(struct source *source, struct buffer *error)
{
    struct stat status;
    source->made_fifo = mkfifo(source->path, 0666) == 0;
    if (source->made_fifo)
        return true;
    if (errno != EEXIST)
        return fail(error, "cannot create the FIFO: %s", strerror(errno));
    if (is_another_users(source->path))
        return fail(error, "it belongs to another user, who could read the profile or forge it; "
                           "choose another name");
    return (stat(source->path, &status) == 0 && S_ISFIFO(status.st_mode)) ||
           fail(error, "it exists and is not a FIFO; move it away, or leave out --mkfifo");
}

/* The relay becomes the only reader, so that cutting it off reaches the writer. */
static int take_standard_input(void)
{
    const int fd = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    const int nothing = open("/dev/null", O_RDONLY);
    dup2(nothing, STDIN_FILENO);
    close(nothing);
    return fd;
}

struct source *source_open(const char *path, struct source_options options, struct buffer *error)
{
    struct source *source = source_new(options);
    bool opened;
    source->is_named = true;
    if (strcmp(path, "-") == 0) {
        opened = start_descriptor(source, take_standard_input(), error);
    } else {
        source->path = xstrdup(path);
        source->has_stale = options.only_fresh && stat(path, &source->stale) == 0 &&
                            !S_ISFIFO(source->stale.st_mode);
        opened = (!options.makes_fifo || make_fifo(source, error)) && try_path(source, error);
    }
    if (opened)
        return source;
    source_close(source, false);
    return NULL;
}

struct source *source_from_descriptor(int fd, int record)
{
    struct source *source = source_new((struct source_options){.record = record});
    source->tail = tail_new(fd, NULL);
    source->kind = SOURCE_FILE;
    if (!S_ISREG(source->tail.status.st_mode)) {
        source->tail.fd = -1;
        start_stream(source, SOURCE_PIPE, fd);
    }
    return source;
}

void source_close(struct source *source, bool cut_off)
{
    if (!source)
        return;
    close_fd(&source->lock);
    if (source->relay >= 0)
        relay_leave(source->relay, cut_off && source->kind == SOURCE_PIPE);
    close_fd(&source->tail.fd);
    buffer_free(&source->lock_warning);
    free(source->path);
    free(source);
}

static enum source_event record_failed(int cause, struct buffer *error)
{
    fail(error, "the recording stopped: %s", strerror(cause));
    return SOURCE_RECORD_FAILED;
}

static void record_file(struct source *source, struct str bytes)
{
    if (source->options.record < 0 || source->tail.offset <= source->recorded)
        return;
    const size_t unseen = (size_t)MIN(bytes.length, source->tail.offset - source->recorded);
    source->recorded = source->tail.offset;
    if (!write_all(source->options.record, str_from(bytes, bytes.length - unseen))) {
        source->record_error = errno;
        source->options.record = -1;
    }
}

static enum source_event read_regular(struct source *source, struct str *bytes,
                                      struct buffer *error)
{
    if (source->record_error) {
        const int cause = source->record_error;
        source->record_error = 0;
        return record_failed(cause, error);
    }
    switch (tail_read(&source->tail, source->chunk, sizeof source->chunk, &bytes->length)) {
    case TAIL_DATA:
        record_file(source, *bytes);
        return SOURCE_DATA;
    case TAIL_QUIET:
        return SOURCE_QUIET;
    case TAIL_RESTARTED:
        source->recorded = 0;
        return SOURCE_RESTARTED;
    case TAIL_FAILED:
        break;
    }
    fail(error, "cannot read: %s", strerror(errno));
    return SOURCE_FAILED;
}

static enum source_event take_header(struct source *source, struct buffer *error)
{
    source->header_length = 0;
    switch (source->header.message) {
    case RELAY_WRITER_LEFT:
        source->exhausted = source->kind != SOURCE_FIFO;
        return SOURCE_WRITER_LEFT;
    case RELAY_GAP:
        fail(error, "a gap: data was dropped to keep the writer running, since the viewer fell "
                    "behind and ");
        if (source->header.value == ENOBUFS)
            buffer_printf(error, "its spool reached the limit of %d MiB", MAX_SPOOL_BYTES / MIB);
        else
            describe_temporary_failure((int)source->header.value, error);
        return SOURCE_GAP;
    case RELAY_RECORD_FAILED:
        return record_failed((int)source->header.value, error);
    case RELAY_CORE:
        fail(error,
             "this is a core file; name the file, or give --format core to read it from a pipe");
        return SOURCE_FAILED;
    default:
        source->data_left = source->header.value;
        return SOURCE_DATA;
    }
}

static enum source_event read_relay(struct source *source, struct str *bytes, struct buffer *error)
{
    while (!source->exhausted) {
        const bool in_data = source->data_left > 0;
        char *to = in_data ? source->chunk : (char *)&source->header + source->header_length;
        const size_t wanted = in_data ? MIN(source->data_left, sizeof source->chunk)
                                      : sizeof source->header - source->header_length;
        const ssize_t got = read(source->relay, to, wanted);
        if (got < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (got <= 0) {
            source->exhausted = true;
            fail(error, "the process that reads it (heap-relay) was killed");
            return SOURCE_FAILED;
        }
        if (in_data) {
            bytes->length = (size_t)got;
            source->data_left -= bytes->length;
            return SOURCE_DATA;
        }
        source->header_length += (size_t)got;
        if (source->header_length == sizeof source->header) {
            const enum source_event event = take_header(source, error);
            if (event != SOURCE_DATA)
                return event;
        }
    }
    return SOURCE_QUIET;
}

enum source_event source_read(struct source *source, struct str *bytes, struct buffer *error)
{
    *bytes = (struct str){source->chunk, 0};
    if (source->kind == SOURCE_ABSENT && !try_path(source, error))
        return SOURCE_FAILED;
    if (source->kind == SOURCE_ABSENT)
        return SOURCE_QUIET;
    if (source->lock_warning.length > 0) {
        buffer_set(error, buffer_str(&source->lock_warning));
        buffer_free(&source->lock_warning);
        return SOURCE_WARNING;
    }
    return source->kind == SOURCE_FILE ? read_regular(source, bytes, error)
                                       : read_relay(source, bytes, error);
}

void source_rewind(struct source *source)
{
    tail_rewind(&source->tail);
}

enum source_kind source_kind(const struct source *source)
{
    return source->kind;
}

int source_descriptor(const struct source *source)
{
    return source->exhausted ? -1 : source->relay;
}

double source_progress(const struct source *source)
{
    const double size = (double)source->tail.status.st_size;
    return size > 0 ? MIN((double)source->tail.offset / size, 1) : 1;
}

double source_age(const struct source *source)
{
    return difftime(time(NULL), source->tail.status.st_mtime);
}

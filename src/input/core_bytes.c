#include "input/core_bytes.h"

#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/pages.h"
#include "base/system.h"
#include "input/unpack.h"

enum {
    CHUNK_BYTES = 128 * KIB,
    /* A decoder may give nothing before its first block is whole. Those of lz4 are the largest. */
    SNIFFED_BYTES = 5 * MIB,
    SIGNATURE_BYTES = EI_NIDENT + sizeof(Elf64_Half),
    PAGE_BYTES = 4 * KIB,
    ROOM_STEP = 32 * MIB,
    POLL_MILLISECONDS = 50,
};

struct copier {
    struct core_bytes *copy;
    uint64_t room; /* that is known to be left */
};

/* In either byte order, so that the core of any machine gets a true message. */
static bool has_signature(struct str start)
{
    return start.length >= SIGNATURE_BYTES && str_starts(start, ELFMAG) &&
           start.at[EI_NIDENT + (start.at[EI_DATA] == ELFDATA2MSB)] == ET_CORE;
}

/* False while it is too early to tell. */
static bool judge_start(struct unpacker *unpacker, struct str packed, bool *is_core)
{
    struct buffer error = {0};
    struct str bytes;
    unpacker_give(unpacker, packed);
    const enum unpack_result result = unpacker_take(unpacker, &bytes, &error);
    buffer_free(&error);
    *is_core = has_signature(bytes);
    return result != UNPACK_NEEDS_INPUT;
}

bool starts_core(struct str start)
{
    struct unpacker *unpacker = unpacker_new();
    bool is_core;
    judge_start(unpacker, start, &is_core);
    unpacker_free(unpacker);
    return is_core;
}

static int open_input(const char *path)
{
    return strcmp(path, "-") == 0 ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool is_core_file(const char *path)
{
    int fd = is_regular_file(strcmp(path, "-") == 0 ? "/dev/stdin" : path) ? open_input(path) : -1;
    if (fd < 0)
        return false;
    struct unpacker *unpacker = unpacker_new();
    char chunk[PAGE_BYTES];
    bool is_core = false;
    ssize_t got;
    for (off_t at = 0; at < SNIFFED_BYTES && (got = pread(fd, chunk, sizeof chunk, at)) > 0 &&
                       !judge_start(unpacker, (struct str){chunk, (size_t)got}, &is_core);)
        at += got;
    unpacker_free(unpacker);
    close_fd(&fd);
    return is_core;
}

static bool append(struct copier *copier, struct str bytes, struct buffer *error)
{
    while (bytes.length > 0) {
        const struct str page = str_head(bytes, PAGE_BYTES - copier->copy->size % PAGE_BYTES);
        if (!str_all_zeros(page)) {
            if (copier->room < PAGE_BYTES && !pages_would_fit(copier->room = ROOM_STEP))
                return fail(error, "there is too little free memory to hold the core, and heaptop "
                                   "puts no heap on a disk; unpack it into a file, and name that");
            copier->room -= PAGE_BYTES;
            if (!write_all_at(copier->copy->fd, page, copier->copy->size))
                return fail(error, "cannot hold the core in memory: %s", strerror(errno));
        }
        copier->copy->size += page.length;
        bytes = str_from(bytes, page.length);
    }
    return true;
}

static bool unpack_chunk(struct copier *copier, struct unpacker *unpacker,
                         const atomic_bool *is_abandoned, struct buffer *error)
{
    while (!atomic_load(is_abandoned)) {
        struct str bytes;
        const enum unpack_result result = unpacker_take(unpacker, &bytes, error);
        if (result != UNPACK_DATA)
            return result == UNPACK_NEEDS_INPUT;
        /* What is no core may have no end. */
        if (copier->copy->size == 0 && !str_may_start(bytes, STR(ELFMAG)))
            return fail(error, "it is not a core file");
        if (!append(copier, bytes, error))
            return false;
    }
    return false;
}

static bool copy_into_memory(struct core_bytes *copy, int input, const atomic_bool *is_abandoned,
                             struct buffer *error)
{
    *copy = (struct core_bytes){memfd_create("core", MFD_CLOEXEC)};
    struct copier copier = {copy};
    struct unpacker *unpacker = unpacker_new();
    char *chunk = xcalloc(CHUNK_BYTES, 1);
    unpacker_allow_any_ratio(unpacker);
    bool is_sound = true;
    for (ssize_t got = -1; is_sound && got != 0;
         is_sound = is_sound && !atomic_load(is_abandoned)) {
        if (poll(&(struct pollfd){input, POLLIN}, 1, POLL_MILLISECONDS) <= 0)
            continue;
        got = read(input, chunk, CHUNK_BYTES);
        if (got > 0) {
            unpacker_give(unpacker, (struct str){chunk, (size_t)got});
            is_sound = unpack_chunk(&copier, unpacker, is_abandoned, error);
        } else if (got < 0 && errno != EAGAIN) {
            is_sound = fail(error, "cannot read: %s", strerror(errno));
        }
    }
    if (is_sound && copy->size == 0 && unpacker_unfinished(unpacker))
        is_sound = fail(error, "it is cut short in the first block of its %s stream",
                        unpacker_unfinished(unpacker));
    free(chunk);
    unpacker_free(unpacker);
    return is_sound && (ftruncate(copy->fd, (off_t)copy->size) == 0 ||
                        fail(error, "cannot hold the core in memory: %s", strerror(errno)));
}

bool core_bytes_open(struct core_bytes *bytes, const char *path, const atomic_bool *is_abandoned,
                     struct buffer *error)
{
    struct stat status;
    char start[SIGNATURE_BYTES];
    *bytes = (struct core_bytes){open_input(path)};
    if (bytes->fd < 0 || fstat(bytes->fd, &status) != 0)
        return fail(error, "%s", strerror(errno));
    bytes->size = (uint64_t)status.st_size;
    if (S_ISREG(status.st_mode) && read_all_at(bytes->fd, start, sizeof start, 0) &&
        has_signature((struct str){start, sizeof start}))
        return true;
    int input = bytes->fd;
    const bool is_copied = copy_into_memory(bytes, input, is_abandoned, error);
    close_fd(&input);
    return is_copied;
}

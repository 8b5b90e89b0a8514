#include "base/tape.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"

enum { TAIL_BYTES = 256 * KIB, WINDOW_BYTES = 16 * KIB };

static void file_tail(struct tape *tape)
{
    if (!tape->error) {
        const int fd = tape->filed > 0 ? tape->fd : temporary_file();
        if (fd >= 0 && write_all(fd, (struct str){(const char *)tape->tail, tape->tail_length})) {
            tape->fd = fd;
            tape->filed += tape->tail_length;
        } else {
            tape->error = errno;
            /* The disk may be full, and the watched program may need it. */
            if (fd >= 0)
                close(fd);
            tape->filed = 0;
        }
    }
    tape->tail_length = 0;
}

void tape_make_room(struct tape *tape, size_t length)
{
    if (tape->tail_length > 0 && tape->tail_length + length > TAIL_BYTES)
        file_tail(tape);
    RESERVE(tape->tail, tape->tail_capacity, tape->tail_length + length);
}

void tape_write(struct tape *tape, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const size_t piece = MIN(length - done, (size_t)TAIL_BYTES);
        tape_make_room(tape, piece);
        memcpy(tape->tail + tape->tail_length, (const char *)bytes + done, piece);
        tape->tail_length += piece;
        done += piece;
    }
}

void tape_free(struct tape *tape)
{
    if (tape->filed > 0)
        close(tape->fd);
    free(tape->tail);
    *tape = (struct tape){0};
}

void tape_require_whole(const struct tape *tape)
{
    if (tape->error)
        fatal("cannot write a temporary file in %s: %s; set TMPDIR to a place with room",
              temporary_directory(), strerror(tape->error));
}

struct tape_reader tape_reader_at(const struct tape *tape, uint64_t offset)
{
    return (struct tape_reader){.tape = tape, .offset = offset};
}

bool tape_reader_refill(struct tape_reader *reader)
{
    const struct tape *tape = reader->tape;
    if (reader->offset >= tape_length(tape))
        return false;
    if (!reader->window)
        reader->window = xresize(NULL, WINDOW_BYTES, 1);

    const bool in_file = reader->offset < tape->filed;
    const uint64_t left = (in_file ? tape->filed : tape_length(tape)) - reader->offset;
    reader->length = (size_t)MIN(left, (uint64_t)WINDOW_BYTES);
    if (!in_file)
        memcpy(reader->window, tape->tail + (reader->offset - tape->filed), reader->length);
    else if (!read_all_at(tape->fd, reader->window, reader->length, reader->offset))
        fatal("cannot read back a temporary file: %s", strerror(errno));
    reader->offset += reader->length;
    reader->at = 0;
    return true;
}

void tape_read(struct tape_reader *reader, void *bytes, size_t length)
{
    char *to = bytes;
    while (length > 0 && (reader->at < reader->length || tape_reader_refill(reader))) {
        const size_t piece = MIN(length, reader->length - reader->at);
        memcpy(to, reader->window + reader->at, piece);
        reader->at += piece;
        to += piece;
        length -= piece;
    }
    memset(to, 0, length);
}

void tape_reader_free(struct tape_reader *reader)
{
    free(reader->window);
    *reader = (struct tape_reader){0};
}

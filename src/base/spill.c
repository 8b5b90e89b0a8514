#include "base/spill.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/system.h"

enum { TAIL_BYTES = 256 * KIB, WINDOW_BYTES = 16 * KIB };

static void flush_tail(struct spill_log *spill)
{
    if (!spill->error) {
        const int fd = spill->file_length > 0 ? spill->fd : temporary_file();
        if (fd >= 0 && write_all(fd, (struct str){(const char *)spill->tail, spill->tail_length})) {
            spill->fd = fd;
            spill->file_length += spill->tail_length;
        } else {
            spill->error = errno;
            /* Frees the space: the disk may be full, and the watched program may need it. */
            if (fd >= 0)
                close(fd);
            spill->file_length = 0;
        }
    }
    spill->tail_length = 0;
}

void spill_make_room(struct spill_log *spill, size_t length)
{
    if (spill->tail_length > 0 && spill->tail_length + length > TAIL_BYTES)
        flush_tail(spill);
    RESERVE(spill->tail, spill->tail_capacity, spill->tail_length + length);
}

void spill_write(struct spill_log *spill, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const size_t piece = MIN(length - done, (size_t)TAIL_BYTES);
        spill_make_room(spill, piece);
        memcpy(spill->tail + spill->tail_length, (const char *)bytes + done, piece);
        spill->tail_length += piece;
        done += piece;
    }
}

void spill_free(struct spill_log *spill)
{
    if (spill->file_length > 0)
        close(spill->fd);
    free(spill->tail);
    *spill = (struct spill_log){0};
}

void spill_require_whole(const struct spill_log *spill)
{
    struct buffer text = {0};
    if (spill->error) {
        describe_temporary_failure(spill->error, &text);
        fatal("%s", buffer_text(&text));
    }
}

struct spill_reader spill_reader_at(const struct spill_log *spill, uint64_t offset)
{
    return (struct spill_reader){.spill = spill, .offset = offset};
}

bool spill_reader_refill(struct spill_reader *reader)
{
    const struct spill_log *spill = reader->spill;
    if (reader->offset >= spill_length(spill))
        return false;
    if (!reader->window)
        reader->window = xresize(NULL, WINDOW_BYTES, 1);

    const bool in_file = reader->offset < spill->file_length;
    const uint64_t left = (in_file ? spill->file_length : spill_length(spill)) - reader->offset;
    reader->length = (size_t)MIN(left, (uint64_t)WINDOW_BYTES);
    if (!in_file)
        memcpy(reader->window, spill->tail + (reader->offset - spill->file_length), reader->length);
    else if (!read_all_at(spill->fd, reader->window, reader->length, reader->offset))
        fatal("cannot read back a temporary file: %s", strerror(errno));
    reader->offset += reader->length;
    reader->at = 0;
    return true;
}

void spill_read(struct spill_reader *reader, void *bytes, size_t length)
{
    char *to = bytes;
    while (length > 0 && (reader->at < reader->length || spill_reader_refill(reader))) {
        const size_t piece = MIN(length, reader->length - reader->at);
        memcpy(to, reader->window + reader->at, piece);
        reader->at += piece;
        to += piece;
        length -= piece;
    }
    memset(to, 0, length);
}

void spill_reader_free(struct spill_reader *reader)
{
    free(reader->window);
    *reader = (struct spill_reader){0};
}

#include "watch/build/journal.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

/* An entry is its texts and then its numbers, each ended by a NUL. */
enum { TEXTS = 5, NUMBERS = 4 };

static int open_journal(const char *directory, int flags)
{
    char *path = xformat("%s/journal", directory);
    const int fd = open(path, flags | O_CLOEXEC, 0600);
    free(path);
    return fd;
}

int build_journal_open(const char *directory)
{
    return open_journal(directory, O_WRONLY | O_CREAT | O_APPEND);
}

void build_journal_add(int journal, const struct build_entry *entry)
{
    const char *const texts[TEXTS] = {entry->compiler, entry->source, entry->profile, entry->format,
                                      entry->warning};
    const int64_t numbers[NUMBERS] = {entry->links, entry->status, entry->microseconds,
                                      entry->peak_resident};
    struct buffer text = {0};
    for (size_t i = 0; i < TEXTS + NUMBERS; i++) {
        if (i >= TEXTS)
            buffer_printf(&text, "%" PRId64, numbers[i - TEXTS]);
        else if (texts[i])
            buffer_add(&text, str_of(texts[i]));
        buffer_add_char(&text, '\0');
    }
    write_all(journal, buffer_str(&text));
    buffer_free(&text);
}

static bool take_entry(struct build_journal_reader *reader, struct build_entry *entry)
{
    const char **const texts[TEXTS] = {&entry->compiler, &entry->source, &entry->profile,
                                       &entry->format, &entry->warning};
    int64_t *const numbers[NUMBERS] = {&entry->links, &entry->status, &entry->microseconds,
                                       &entry->peak_resident};
    struct str rest = str_from(buffer_str(&reader->text), reader->used);
    *entry = (struct build_entry){0};
    for (size_t i = 0; i < TEXTS + NUMBERS; i++) {
        if (!memchr(rest.at, '\0', rest.length))
            return false;
        const struct str field = str_cut(&rest, '\0');
        if (i < TEXTS)
            *texts[i] = field.at;
        else
            parse_count(field, numbers[i - TEXTS]);
    }
    reader->used = reader->text.length - rest.length;
    return true;
}

bool build_journal_next(struct build_journal_reader *reader, const char *directory,
                        struct build_entry *entry)
{
    if (reader->fd < 0)
        reader->fd = open_journal(directory, O_RDONLY);
    while (!take_entry(reader, entry)) {
        char chunk[16 * KIB];
        const ssize_t got = reader->fd < 0 ? 0 : read(reader->fd, chunk, sizeof chunk);
        if (got <= 0)
            return false;
        buffer_drop_front(&reader->text, reader->used);
        reader->used = 0;
        buffer_add(&reader->text, (struct str){chunk, (size_t)got});
    }
    return true;
}

void build_journal_close(struct build_journal_reader *reader)
{
    close_fd(&reader->fd);
    buffer_free(&reader->text);
}

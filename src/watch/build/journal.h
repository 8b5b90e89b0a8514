/* The file in which each heap-compile of a build tells heaptop what its compiler has done. */
#ifndef HEAPTOP_WATCH_BUILD_JOURNAL_H
#define HEAPTOP_WATCH_BUILD_JOURNAL_H
#include <stdint.h>

#include "base/buffer.h"

/* Texts that are absent are empty. */
struct build_entry {
    const char *compiler;
    const char *source;  /* an absolute path; or of what was linked */
    const char *profile; /* a file in the build's directory, which the reader removes */
    const char *format;
    const char *warning; /* why there is no profile */
    int64_t links;
    int64_t status;
    int64_t microseconds;
    int64_t peak_resident; /* in bytes */
};

/* Makes the journal, which shows that a compiler has started. -1 on failure. */
int build_journal_open(const char *directory);
/* In one write, so that the entries of parallel steps do not mix. */
void build_journal_add(int journal, const struct build_entry *entry);

/* Set `fd` to -1 and zero the rest. */
struct build_journal_reader {
    int fd; /* -1 until there is a journal */
    struct buffer text;
    size_t used;
};

/* False if no whole entry has come. Its texts are valid until the next call. */
bool build_journal_next(struct build_journal_reader *reader, const char *directory,
                        struct build_entry *entry);
void build_journal_close(struct build_journal_reader *reader);

#endif

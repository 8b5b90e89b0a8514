/* Follows a regular file as it grows, is emptied, or is replaced. */
#ifndef HEAPTOP_INPUT_TAIL_H
#define HEAPTOP_INPUT_TAIL_H

#include <stdint.h>
#include <sys/stat.h>

#include "base/str.h"

enum { TAIL_MARK_BYTES = 256 };

struct tail {
    int fd;
    const char *path; /* borrowed; NULL to stay with this file */
    uint64_t start;
    uint64_t offset;
    struct stat status; /* as of the last look */
    bool caught_up;
    /* The last bytes read. If they change, the file was rewritten, however long it is now. */
    char mark[TAIL_MARK_BYTES];
    size_t mark_length;
};

enum tail_result { TAIL_DATA, TAIL_QUIET, TAIL_RESTARTED, TAIL_FAILED };

/* Takes the descriptor over, from its present offset. */
struct tail tail_new(int fd, const char *path);
enum tail_result tail_read(struct tail *tail, char *bytes, size_t capacity, size_t *length);
void tail_rewind(struct tail *tail);
/* By name as well, since neither may exist yet. "-" as the first is standard input. */
bool same_path(const char *a, const char *b);
/* The same file, neither written nor resized in between. */
bool same_content(const struct stat *a, const struct stat *b);

#endif

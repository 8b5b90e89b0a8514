/* The bytes of a core file, for reading in any order. They are never put on a disk. */
#ifndef HEAPTOP_INPUT_CORE_BYTES_H
#define HEAPTOP_INPUT_CORE_BYTES_H
#include <stdatomic.h>
#include <stdint.h>

#include "base/buffer.h"

struct core_bytes {
    int fd; /* the file itself, or a copy in memory */
    uint64_t size;
};

/* Whether these first bytes of an input are those of a core, perhaps a compressed one. */
bool starts_core(struct str start);
/* The same for a path, or "-". False unless it is a regular file: a pipe could be read only once.
 */
bool is_core_file(const char *path);

/*
 * What is compressed, or comes through a pipe, is copied into memory, where pages of zeros take
 * no room. A compressed stream that breaks off gives a shorter core. The caller closes `fd`.
 */
bool core_bytes_open(struct core_bytes *bytes, const char *path, const atomic_bool *is_abandoned,
                     struct buffer *error);

#endif

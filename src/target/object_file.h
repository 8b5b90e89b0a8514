/* An executable or shared library: its global symbols by address, and its DWARF. Needs elfutils. */
#ifndef HEAPTOP_TARGET_OBJECT_FILE_H
#define HEAPTOP_TARGET_OBJECT_FILE_H

#include "ghc/haskell_name.h"
#include "target/maps.h"

struct object_file;

/* Borrowed until the next call for the same file. */
struct source_line {
    const char *file;
    const char *directory; /* may be NULL */
    uint32_t line;
};

/* Frees the path. -1 for anything else, since the process may have put a device there. */
int open_regular_file(char *path);
/*
 * Takes over the descriptor. A separate debug file is sought by build id under `root`, and never
 * on a server. NULL if the file is not ELF, or heaptop was built without elfutils.
 */
struct object_file *object_file_open(int fd, const char *root);
/* Accepts NULL. */
void object_file_close(struct object_file *file);

/* Positions are offsets in the file. Symbols are those of code, numbered by position. */
size_t object_file_symbol_count(const struct object_file *file);
/* The first symbol at or after the position; the count if there is none. */
size_t object_file_symbol_from(const struct object_file *file, uint64_t position);
uint64_t object_file_symbol_position(const struct object_file *file, size_t symbol);
/* Read into `room`, and cut short at its end. */
struct str object_file_symbol_name(const struct object_file *file, size_t symbol,
                                   char room[MAX_SYMBOL_BYTES]);

bool object_file_line(struct object_file *file, uint64_t position, struct source_line *line);
/* Frees what looking for lines has built up. */
void object_file_forget_lines(struct object_file *file);

#endif

/* An executable or shared library: its global symbols by address, and its DWARF. Needs elfutils. */
#ifndef HEAPTOP_TARGET_OBJECT_FILE_H
#define HEAPTOP_TARGET_OBJECT_FILE_H

#include "target/target.h"

struct object_file;

/* Frees the path. -1 unless it is a regular file: the process may have put a device there. */
int open_regular_file(char *path);
/*
 * Takes over the descriptor. A separate debug file is sought by build id under `root`, and never
 * on a server. NULL if the file is not ELF, or heaptop was built without elfutils.
 */
struct object_file *object_file_open(int fd, const char *root);
/* Accepts NULL. */
void object_file_close(struct object_file *file);

/* These two are as in `struct target_ops`, with offsets in the file in the place of addresses. */
bool object_file_symbol(const struct object_file *file, uint64_t position, int offset,
                        struct symbol *symbol);
bool object_file_line(struct object_file *file, uint64_t position, struct source_line *line);
/* Frees what looking for lines has built up. */
void object_file_forget_lines(struct object_file *file);

#endif

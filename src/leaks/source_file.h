/* Finds the source files that a profile names, and never opens one outside a given directory. */
#ifndef HEAPTOP_LEAKS_SOURCE_FILE_H
#define HEAPTOP_LEAKS_SOURCE_FILE_H

#include <stdint.h>

#include "base/buffer.h"

/*
 * The real, absolute path of a regular file under `directory`, which the caller frees; or NULL.
 * The name may lack leading directories, or have those of another machine. One that fits several
 * files finds none.
 */
char *source_file_find(const char *directory, struct str name);
/* Appends that line, counted from 1 and trimmed. False if the file has none such. */
bool source_file_line(const char *path, uint32_t line, struct buffer *text);

#endif

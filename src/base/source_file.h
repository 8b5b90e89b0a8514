/* Finds the source files that a profile names, and never opens one outside a given directory. */
#ifndef HEAPTOP_BASE_SOURCE_FILE_H
#define HEAPTOP_BASE_SOURCE_FILE_H

#include <stdint.h>

#include "base/buffer.h"

/*
 * The real, absolute path of a regular file under `directory`, which the caller frees; or NULL.
 * The name may lack leading directories, or have those of another machine. One that fits several
 * files finds none.
 */
char *source_file_find(const char *directory, struct str name);
/* Appends the whole file. False if it cannot be read, or has over `most` bytes. */
bool source_file_read(const char *path, size_t most, struct buffer *content);
/* Appends that line, counted from 1 and trimmed. False if the file has none such. */
bool source_file_line(const char *path, uint32_t line, struct buffer *text);

/* The result of one search, for a caller that has many names to find. */
struct source_list {
    char *root;         /* real, and ending in a slash; NULL if there is no such directory */
    struct words paths; /* each starts with the root */
    bool is_complete;   /* otherwise the search ran out of entries */
};

/* Lists the regular files whose paths have that ending, the nearest first. */
struct source_list source_list_search(const char *directory, const char *ending,
                                      size_t most_entries);
/* As source_file_find, but without another search. */
char *source_list_find(const struct source_list *list, struct str name);
void source_list_free(struct source_list *list);

#endif

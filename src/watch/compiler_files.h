/* The files that a compiler reads, and the profiles that it has left. */
#ifndef HEAPTOP_WATCH_COMPILER_FILES_H
#define HEAPTOP_WATCH_COMPILER_FILES_H
#include <sys/stat.h>

#include "input/search.h"
#include "watch/compiler.h"

/* By file of the plan; zeroed where there is none yet. The caller frees it. */
struct stat *compiler_files_before(const struct compiler_plan *plan);
/* Those that have changed since, and the traces in the plan's directory. */
struct found_files compiler_files_written(const struct compiler_plan *plan,
                                          const struct stat *before);
/* The way from the directory to the file, unless they share only the root. The caller frees it. */
char *path_from(const char *directory, const char *path);

#endif

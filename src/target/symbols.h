/* The symbols and source lines of a process's code, from the files that it has mapped. */
#ifndef HEAPTOP_TARGET_SYMBOLS_H
#define HEAPTOP_TARGET_SYMBOLS_H

#include "target/target.h"

struct symbols;

/* Returns a new descriptor of the file, or -1. */
typedef int mapping_opener(void *context, const struct mapping *code);

/* Separate debug files are sought under `root`. */
struct symbols *symbols_new(const char *root, mapping_opener *open, void *context);
/* Accepts NULL. */
void symbols_free(struct symbols *symbols);

/* These two are as in `struct target_ops`. */
bool symbols_find(struct symbols *symbols, const struct mapping *code, uint64_t address, int offset,
                  struct symbol *symbol);
bool symbols_find_line(struct symbols *symbols, const struct mapping *code, uint64_t address,
                       struct source_line *line);

#endif

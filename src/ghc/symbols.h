/* Says where in the source some code of a process comes from, by the files that it has mapped. */
#ifndef HEAPTOP_GHC_SYMBOLS_H
#define HEAPTOP_GHC_SYMBOLS_H

#include <sys/types.h>

#include "target/target.h"

struct symbols;

struct symbols *symbols_new(pid_t pid);
/* Accepts NULL. The texts that it gave out go with it. */
void symbols_free(struct symbols *symbols);

struct origin symbols_find_origin(struct symbols *symbols, const struct mapping *code,
                                  uint64_t address);
/* Sets the place's file, directory and line, if there is DWARF for the address. */
void symbols_find_line(struct symbols *symbols, const struct mapping *code, uint64_t address,
                       struct census_place *place);

#endif

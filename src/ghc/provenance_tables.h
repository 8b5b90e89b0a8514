/*
 * Finds the tables that -finfo-table-map adds to a program. They are known by their
 * shape, so a stripped program has them too. The runtime's own list of them is of no use, since the
 * first lookup empties it.
 */
#ifndef HEAPTOP_GHC_PROVENANCE_TABLES_H
#define HEAPTOP_GHC_PROVENANCE_TABLES_H

#include "ghc/provenance_formats.h"
#include "target/target.h"

/* The entries of one module, or of several that follow each other. */
struct provenance_table {
    const struct provenance_format *format;
    uint64_t count;
    uint64_t infos; /* the address of the first info pointer */
    uint64_t entries;
    uint64_t strings;      /* what offsets are added to */
    uint64_t string_bytes; /* when unpacked; only of FORM_SPLIT */
    bool is_compressed;
    uint32_t unit; /* these two are offsets, if the format has no field for the module */
    uint32_t module;
    struct extent code; /* that the info pointers lie within */
};

/* A zeroed list is empty. */
struct provenance_tables {
    struct provenance_table *items;
    size_t count;
    size_t capacity;
    uint64_t entry_count;
};

/* Adds those in the data of the file whose code that is. */
void provenance_tables_add(struct provenance_tables *tables, const struct target *target,
                           const struct maps *maps, const struct mapping *code);
/* The number of the entry for an info pointer, or the table's count. */
uint64_t provenance_table_find(const struct provenance_table *table, const struct target *target,
                               uint64_t info);

#endif

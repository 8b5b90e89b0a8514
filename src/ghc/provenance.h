/* What a program that was built with -finfo-table-map says of each of its info tables. */
#ifndef HEAPTOP_GHC_PROVENANCE_H
#define HEAPTOP_GHC_PROVENANCE_H

#include "base/number_map.h"
#include "ghc/provenance_tables.h"

/* The texts are untrusted, may be empty, and are borrowed until the next lookup. */
struct provenance_entry {
    struct str unit; /* from GHC 9.10 */
    struct str module;
    struct str name;  /* of the info table: "$wbump_r4ab_info" */
    struct str label; /* the binding that the code is part of */
    struct str type;
    struct str file;
    struct str span; /* "23:47-57" or "(23,1)-(25,9)" */
    uint32_t line;   /* or 0 */
};

enum { MAX_PROVENANCE_TEXT = 256 };

/* Set the first two members and zero the rest. */
struct provenance {
    const struct target *target;
    const struct maps *maps;

    struct number_map searched; /* a set of mappings of code, by their ends */
    struct provenance_tables tables;
    size_t unpacked_after; /* the number of the table that the next two are of, plus one */
    struct buffer entries;
    struct buffer strings;
    char texts[PROVENANCE_FIELDS + 1][MAX_PROVENANCE_TEXT];
};

/* `code` is the mapping of the info pointer. A file is searched when it is first asked about. */
bool provenance_find(struct provenance *provenance, const struct mapping *code, uint64_t info,
                     struct provenance_entry *entry);
/* Leaves it empty and ready for use. */
void provenance_clear(struct provenance *provenance);

#endif

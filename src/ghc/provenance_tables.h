/*
 * Finds the tables that -finfo-table-map adds to a program (rts/IPE.h). They are known by their
 * shape, so a stripped program has them too. The runtime's own list of them is of no use, since the
 * first lookup empties it.
 */
#ifndef HEAPTOP_GHC_PROVENANCE_TABLES_H
#define HEAPTOP_GHC_PROVENANCE_TABLES_H

#include "target/target.h"

enum provenance_field {
    FIELD_NAME,
    FIELD_CLOSURE_TYPE,
    FIELD_TYPE,
    FIELD_LABEL,
    FIELD_MODULE,
    FIELD_FILE,
    FIELD_SPAN, /* with the file before it, if that has no field */
    PROVENANCE_FIELDS
};

enum { NO_SUCH_FIELD = UINT8_MAX };

enum provenance_form {
    FORM_RECORDS, /* each has an info pointer, and then pointers to its texts */
    FORM_INLINE,  /* a module's entries each have an info pointer, and 32-bit offsets of texts */
    FORM_SPLIT,   /* the info pointers are apart, and the rest may be compressed */
};

struct provenance_format {
    const char *versions;
    enum provenance_form form;
    uint8_t entry_bytes;
    uint8_t offsets[PROVENANCE_FIELDS]; /* in bytes, from the start of an entry */
};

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

extern const struct provenance_format provenance_formats[];
extern const size_t provenance_format_count;

/* Adds those in the data of the file whose code that is. */
void provenance_tables_add(struct provenance_tables *tables, const struct target *target,
                           const struct maps *maps, const struct mapping *code);
/* The number of the entry for an info pointer, or the table's count. */
uint64_t provenance_table_find(const struct provenance_table *table, const struct target *target,
                               uint64_t info);

#endif

/*
 * How each version of GHC lays out what -finfo-table-map adds to a program (rts/IPE.h).
 * tests/layout.test compares the table with the headers of each compiler that it finds.
 */
#ifndef HEAPTOP_GHC_PROVENANCE_FORMATS_H
#define HEAPTOP_GHC_PROVENANCE_FORMATS_H

#include <stddef.h>
#include <stdint.h>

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

/* What follows the link in a module's heading, for each form that has one. */
struct inline_node {
    uint64_t strings;
    uint64_t count;
    uint64_t first_info;
};

struct split_node {
    uint64_t is_compressed;
    uint64_t count;
    uint64_t infos;
    uint64_t entries;
    uint64_t entry_bytes;
    uint64_t strings;
    uint64_t string_bytes;
    uint32_t unit;
    uint32_t module;
};

extern const struct provenance_format provenance_formats[];
extern const size_t provenance_format_count;

#endif

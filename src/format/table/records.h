/* Makes records of lines: a quoted cell may have line ends in it (RFC 4180). */
#ifndef HEAPTOP_FORMAT_TABLE_RECORDS_H
#define HEAPTOP_FORMAT_TABLE_RECORDS_H

#include "format/table/json_row.h"

/* Set the first block and zero the rest. */
struct records {
    char separator;
    const bool *has_times; /* as for fields_split_aligned */
    /* Gets each record that has a cell, split into `fields`, with the number of its last line. */
    void (*take)(void *context, struct str record, uint64_t line);
    void *context;
    struct json_row *objects; /* for OBJECTS */

    struct fields fields;
    struct date_cache dates;
    struct buffer held; /* the lines since a quote was opened */
    uint64_t first_held;
};

void records_add_line(struct records *records, struct str line, uint64_t number);
/* Gives up waiting for a closing quote: each line that is held becomes a record. */
void records_finish(struct records *records);
void records_free(struct records *records);

#endif

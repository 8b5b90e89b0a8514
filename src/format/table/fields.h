/* Splits a table's record into cells, as programs print them and spreadsheets save them. */
#ifndef HEAPTOP_FORMAT_TABLE_FIELDS_H
#define HEAPTOP_FORMAT_TABLE_FIELDS_H

#include "base/bounds.h"
#include "base/buffer.h"
#include "format/table/instant.h"

/* The separators of aligned columns: any run of blanks, and a tab or a run of two or more. */
enum { BLANKS = ' ', GAPS = '\v' };
/* In place of a separator: each record is a JSON object. */
enum { OBJECTS = '{' };

enum quoting {
    QUOTES_PAIRED,
    QUOTE_OPEN,  /* a cell's closing quote is missing, so its opening one was taken as text */
    QUOTE_STRAY, /* text follows a closing quote */
};

struct fields {
    size_t count; /* can exceed what `cells` holds */
    enum quoting quoting;
    struct str cells[MAX_COLUMNS];
};

static inline bool separator_aligns(char separator)
{
    return separator == BLANKS || separator == GAPS;
}

/* Cells are trimmed and lose their outer quotes; empty ones at the end are not counted. */
void fields_split(struct fields *fields, struct str record, char separator);
/*
 * The same for BLANKS or GAPS, where the words of a date and time stay one cell. `has_times` tells
 * by column where to look for one; NULL for everywhere.
 */
void fields_split_aligned(struct fields *fields, struct str line, char separator,
                          const bool *has_times, struct date_cache *dates);
/* The cell with each doubled quote made single. It may be in `scratch`. */
struct str field_text(struct str cell, struct buffer *scratch);

#endif

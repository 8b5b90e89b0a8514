/* Finds a table's separator, header and kinds of column, from its first lines. */
#ifndef HEAPTOP_FORMAT_TABLE_LAYOUT_H
#define HEAPTOP_FORMAT_TABLE_LAYOUT_H

#include "format/table/cell.h"
#include "format/table/json_row.h"

enum { LINES_LOOKED_AT = 200 };

enum content {
    HOLDS_TEXT,
    HOLDS_INSTANTS,
    HOLDS_NUMBERS,    /* without a unit, in most rows; or nothing at all so far */
    HOLDS_QUANTITIES, /* with a unit, or missing in most rows */
    HOLDS_OTHER_UNIT,
    HOLDS_MISSING, /* only words such as NA so far */
};

struct table_layout {
    struct notation notation;
    size_t width;        /* in cells; can exceed MAX_COLUMNS */
    bool ends_in_phrase; /* the last column of an aligned table is text, and takes the rest */
    uint64_t header;     /* a line number from 1, or zero */
    uint64_t first_row;  /* the first that is whole and sound */
    struct words names;  /* by column, or none */
    struct json_row objects;
    enum content contents[MAX_COLUMNS];
    bool has_numbers[MAX_COLUMNS];
    bool falls[MAX_COLUMNS]; /* more often than a counter is reset */

    size_t rows;
    size_t titles;     /* lines above the first row */
    size_t others;     /* lines below it that are neither rows nor repeated titles */
    size_t other_rows; /* those of them that are mostly numbers */
};

static inline bool content_is_numeric(enum content content)
{
    return content == HOLDS_NUMBERS || content == HOLDS_QUANTITIES || content == HOLDS_MISSING;
}

/* False if no separator gives rows of numbers. Free the layout either way. */
bool layout_find(struct str start, struct table_layout *layout);
void layout_free(struct table_layout *layout);
/* Whether a record with so many cells may be a row. */
bool layout_admits(const struct table_layout *layout, size_t count);
/* Whether the rows make up enough of the text to call it a table. */
bool layout_is_table(const struct table_layout *layout);

#endif

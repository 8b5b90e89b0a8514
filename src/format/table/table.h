/* Works out how a table of numbers is laid out, from its first lines. */
#ifndef HEAPTOP_FORMAT_TABLE_TABLE_H
#define HEAPTOP_FORMAT_TABLE_TABLE_H

#include "format/table/fields.h"

struct table_shape {
    char separator;
    char decimal_mark; /* zero unless the numbers prove one, and only one */
    size_t width;
    size_t rows;      /* lines that fit */
    size_t others;    /* lines with text that do not, after the first row */
    size_t first_row; /* a line number from 1 */
    size_t header;    /* likewise, or zero */
    size_t title_lines;
    bool is_numeric[MAX_COLUMNS];
};

/* False if no separator gives rows of numbers. */
bool table_find_shape(struct str start, struct table_shape *shape);
bool table_is_row(const struct table_shape *shape, const struct fields *fields);
/* Reads 1,500 and 1.500 as the table's other numbers suggest. */
enum number_status table_number(const struct table_shape *shape, struct str cell,
                                struct decimal *number);
/* Whether table_number had to guess between one and a half and fifteen hundred. */
bool table_number_is_guessed(const struct table_shape *shape, struct str cell);
/* A header may be written as a comment. */
struct str table_uncommented(struct str line);
/* Splits a line; with blanks for separators, a date and the time after it stay one cell. */
void table_split(struct fields *fields, struct str line, char separator);

#endif

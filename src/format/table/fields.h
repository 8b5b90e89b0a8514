/* The cells of a table's line, as programs print them and spreadsheets save them. */
#ifndef HEAPTOP_FORMAT_TABLE_FIELDS_H
#define HEAPTOP_FORMAT_TABLE_FIELDS_H

#include "base/bounds.h"
#include "base/number.h"

/* The separator that stands for any run of blanks. */
enum { BLANKS = ' ' };

struct fields {
    size_t count; /* can exceed what `cells` holds */
    struct str cells[MAX_COLUMNS];
};

/* Cells are trimmed and lose their outer quotes; empty ones at the end are not counted. */
void fields_split(struct fields *fields, struct str line, char separator);

/* Accepts thousands separators and a trailing %. `separator` is that of the line. */
enum number_status field_number(struct str cell, char separator, struct decimal *number);
/* The mark of "1,500" or "1.500", which field_number has read as a decimal one; else zero. */
char field_ambiguous_mark(struct str cell, char separator);
/* The number's decimal mark, if it has one that can be nothing else; else zero. */
char field_decimal_mark(struct str cell, char separator);
/* An ISO 8601 date, date and time, or time of day, as seconds since 1970 and a fraction. */
bool field_instant(struct str cell, int64_t *seconds, double *fraction);

#endif

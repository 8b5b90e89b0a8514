/* The lines above a table's rows, and what a column's name says about it. */
#ifndef HEAPTOP_FORMAT_TABLE_HEADER_H
#define HEAPTOP_FORMAT_TABLE_HEADER_H

#include "format/table/layout.h"

enum header_fit {
    FITS_NOT,
    FITS_PHRASE, /* if the last column, which is text, takes the rest of each line */
    FITS_EXACTLY,
};

/* Adds a name for each column, unless the line does not fit. `row` is the first one's cells. */
enum header_fit header_read(struct str line, const struct table_layout *layout,
                            const struct fields *row, struct words *names);
/* What a line above the rows has in common with its repetitions: all but a leading time. */
struct str header_key(struct str line);
/* A header may be written as a comment. */
struct str header_uncommented(struct str line);

/* Whether it is a time axis's name. "cpu time" is a measurement, not an axis. */
bool name_is_time(const char *name);
/* Whether it may be that of a clock or of a count of the rows, such as "uptime_s" or "step". */
bool name_tells_progress(const char *name);
/* By the unit that the name ends in; 1 without one. */
double name_ticks_per_second(const char *name);
enum unit name_unit(const char *name);
/* Whether it is that of a number which tells things apart, such as a PID. */
bool name_is_identifier(const char *name);
/* Whether it ends in this unit, in brackets. */
bool name_has_unit(const char *name, struct str unit);

#endif

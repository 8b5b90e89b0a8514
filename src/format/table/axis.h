/* A table's time axis: which column it is, and the time of each row. */
#ifndef HEAPTOP_FORMAT_TABLE_AXIS_H
#define HEAPTOP_FORMAT_TABLE_AXIS_H

#include "format/parser.h"
#include "format/table/layout.h"

enum { NO_CELL = MAX_COLUMNS };

struct time_axis {
    enum { AXIS_ROWS, AXIS_ARRIVAL, AXIS_NUMBERS, AXIS_INSTANTS } kind;
    size_t column;      /* or NO_CELL */
    size_t time_of_day; /* the column that completes one of dates, or NO_CELL */
    double ticks_per_second;
    double first_arrival;

    bool is_age; /* the column is ps's ELAPSED */
    struct date_cache dates;
    struct instant first;
    int64_t latest;  /* seconds of the last instant */
    int64_t carried; /* seconds for the midnights and new years that the cells do not tell */
};

/* The column that is the axis unless the user names another; NO_CELL if there is none. */
size_t axis_find(const struct table_layout *layout, const struct fields *row);
/* Starts at this row. False if the column, which may be NO_CELL, holds no times. */
bool axis_begin(struct time_axis *axis, const struct parser *parser,
                const struct table_layout *layout, const struct fields *row, size_t column);
struct calendar axis_calendar(const struct time_axis *axis);
/* The seconds of a row, for an axis that has a column. False if its cell is no time. */
bool axis_read(struct time_axis *axis, const struct table_layout *layout, const struct fields *row,
               double *time);
/* Warns of a column that seems to be a time, or a part of one, and is not in the axis. */
void axis_warn_of_unread(const struct time_axis *axis, struct parser *parser,
                         const struct table_layout *layout, const struct fields *row);

#endif

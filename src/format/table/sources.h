/* Notices that a table's rows take turns between several sources, such as containers. */
#ifndef HEAPTOP_FORMAT_TABLE_SOURCES_H
#define HEAPTOP_FORMAT_TABLE_SOURCES_H

#include "format/table/schema.h"

/* How the values of one column follow each other. */
struct turns {
    name_id last;
    uint32_t distinct;
    uint32_t stays;   /* rows with the value of the row before */
    uint32_t returns; /* rows with the value of an earlier one */
    bool splits_time; /* two rows of one time differ in it */
    bool shares_time; /* two rows of one time agree in it */
};

/* Zeroed, it has seen no row. */
struct sources {
    size_t rows;
    struct names values; /* each after a byte for its column */
    struct buffer key;
    struct turns turns[MAX_COLUMNS];
};

/* Returns the column that names the sources, once the rows so far prove one; else NO_CELL. */
size_t sources_add_row(struct sources *sources, const struct schema *schema,
                       const struct fields *row, bool repeats_time);
void sources_clear(struct sources *sources);

#endif

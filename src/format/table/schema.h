/* What each of a table's columns is for, and how that is told to the user. */
#ifndef HEAPTOP_FORMAT_TABLE_SCHEMA_H
#define HEAPTOP_FORMAT_TABLE_SCHEMA_H

#include "format/table/axis.h"

struct table_column {
    char *name;          /* from the header, or its position */
    size_t position;     /* for the user and the sink; each word of a date may have taken one */
    bool has_values;     /* it is neither text, the axis nor the bands' names */
    bool is_clock;       /* it only tells how far the run has come, as the axis does */
    bool is_unproven;    /* the first rows had no number in it, so it may be text */
    int64_t number_lead; /* of such a column: how many more numbers than words it has had */
    bool is_offered;     /* not before a column of missing values has its first number */
    bool has_unit;       /* `measures` is settled, by a value other than zero */
    enum quantity_kind measures;
};

/* A zeroed schema is empty. */
struct schema {
    struct time_axis axis;
    size_t by; /* the column that names the bands, or NO_CELL */
    bool mixes_sources;
    size_t width;
    struct table_column columns[MAX_COLUMNS];
};

/* Begins a run at this row. If --time or --by names nothing that fits, the parser fails. */
void schema_begin_run(struct schema *schema, struct parser *parser,
                      const struct table_layout *layout, const struct fields *row);
/* Tells the sink of a column again, after a change. */
void schema_define(const struct schema *schema, struct parser *parser, size_t column);
void schema_free(struct schema *schema);

#endif

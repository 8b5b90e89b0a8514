/* Makes samples with bands from a table that has a row for each band and time (--by). */
#ifndef HEAPTOP_FORMAT_TABLE_PIVOT_H
#define HEAPTOP_FORMAT_TABLE_PIVOT_H

#include "format/table/schema.h"

/* Zeroed, it is empty. */
struct pivot {
    struct pivot_band *bands; /* by name */
    size_t band_capacity;
    name_id *present; /* the bands that have not left */
    size_t present_count;
    size_t present_capacity;

    uint64_t samples; /* sent */
    uint64_t horizon; /* a band whose last row is in no later sample has left */
    bool is_open;
    double time;
    bool warned_of_twins;
    struct buffer scratch;
};

/* Begins a band's row, with no values, and sends the sample that it ends. */
name_id pivot_begin_row(struct pivot *pivot, struct parser *parser, const struct schema *schema,
                        struct str band, double time);
void pivot_set(struct pivot *pivot, name_id band, size_t column, struct decimal value);
void pivot_send(struct pivot *pivot, struct parser *parser, const struct schema *schema);
void pivot_clear(struct pivot *pivot);

#endif

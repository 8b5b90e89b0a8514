#include "format/table/pivot.h"

#include <stdlib.h>

enum { NO_VALUE = -1 }; /* as a count of places */

struct pivot_band {
    uint64_t sample;        /* of its last row, from 1 */
    struct decimal *values; /* by column; NULL unless it is present */
};

/*
 * Sources that stamp their own rows never share a time, so a band stays without a row, until
 * another band has come round again without it.
 */
static void drop_departed(struct pivot *pivot)
{
    size_t kept = 0;
    for (size_t i = 0; i < pivot->present_count; i++) {
        struct pivot_band *band = &pivot->bands[pivot->present[i]];
        if (band->sample > pivot->horizon) {
            pivot->present[kept++] = pivot->present[i];
        } else {
            free(band->values);
            band->values = NULL;
        }
    }
    pivot->present_count = kept;
}

void pivot_send(struct pivot *pivot, struct parser *parser, const struct schema *schema)
{
    if (!pivot->is_open)
        return;
    drop_departed(pivot);
    for (size_t column = 0; column < schema->width; column++) {
        for (size_t i = 0; i < pivot->present_count; i++) {
            const struct decimal value = pivot->bands[pivot->present[i]].values[column];
            if (value.places != NO_VALUE)
                sample_builder_add_decimal(&parser->sample, pivot->present[i], value);
        }
        if (parser->sample.count > 0)
            parser_send_sample(parser, schema->columns[column].position, pivot->time);
    }
    pivot->is_open = false;
    pivot->samples++;
}

static void check_order(struct pivot *pivot, struct parser *parser, struct str band, double time,
                        bool is_twin)
{
    if (time < pivot->time && pivot->samples > 0) {
        parser_note(parser, NOTE_FAILURE,
                    "time goes backwards, so the rows of one time are not together; sort them by "
                    "time first");
    } else if (is_twin && time == pivot->time && !pivot->warned_of_twins) {
        pivot->warned_of_twins = true;
        parser_note(parser, NOTE_WARNING,
                    "\"%.*s\" has two rows at one time; they are not added up, and the second "
                    "starts a sample",
                    STR_ARG(band));
    }
}

name_id pivot_begin_row(struct pivot *pivot, struct parser *parser, const struct schema *schema,
                        struct str band, double time)
{
    band = band.length > 0 ? field_text(band, &pivot->scratch) : STR("(unnamed)");
    const name_id name = parser_band(parser, band);
    if (name == NO_NAME)
        return NO_NAME;
    RESERVE(pivot->bands, pivot->band_capacity, (size_t)name + 1);
    struct pivot_band *own = &pivot->bands[name];
    const bool has_times = schema->axis.column != NO_CELL;
    const bool is_twin = own->sample > pivot->samples;
    if (is_twin || (has_times && time != pivot->time))
        pivot_send(pivot, parser, schema);
    if (has_times)
        check_order(pivot, parser, band, time, is_twin);
    if (!pivot->is_open)
        pivot->time = schema->axis.kind == AXIS_ROWS ? (double)pivot->samples + 1 : time;
    pivot->is_open = true;

    pivot->horizon = MAX(pivot->horizon, own->sample);
    own->sample = pivot->samples + 1;
    if (!own->values) {
        own->values = xcalloc(schema->width, sizeof *own->values);
        RESERVE(pivot->present, pivot->present_capacity, pivot->present_count + 1);
        pivot->present[pivot->present_count++] = name;
    }
    for (size_t i = 0; i < schema->width; i++)
        own->values[i].places = NO_VALUE;
    return name;
}

void pivot_set(struct pivot *pivot, name_id band, size_t column, struct decimal value)
{
    pivot->bands[band].values[column] = value;
}

void pivot_clear(struct pivot *pivot)
{
    for (size_t i = 0; i < pivot->present_count; i++)
        free(pivot->bands[pivot->present[i]].values);
    free(pivot->bands);
    free(pivot->present);
    buffer_free(&pivot->scratch);
    *pivot = (struct pivot){0};
}

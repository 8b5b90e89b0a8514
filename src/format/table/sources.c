#include "format/table/sources.h"

#include "format/table/header.h"

enum { ROWS_WATCHED = 2000, VALUES_KEPT = 4096, COMPARED_BYTES = 128 };

static void add_cell(struct sources *sources, size_t column, struct str cell, bool repeats_time)
{
    struct turns *turns = &sources->turns[column];
    buffer_truncate(&sources->key, 0);
    buffer_add_char(&sources->key, (char)column);
    buffer_add(&sources->key, str_head(cell, COMPARED_BYTES));
    const size_t known = sources->values.count;
    const name_id value = names_intern(&sources->values, buffer_str(&sources->key));
    const bool stays = value < known && value == turns->last;
    turns->distinct += value == known;
    turns->stays += stays;
    turns->returns += value < known && !stays;
    turns->splits_time |= repeats_time && !stays;
    turns->shares_time |= repeats_time && stays;
    turns->last = value;
}

/* A measurement can alternate too, so one needs both kinds of evidence, and a label either. */
static bool names_sources(const struct turns *turns, const struct table_column *column,
                          bool wants_label)
{
    const bool goes_round = turns->stays == 0 && turns->returns >= MAX(turns->distinct, 4U);
    const bool tells_apart = turns->splits_time && !turns->shares_time && turns->returns >= 2;
    if (!wants_label)
        return goes_round && tells_apart;
    return (goes_round || tells_apart) && (!column->has_values || name_is_identifier(column->name));
}

size_t sources_add_row(struct sources *sources, const struct schema *schema,
                       const struct fields *row, bool repeats_time)
{
    if (sources->rows > ROWS_WATCHED)
        return NO_CELL;
    if (sources->rows == ROWS_WATCHED || sources->values.count >= VALUES_KEPT) {
        sources_clear(sources);
        sources->rows = ROWS_WATCHED + 1;
        return NO_CELL;
    }
    sources->rows++;
    size_t measurements = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (i != schema->axis.column && i != schema->axis.time_of_day)
            add_cell(sources, i, row->cells[i], repeats_time);
        measurements += schema->columns[i].has_values;
    }
    for (size_t i = 0; i < row->count; i++) {
        if (names_sources(&sources->turns[i], &schema->columns[i], true))
            return i;
    }
    for (size_t i = 0; measurements > 1 && i < row->count; i++) {
        if (names_sources(&sources->turns[i], &schema->columns[i], false))
            return i;
    }
    return NO_CELL;
}

void sources_clear(struct sources *sources)
{
    names_free(&sources->values);
    buffer_free(&sources->key);
    *sources = (struct sources){0};
}

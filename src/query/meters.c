#include "query/meters.h"

#include <math.h>

/* The share of the time in a live run is that of its last part. */
enum { RECENT_PARTS = 10 };

static bool is_drawn(const struct query *query, size_t column)
{
    for (size_t i = 0; i < query->column_count; i++) {
        if (query->columns[i] == column)
            return true;
    }
    return false;
}

/* NULL unless the column is a meter's, and has data. */
static const struct series *metered_series(struct query *query, size_t column)
{
    const struct column *source = query->run->columns[column];
    /* Only a heap's total is wanted, and a call profile has another clock. */
    const struct series *series = !source->spec.meter || !source->series ? NULL
                                  : query_is_tree(query)                 ? source->series
                                                         : query_series(query, column);
    return series && series->samples > 0 ? series : NULL;
}

static struct label value_of(const struct query *query, const struct series *series, enum unit unit)
{
    const bool is_live = query->subject.is_live;
    const double span = series->end - series->start;
    if (series->history.is_flow) {
        const int parts = is_live ? RECENT_PARTS : 1;
        return format_share(curve_of_share(series, parts).values[parts - 1], 100);
    }
    const bool is_rate = unit == UNIT_BYTES_PER_SECOND || unit == UNIT_PERCENT;
    const double value = is_live || (is_rate && span == 0) ? series_value(series, series->last)
                         : is_rate ? (double)series->area / decimal_unit(series->places) / span
                                   : series_value(series, series->peak);
    return unit == UNIT_PERCENT ? format_share(value, 100) : format_amount(value, unit);
}

size_t meters_gather(struct query *query, struct meter meters[MAX_METERS])
{
    const struct run *run = query->run;
    size_t count = 0;
    /* What heaptop measures comes last among the columns, and first here. */
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < run->column_count && count < MAX_METERS; i++) {
            const struct column_spec *spec = &run->columns[i]->spec;
            const struct series *series = spec->is_measured == (round == 0) && !is_drawn(query, i)
                                              ? metered_series(query, i)
                                              : NULL;
            size_t same = 0;
            while (series && same < count && strcmp(meters[same].name, spec->meter) != 0)
                same++;
            if (series && same == count)
                meters[count++] =
                    (struct meter){spec->meter, value_of(query, series, spec->unit), series};
        }
    }
    return count;
}

struct curve meter_trend(const struct meter *meter, int length)
{
    return meter->series->history.is_flow ? curve_of_share(meter->series, length)
                                          : curve_of_band(meter->series, NO_BAND, length);
}

struct label meters_elapsed(struct query *query)
{
    const struct run *run = query->run;
    double end = -1;
    for (size_t i = 0; i < run->column_count; i++) {
        const struct column *column = run->columns[i];
        if (column->spec.meter && column->series && column->series->samples > 0)
            end = MAX(end, column->series->end);
    }
    if (end < 0 || run->spec.time_unit != UNIT_SECONDS)
        return (struct label){""};
    end = query->subject.is_replaying ? MIN(end, query->subject.horizon) : end;
    return end >= 60                ? format_clock(floor(end))
           : query->subject.is_live ? label_printf("%.0f s", floor(end))
                                    : format_amount(end, UNIT_SECONDS);
}

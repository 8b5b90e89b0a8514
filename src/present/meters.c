#include "present/meters.h"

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

static struct meter read_meter(const struct query *query, const struct column_spec *spec,
                               const struct series *series)
{
    const bool is_live = query->subject.is_live;
    const double span = series->end - series->start;
    const bool is_rate = spec->unit == UNIT_BYTES_PER_SECOND || spec->unit == UNIT_PERCENT;
    const char *kind = "";
    double value = series_value(series, series->last);
    if (series->history.is_flow) {
        const int parts = is_live ? RECENT_PARTS : 1;
        value = curve_of_share(series, parts).values[parts - 1];
    } else if (!is_live && is_rate && span > 0) {
        kind = "mean ";
        value = (double)series->area / decimal_unit(series->places) / span;
    } else if (!is_live && series->peak != series->last) {
        kind = "peak ";
        value = series_value(series, series->peak);
    }
    const bool is_share = series->history.is_flow || spec->unit == UNIT_PERCENT;
    return (struct meter){label_printf("%s%s", is_share ? "" : kind, spec->meter),
                          is_share ? format_share(value, 100) : format_amount(value, spec->unit),
                          spec, series};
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
            while (series && same < count && strcmp(meters[same].spec->meter, spec->meter) != 0)
                same++;
            if (series && same == count)
                meters[count++] = read_meter(query, spec, series);
        }
    }
    return count;
}

struct curve meter_trend(const struct meter *meter, int length)
{
    return meter->series->history.is_flow           ? curve_of_share(meter->series, length)
           : meter->spec->samples_major_collections ? curve_of_steps(meter->series, length)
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

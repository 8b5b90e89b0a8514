/* Fills a graph's layers with a value for each x. */
#include <math.h>
#include <stdlib.h>

#include "present/plot.h"

enum { FURTHEST_BREAKDOWN = 128 /* slices */ };

/* The layers that one series fills: the bands of a panel, or a single total. */
struct source {
    const struct plot *plot;
    const struct panel *panel;
    const struct series *series;
    struct layer *layers;
    size_t count;
    bool is_banded;
    double *times; /* by x, or NULL */
};

double plot_x(const struct plot *plot, double time)
{
    const double x =
        floor((time - plot->range.from) / (plot->range.to - plot->range.from) * plot->width + 1e-9);
    return time <= plot->range.to ? MIN(x, plot->width - 1) : MAX(x, plot->width);
}

double plot_time(const struct plot *plot, double x)
{
    return plot->range.from + x / plot->width * (plot->range.to - plot->range.from);
}

static bool is_on_plot(const struct plot *plot, double x)
{
    return x >= 0 && x < plot->width;
}

static void split_exactly(const struct source *source, size_t slice, double *values)
{
    const struct series *series = source->series;
    const struct sample sample = history_sample(&series->history, slice);
    if (!source->is_banded) {
        values[0] = source->layers[0].is_haze ? 0 : series_value(series, sample.total);
        for (size_t i = 0; source->layers[0].is_haze && i < sample.count; i++)
            values[0] += sample.keys[i] == source->layers[0].part
                             ? series_value(series, sample.values[i])
                             : 0;
        return;
    }

    const struct panel *panel = source->panel;
    int64_t sums[MAX_TOP + 1];
    int64_t unlisted = sample.total;
    memset(sums, 0, source->count * sizeof *sums);
    for (size_t i = 0; i < sample.count; i++) {
        const size_t layer = panel->layer_of_name[sample.keys[i]];
        unlisted = add_saturating(unlisted, -sample.values[i]);
        if (layer != NOT_DRAWN)
            sums[layer] = add_saturating(sums[layer], sample.values[i]);
    }
    const double scale = 1 / decimal_unit(series->places);
    for (size_t i = 0; i < source->count; i++) {
        const bool takes_unlisted = source->layers[i].name == REST_NAME && !panel->is_narrowed;
        values[i] = ((double)sums[i] + (takes_unlisted ? (double)unlisted : 0)) * scale;
    }
}

static bool lacks_breakdown(const struct source *source, size_t slice)
{
    if (!source->is_banded || source->panel->estimated == NO_NAME)
        return false;
    const struct sample sample = history_sample(&source->series->history, slice);
    bool lacks = sample.total == 0;
    for (size_t i = 0; i < sample.count && !lacks; i++)
        lacks = sample.keys[i] == source->panel->estimated && sample.values[i] > 0;
    return lacks;
}

/* A sample without a breakdown gets the proportions of the nearest ones on either side with one. */
static void split_slice(const struct source *source, size_t slice, double *values)
{
    const struct history *history = &source->series->history;
    if (!lacks_breakdown(source, slice)) {
        split_exactly(source, slice, values);
        return;
    }
    size_t sides[] = {slice, slice};
    while (sides[0] < history->count && slice - sides[0] < FURTHEST_BREAKDOWN &&
           lacks_breakdown(source, sides[0]))
        sides[0]--;
    while (sides[1] < history->count && sides[1] - slice < FURTHEST_BREAKDOWN &&
           lacks_breakdown(source, sides[1]))
        sides[1]++;
    double weights[2];
    for (size_t side = 0; side < 2; side++) {
        const bool is_found = sides[side] < history->count && !lacks_breakdown(source, sides[side]);
        weights[side] = is_found ? 1 / fabs((double)sides[side] - (double)slice) : 0;
    }
    split_exactly(source, slice, values);
    for (size_t i = 0; i < source->count && weights[0] + weights[1] > 0; i++)
        values[i] = 0;
    for (size_t side = 0; side < 2; side++) {
        if (weights[side] == 0)
            continue;
        double known[MAX_TOP + 1];
        split_exactly(source, sides[side], known);
        for (size_t i = 0; i < source->count; i++)
            values[i] += known[i] * weights[side] / (weights[0] + weights[1]) *
                         (double)history->slices[slice].total /
                         (double)history->slices[sides[side]].total;
    }
    for (size_t i = 0; i < source->count && source->series->places == 0; i++)
        values[i] = round(values[i]);
}

/* What decides which of a column's samples is shown. */
static double prominence(const struct source *source, const double *values)
{
    double sum = 0;
    for (size_t i = 0; i < source->count; i++)
        sum += source->panel->fits_selection && source->layers[i].name == REST_NAME ? 0 : values[i];
    return sum;
}

struct anchor {
    double x;
    double time;
    double values[MAX_TOP + 1];
};

/* Draws from the earlier anchor, which may be NULL, up to and including the later one. */
static void join(const struct source *source, const struct anchor *from, const struct anchor *to,
                 bool holds)
{
    const int first = (int)CLAMP(from ? from->x + 1 : to->x, 0, source->plot->width);
    const int last = (int)CLAMP(to->x, -1, source->plot->width - 1);
    for (int x = first; x <= last; x++) {
        double along = from ? (x - from->x) / (to->x - from->x) : 1;
        if (holds)
            along = x == to->x;
        else if (source->layers[0].is_stepped)
            along = along > 0.5;
        for (size_t i = 0; i < source->count; i++)
            source->layers[i].values[x] =
                along >= 1 || !from ? to->values[i]
                                    : from->values[i] + along * (to->values[i] - from->values[i]);
    }
    if (source->times && is_on_plot(source->plot, to->x))
        source->times[(int)to->x] = to->time;
}

static void extend(const struct source *source, const struct anchor *anchor, int from, int to)
{
    for (int x = MAX(from, 0); x <= MIN(to, source->plot->width - 1); x++) {
        for (size_t i = 0; i < source->count; i++)
            source->layers[i].values[x] = anchor->values[i];
    }
}

static double slice_x(const struct source *source, double time, double slice_width)
{
    const double start = slice_width > 0 ? floor(time / slice_width + 1e-9) * slice_width : time;
    const double x = plot_x(source->plot, start);
    return time >= source->plot->range.from ? MAX(x, 0) : MIN(x, -1);
}

/* Each x shows the real sample with the highest total; between samples, the line from one to the
 * next. */
static void sample_levels(const struct source *source, double slice_width)
{
    const struct series *series = source->series;
    const struct history *history = &series->history;
    /* An overlay has few samples, and a slope between two of them would be made up. */
    const bool holds =
        slice_width > 0 || (source->layers[0].is_context && source->layers[0].is_stepped);
    struct anchor anchors[2];
    struct anchor *best = &anchors[0];
    const struct anchor *previous = NULL;
    double values[MAX_TOP + 1];
    for (size_t i = 0; i < history->count; i++) {
        const double time = history->slices[i].time;
        const double x = slice_x(source, time, slice_width);
        split_slice(source, i, values);
        for (size_t j = 0; j < source->count && time >= series->start && time <= series->end; j++)
            source->layers[j].peak = MAX(source->layers[j].peak, values[j]);

        const bool is_new = i == 0 || x != best->x;
        if (is_new && i > 0) {
            join(source, previous, best, holds);
            previous = best;
            best = &anchors[best == &anchors[0]];
        }
        if (is_new || prominence(source, values) > prominence(source, best->values)) {
            best->x = x;
            best->time = time;
            memcpy(best->values, values, source->count * sizeof *values);
        }
    }
    if (history->count == 0)
        return;
    join(source, previous, best, holds);
    const double end =
        MIN(plot_x(source->plot, history->slices[history->count - 1].end), source->plot->width);
    if (is_on_plot(source->plot, best->x))
        extend(source, best, (int)best->x, (int)end);
    /* The last step gets half a gap like the others, but on the plot's edge that may be nothing. */
    if (source->layers[0].is_stepped && !holds && previous && best->x == source->plot->width - 1)
        extend(source, best, (int)best->x - source->plot->width / 200, (int)best->x);
    /* A lone sample has no width of its own. A lone snapshot is all that there is to see. */
    const int reach = source->plot->width / (source->panel->spec.is_of_snapshots ? 1 : 8);
    if (!previous && is_on_plot(source->plot, best->x))
        extend(source, best, (int)best->x - reach, (int)best->x + reach);
}

/* Wide enough for an x, for a slice of thinned history, and on the grid that the slices are on. */
static double bucket_width(const struct plot *plot, const struct series *series, double slice_width)
{
    const struct history *history = &series->history;
    const double span = plot->range.to - plot->range.from;
    const double least =
        MAX(MAX(span / plot->width, history->width), span / (double)MAX(history->count, 1) / 2);
    const double step = slice_width > 0 ? slice_width : history->step;
    return step * exp2(MAX(ceil(log2(least / step) - 1e-9), 0));
}

static void sample_flows(const struct source *source, double bucket)
{
    const struct history *history = &source->series->history;
    const struct plot *plot = source->plot;
    size_t next = 0;
    double summed_bucket = NAN;
    struct anchor sums = {0};
    const double first_bucket = floor(source->series->start / bucket + 1e-9);
    const double last_bucket = floor(source->series->end / bucket + 1e-9);
    for (int x = 0; x < plot->width && source->series->samples > 0; x++) {
        /* The last x shows the last bucket, even one that has only just begun. */
        double here = floor(plot_time(plot, x + 0.5) / bucket);
        if (x == plot_x(plot, source->series->end))
            here = MAX(here, last_bucket);
        if (x == 0 && here == first_bucket + 1)
            here = first_bucket;
        if (here < first_bucket || here > last_bucket)
            continue;
        if (here != summed_bucket)
            memset(sums.values, 0, source->count * sizeof *sums.values);
        for (; next < history->count && floor(history->slices[next].time / bucket + 1e-9) <= here;
             next++) {
            double values[MAX_TOP + 1];
            const double time = history->slices[next].time;
            split_slice(source, next, values);
            for (size_t i = 0;
                 i < source->count && time >= source->series->start && time <= source->series->end;
                 i++) {
                sums.values[i] += values[i];
                source->layers[i].value += values[i];
            }
        }
        summed_bucket = here;
        extend(source, &sums, x, x);
        for (size_t i = 0; i < source->count; i++)
            source->layers[i].peak = MAX(source->layers[i].peak, sums.values[i]);
        if (source->times)
            source->times[x] = plot_time(plot, x + 0.5);
    }
}

static void read_level_at_cursor(const struct source *source, const struct view *view)
{
    const struct series *series = source->series;
    const struct history *history = &series->history;
    if (series->samples == 0)
        return;
    size_t slice = history_nearest(history, view->has_cursor ? view->cursor : series->end);
    while (!view->has_cursor && slice + 1 < history->count &&
           history->slices[slice + 1].time <= series->end)
        slice++;
    double values[MAX_TOP + 1];
    split_slice(source, slice, values);

    for (size_t i = 0; i < source->count; i++) {
        struct layer *layer = &source->layers[i];
        const size_t band =
            layer->name == REST_NAME
                ? NO_BAND
                : series_band_of(series, layer->is_haze ? layer->part : layer->name);
        layer->value = values[i];
        layer->is_value_estimated = lacks_breakdown(source, slice) && values[i] > 0;
        layer->is_approximate =
            series->is_approximate || (layer->name == REST_NAME && history->width > 0);
        if (band != NO_BAND)
            layer->peak = series_value(series, series_band_peak(series, band));
        else if (!source->is_banded)
            layer->peak = series_value(series, series->peak);
    }
}

static void sample_source(const struct source *source, struct panel *panel, const struct view *view)
{
    const struct plot *plot = source->plot;
    for (size_t i = 0; i < source->count; i++) {
        struct layer *layer = &source->layers[i];
        layer->values = xresize(NULL, (size_t)plot->width, sizeof *layer->values);
        for (int x = 0; x < plot->width; x++)
            layer->values[x] = source->series ? NAN : layer->peak;
    }
    if (!source->series)
        return;
    if (!source->series->history.is_flow) {
        sample_levels(source, panel->spec.step > 0 ? 0 : view->slice);
        read_level_at_cursor(source, view);
        return;
    }
    if (panel->bucket == 0)
        panel->bucket = bucket_width(plot, source->series, view->slice);
    sample_flows(source, panel->bucket);
    for (size_t i = 0; i < source->count && plot->cursor_x >= 0; i++) {
        const double value = source->layers[i].values[plot->cursor_x];
        source->layers[i].value = isnan(value) ? 0 : value;
    }
}

/* Between sparse snapshots, garbage is what a census finds above the other layers. */
static void fill_in_garbage(const struct plot *plot, struct panel *panel, struct query *query)
{
    const size_t last = panel->layer_count - 1;
    const size_t column = run_column_named(query->run, "census");
    if (panel->layer_count == 0 || panel->layers[last].slot != SLOT_GARBAGE ||
        column == NO_COLUMN || panel->series->samples < 2)
        return;
    struct layer total = {.name = NO_NAME, .series = query_series(query, column)};
    if (total.series->samples < 2 * panel->series->samples)
        return;
    sample_source(&(struct source){plot, panel, total.series, &total, 1}, panel, query->view);
    struct layer *garbage = &panel->layers[last];
    for (int x = 0; x < plot->width; x++) {
        const double above = total.values[x] - plot_haze_top(panel, last - 1, x);
        if (isnan(plot->sample_times[x]) && !isnan(above))
            garbage->values[x] = MAX(above, 0);
    }
    free(total.values);
}

static struct time_range axis_range(const struct plot *plot, struct query *query)
{
    const struct view *view = query->view;
    const struct series *main = plot->panels[0].series;
    struct time_range data = query->extent;
    if (main->history.is_flow && (plot->panels[0].spec.step > 0 || query_is_tree(query)))
        data.to = MAX(data.to, main->end + main->history.step);
    const struct series *before = query_baseline_series(query);
    if (before && before->samples > 0 && view->window == 0)
        data = (struct time_range){MIN(data.from, before->start), MAX(data.to, before->end)};

    /* An axis that starts a hair after zero would only lose its first label. */
    if (data.from > 0 && data.from < (data.to - data.from) / 25 &&
        query->run->spec.time_unit != UNIT_ROWS)
        data.from = 0;

    struct time_range range = {MAX(view->range.from, data.from), MIN(view->range.to, data.to)};
    if (view->window > 0 && range.to - range.from > view->window) {
        /* Scrolling by whole columns keeps the picture from shimmering. */
        const double column = view->window / plot->width;
        range.to = query->subject.is_live ? ceil(range.to / column) * column : range.to;
        range.from = range.to - view->window;
    } else if (query->subject.is_live && range.to >= data.to) {
        /* With room to grow into, an update redraws only the newest columns. */
        range.to = MIN(view->range.to,
                       range.from + MAX(view->window, axis_round_up(range.to - range.from)));
    }
    if (range.to - range.from > fabs(range.from) * 1e-13)
        return range;
    /* A single moment. No clock reads less than zero. */
    if (range.from >= 0 && range.from < 1e6)
        return (struct time_range){0, range.from > 0 ? 2 * range.from : 1};
    const double margin = MAX(1, fabs(range.from) * 1e-9);
    return (struct time_range){range.from - margin, range.from + margin};
}

static void find_landmarks(struct plot *plot, const struct query *query)
{
    const struct series *main = plot->panels[0].series;
    const double cursor = plot_x(plot, query->view->cursor);
    const double peak = plot_x(plot, main->peak_time);
    if (query->view->has_cursor)
        plot->cursor_x = (int)CLAMP(cursor, 0, plot->width - 1);
    if (main->samples > 1 && !main->history.is_flow && is_on_plot(plot, peak))
        plot->peak_x = (int)peak;
    /* A rough series has lost the slices' spans, but its source has not. */
    const struct series *source = query->run->columns[query->columns[0]]->series;
    const double width =
        main->is_approximate && source ? source->history.width : main->history.width;
    if (width > (plot->range.to - plot->range.from) / plot->width)
        plot->slice_span = width;
}

void plot_sample(struct plot *plot, struct query *query, int width)
{
    plot->width = MAX(width, 1);
    plot->range = axis_range(plot, query);
    plot->sample_times = xresize(NULL, (size_t)plot->width, sizeof *plot->sample_times);
    for (int x = 0; x < plot->width; x++)
        plot->sample_times[x] = NAN;
    find_landmarks(plot, query);

    for (size_t p = 0; p < plot->panel_count; p++) {
        struct panel *panel = &plot->panels[p];
        for (size_t i = 0; i < panel->layer_count;) {
            const bool is_banded = i < panel->band_layer_count;
            const struct source source = {
                plot,
                panel,
                panel->layers[i].series,
                &panel->layers[i],
                is_banded ? panel->band_layer_count : 1,
                is_banded,
                p == 0 && i == 0 ? plot->sample_times : NULL,
            };
            sample_source(&source, panel, query->view);
            i += source.count;
        }
        for (size_t i = 0; i < panel->band_layer_count; i++)
            panel->total += panel->layers[i].value;
        fill_in_garbage(plot, panel, query);
    }
}

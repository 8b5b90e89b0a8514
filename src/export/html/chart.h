/* One graph of the page: what it draws at first, and what else a reader may choose. */
#ifndef HEAPTOP_EXPORT_HTML_CHART_H
#define HEAPTOP_EXPORT_HTML_CHART_H

#include "export/html/markup.h"
#include "present/plot.h"

struct chart {
    struct query *query;
    struct plot plot;     /* of one panel */
    struct layer *extras; /* bands that are part of the panel's rest until they are chosen */
    size_t extra_count;
    int rows; /* as for plot_scale */

    int *knots; /* the x of each sample and each bend; between them, every layer is straight */
    size_t knot_count;
    int resting_x; /* whose values the legend has while nothing is pointed at; or -1 */
};

static inline size_t chart_layer_count(const struct chart *chart)
{
    return chart->plot.panels[0].layer_count + chart->extra_count;
}

/* The panel's layers, and after them the extras. */
static inline const struct layer *chart_layer(const struct chart *chart, size_t index)
{
    const struct panel *panel = &chart->plot.panels[0];
    return index < panel->layer_count ? &panel->layers[index]
                                      : &chart->extras[index - panel->layer_count];
}

static inline double chart_resting_value(const struct chart *chart, const struct layer *layer)
{
    return chart->resting_x < 0 ? layer->value : layer->values[chart->resting_x];
}

/* Where a time is on the plot, from 0 to 1. */
static inline double chart_position(const struct chart *chart, double time)
{
    return (time - chart->plot.range.from) / (chart->plot.range.to - chart->plot.range.from);
}

/* "2.5 s", "row 12" */
struct label chart_moment(const struct chart *chart, double time);
/* Whether a layer's value at one of the main samples may come from between two of its own. */
bool chart_is_estimate(const struct chart *chart, const struct layer *layer);
/* The JSON that chart.js draws from. It has no text from the input. */
void chart_write_data(struct html *html, const struct chart *chart);

#endif

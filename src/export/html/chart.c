/* The graphs over time, as they look before a reader has touched them. */
#include "export/html/chart.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "export/html/sections.h"
#include "format/band_name.h"
#include "present/caption.h"

enum {
    HEIGHT = 1000 /* of the SVG */,
    MOST_MARKERS = 150,
    LEGEND_CELLS = 48,
    FLOW_KNOTS_APART = 8
};
enum { MARKER_BYTES = 20 * KIB, LEGEND_BYTES = 40 * KIB };

/* Bands are chosen as for a graph of this many rows of text, as in a picture. */
enum { CHOOSING_ROWS = 40 };

struct chart_size {
    const char *class;
    size_t entries; /* of the legend at first */
    size_t offered; /* bands that a reader can choose among */
    int rows;
    int values; /* of all layers together */
    int widest;
    int time_ticks;
};

static const struct chart_size large = {"large", 16, 40, 24, 40000, 2400, 6};
static const struct chart_size small = {"small", 5, 0, 6, 1200, 300, 4};

static bool is_straight_at(const struct chart *chart, int x)
{
    for (size_t i = 0; i < chart_layer_count(chart); i++) {
        const double *values = chart_layer(chart, i)->values + x;
        const int missing = !!isnan(values[-1]) + !!isnan(values[0]) + !!isnan(values[1]);
        const double bend = fabs(values[-1] + values[1] - 2 * values[0]);
        if (missing % 3 != 0 || bend > 1e-9 * fabs(values[0]))
            return false;
    }
    return true;
}

static void find_knots(struct chart *chart)
{
    const struct plot *plot = &chart->plot;
    const bool is_flow = plot->panels[0].bucket > 0;
    chart->knots = xcalloc((size_t)plot->width, sizeof *chart->knots);
    for (int x = 0; x < plot->width; x++) {
        const bool is_sample =
            !isnan(plot->sample_times[x]) && (!is_flow || x % FLOW_KNOTS_APART == 0);
        if (is_sample || x == 0 || x == plot->width - 1 || !is_straight_at(chart, x))
            chart->knots[chart->knot_count++] = x;
    }
}

static size_t layer_named(const struct panel *panel, name_id name)
{
    size_t index = 0;
    while (index < panel->band_layer_count && panel->layers[index].name != name)
        index++;
    return index;
}

/* Each takes a colour that is used least, and not that of the band which it would lie under. */
static void colour_extras(struct chart *chart, size_t palette_size)
{
    const struct panel *panel = &chart->plot.panels[0];
    size_t uses[MAX_PALETTE] = {0};
    int above = SLOT_REST;
    for (size_t i = 0; i < panel->band_layer_count; i++) {
        if (panel->layers[i].slot >= 0)
            uses[above = panel->layers[i].slot]++;
    }
    for (struct layer *extra = chart->extras; extra < chart->extras + chart->extra_count; extra++) {
        for (int slot = 0; slot < (int)palette_size; slot++) {
            if (slot != above && (extra->slot == above || uses[slot] < uses[extra->slot]))
                extra->slot = slot;
        }
        uses[extra->slot]++;
    }
}

/* They are sampled together with their own rest, so that each x shows the same sample. */
static void add_extras(struct chart *chart, const struct html *html, size_t offered)
{
    const struct panel *usual = &chart->plot.panels[0];
    struct view view = *chart->query->view;
    view.top = offered;
    struct query query = {&view};
    struct plot plot;
    query_update(&query, chart->query->subject);
    plot_choose(&plot, &query,
                (struct plot_limits){MAX_TOP, 1, chart->rows, theme_palette(html->theme)});
    plot_sample(&plot, &query, chart->plot.width);
    chart->extras = xcalloc(plot.panels[0].band_layer_count, sizeof *chart->extras);
    for (size_t i = 0; i < plot.panels[0].band_layer_count; i++) {
        struct layer *layer = &plot.panels[0].layers[i];
        if (layer_named(usual, layer->name) < usual->band_layer_count)
            continue;
        struct layer *extra = &chart->extras[chart->extra_count++];
        *extra = *layer;
        extra->series = usual->series;
        extra->suspect = verdict_find(query_verdict(chart->query), layer->name);
        layer->values = NULL;
        layer->label = (struct buffer){0};
    }
    colour_extras(chart, html->theme->palette_size);
    plot_free(&plot);
    query_free(&query);
}

static struct chart chart_new(const struct html *html, struct query *query,
                              const struct chart_size *size)
{
    struct chart chart = {query, .rows = size->rows};
    plot_choose(&chart.plot, query,
                (struct plot_limits){size->entries, 1, CHOOSING_ROWS, theme_palette(html->theme)});
    /* The columns that need another scale get graphs of their own. */
    chart.plot.columns_left_out = 0;
    struct panel *panel = &chart.plot.panels[0];
    const bool has_extras = size->offered > panel->band_layer_count && panel->is_banded &&
                            layer_named(panel, REST_NAME) < panel->band_layer_count &&
                            !query_roles(query)->has_selection;
    const size_t layers = has_extras ? size->offered : MAX(panel->layer_count, 1);
    plot_sample(&chart.plot, query, MIN(size->values / (int)layers, size->widest));
    plot_scale(panel, &chart.plot, query, size->rows);
    if (has_extras)
        add_extras(&chart, html, size->offered);
    find_knots(&chart);
    const int peak = chart.plot.peak_x;
    chart.resting_x = peak >= 0 && !isnan(chart.plot.sample_times[peak]) ? peak : -1;
    return chart;
}

static void chart_free(struct chart *chart)
{
    for (size_t i = 0; i < chart->extra_count; i++) {
        free(chart->extras[i].values);
        buffer_free(&chart->extras[i].label);
    }
    free(chart->extras);
    free(chart->knots);
    plot_free(&chart->plot);
}

static double top_of_layer(const struct chart *chart, size_t index, int x)
{
    const struct panel *panel = &chart->plot.panels[0];
    if (panel->layers[index].is_haze)
        return plot_haze_top(panel, index, x);
    double top = plot_height(panel, chart->query->view, index, x);
    for (size_t i = index + 1; i < panel->layer_count && !panel->layers[index].is_line; i++) {
        const double height = plot_height(panel, chart->query->view, i, x);
        top += layer_is_stacked(&panel->layers[i]) && height > 0 ? height : 0;
    }
    return top;
}

/* Each area reaches down to the axis and the next is painted over it, so no seams show. */
static void write_path(struct html *html, const struct chart *chart, size_t index)
{
    const struct panel *panel = &chart->plot.panels[0];
    const struct layer *layer = &panel->layers[index];
    bool has_begun = false;
    html_write(html, "<path class=\"%s%s\" style=\"--colour:%s\" d=\"",
               layer->is_line ? "line" : "area", layer->slot == SLOT_OUTLINE ? " dashed" : "",
               html_slot_colour(html, layer->slot).text);
    for (size_t k = 0; k < chart->knot_count; k++) {
        const int x = chart->knots[k];
        const double top = top_of_layer(chart, index, x);
        if (isnan(top))
            continue;
        if (!has_begun)
            html_write(html, "M");
        if (!has_begun && !layer->is_line)
            html_write(html, "%d %d", x, HEIGHT);
        has_begun = true;
        html_write(html, " %d %d", x,
                   (int)lround(HEIGHT * (1 - CLAMP(axis_position(&panel->axis, top), 0, 1))));
    }
    if (has_begun && !layer->is_line)
        html_write(html, "V%d", HEIGHT);
    html_write(html, "\"/>\n");
}

/* Those that stand apart. A marker's text has the room up to the next one. */
static void write_markers(struct html *html, const struct chart *chart, bool are_ticks)
{
    const struct run *run = chart->query->run;
    double next = INFINITY;
    html_allow(html, MARKER_BYTES);
    for (size_t i = run->marker_count; i-- > 0 && html_has_room(html);) {
        const double at = chart_position(chart, run->markers[i].time);
        if (run->markers[i].is_tick != are_ticks || at < 0 || at > 1 ||
            next - at < 1.0 / MOST_MARKERS)
            continue;
        const struct str text =
            utf8_head(names_text(&run->labels, run->markers[i].text), LEGEND_CELLS);
        html_write(html,
                   "<span class=\"%s\" style=\"--at:%.7f;--size:%.7f\" title=\"%.*s\">%.*s</span>",
                   are_ticks ? "tick" : "marker", at, MIN(next, 1) - at, STR_ARG(text),
                   are_ticks ? 0 : (int)text.length, text.at);
        next = at;
    }
}

static void write_plot(struct html *html, const struct chart *chart, const struct chart_size *size)
{
    const struct plot *plot = &chart->plot;
    const struct panel *panel = &plot->panels[0];
    html_write(html, "<div class=\"plot\"><div class=\"scale\">");
    for (const struct tick *tick = panel->axis.ticks;
         tick < panel->axis.ticks + panel->axis.tick_count; tick++)
        html_write(html, "<span style=\"--at:%.7f\">%s</span>",
                   axis_position(&panel->axis, tick->value), tick->label.text);
    html_write(html, "</div>\n<svg viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">\n",
               plot->width - 1, HEIGHT);
    for (size_t i = panel->layer_count; i-- > 0;) {
        if (panel->layers[i].is_haze)
            write_path(html, chart, i);
    }
    for (size_t i = 0; i < panel->layer_count; i++) {
        if (!panel->layers[i].is_haze)
            write_path(html, chart, i);
    }
    html_write(html, "</svg>\n");
    if (size == &large) {
        html_write(html, "<div class=\"markers\">");
        write_markers(html, chart, true);
        write_markers(html, chart, false);
        html_write(html, "</div>\n");
    }
    html_write(html, "<div class=\"times\">");
    const struct axis times = caption_time_axis(chart->query, plot->range, size->time_ticks);
    for (size_t i = 0; i < times.tick_count; i++)
        html_write(html, "<span style=\"--at:%.7f\">%s</span>",
                   chart_position(chart, times.ticks[i].value), times.ticks[i].label.text);
    html_write(html, "</div><p class=\"clock\">%s</p></div>\n",
               caption_time_name(chart->query, plot->range).text);
}

static void write_entry(struct html *html, const struct chart *chart, size_t index)
{
    const struct panel *panel = &chart->plot.panels[0];
    const struct layer *layer = chart_layer(chart, index);
    const bool is_extra = index >= panel->layer_count;
    const struct names *names = &chart->query->run->names;
    const double value = chart_resting_value(chart, layer);
    const bool is_dark = layer->slot >= 0 && !rgb_is_light(theme_colour(html->theme, layer->slot));
    html_write(html, "<li class=\"%s%s%s%s\" style=\"--colour:%s\"",
               layer->is_line ? "line" : "area", layer->slot == SLOT_OUTLINE ? " dashed" : "",
               is_dark           ? " dark"
               : layer->slot < 0 ? " neutral"
                                 : "",
               is_extra ? " extra" : "", html_slot_colour(html, layer->slot).text);
    if (layer->name < names->count)
        html_write(html, " data-band=\"%zu\"", (size_t)layer->name);
    if (layer->name < names->count && html_has_room(html))
        html_write(html, " title=\"%.*s\"",
                   STR_ARG(band_name_without_id(names_text(names, layer->name))));
    struct buffer name = {0};
    caption_shorten(buffer_str(&layer->label), LEGEND_CELLS, "…", &name);
    html_write(html,
               "><label><input type=\"checkbox\" autocomplete=\"off\" disabled%s><span "
               "class=\"name\">%.*s</span></label>",
               is_extra ? "" : " checked",
               STR_ARG(str_head(buffer_str(&name), 4 * (size_t)LEGEND_CELLS)));
    buffer_free(&name);
    if (layer->suspect && chart->query == html->query)
        html_write(html, "<span class=\"%s\" title=\"%s\">▲</span>",
                   html_role_class(layer->suspect_role),
                   caption_suspect(chart->query, layer->suspect).text);
    html_write(
        html, "<span class=\"value\">%s</span></li>\n",
        isnan(value)
            ? ""
            : format_estimate(value, panel->spec.unit, chart_is_estimate(chart, layer)).text);
}

static void write_legend(struct html *html, const struct chart *chart)
{
    const struct panel *panel = &chart->plot.panels[0];
    html_write(html, "<div class=\"legend\"><p><span class=\"moment\">");
    if (chart->resting_x >= 0) {
        const double time = chart->plot.sample_times[chart->resting_x];
        html_write(html, "at %s%s", time == panel->series->peak_time ? "the peak, " : "",
                   chart_moment(chart, time).text);
    } else {
        html_write(html, "%s",
                   chart->query->view->has_cursor ? "at the cursor"
                   : panel->bucket > 0            ? "in all"
                                                  : "last");
    }
    html_write(html, "</span></p><ul>\n");
    html_allow(html, LEGEND_BYTES);
    for (size_t i = 0; i < chart_layer_count(chart); i++)
        write_entry(html, chart, i);
    html_write(html, "</ul></div>\n");
}

static void tell_if_thinned(struct html *html, const struct chart *chart)
{
    const struct panel *panel = &chart->plot.panels[0];
    size_t points = 0;
    for (int x = 0; x < chart->plot.width; x++)
        points += isnan(chart->plot.sample_times[x]) ? 0 : 1;
    if (panel->bucket == 0 && points < panel->series->samples)
        html_write(html,
                   "<p class=\"help\">The graph has %s of the %s. Of those that lie close "
                   "together, it has the highest.</p>\n",
                   format_grouped(points).text,
                   format_plural(panel->series->samples, "sample").text);
}

static void write_chart(struct html *html, struct query *query, const struct chart_size *size)
{
    struct chart chart = chart_new(html, query, size);
    struct buffer caption = {0};
    caption_panel(query, &chart.plot, 0, &caption);
    html_write(html,
               "<figure class=\"chart %s\"><figcaption><span title=\"%s\">%s</span></figcaption>\n",
               size->class, buffer_text(&caption), buffer_text(&caption));
    write_plot(html, &chart, size);
    write_legend(html, &chart);
    if (size == &large)
        tell_if_thinned(html, &chart);
    chart_write_data(html, &chart);
    html_write(html, "</figure>\n");
    buffer_free(&caption);
    chart_free(&chart);
}

void html_write_graph(struct html *html)
{
    write_chart(html, html->query, &large);
}

void html_write_small_graph(struct html *html, struct query *query)
{
    write_chart(html, query, &small);
}

/* A graph's numbers for the script, with every scale and label that zooming can call for. */
#include <math.h>
#include <stdlib.h>

#include "export/html/chart.h"
#include "export/json_writer.h"
#include "present/caption.h"

/* Each scale is this part of the one before. */
static const double scale_ratio = 0.75;
enum {
    SCALES_PER_ROW = 2,
    TICKS_PER_STRETCH = 4,
    KNOTS_PER_STRETCH = 4,
    FEWEST_STRETCHES = 8,
    MOST_STRETCHES = 128
};

bool chart_is_estimate(const struct chart *chart, const struct layer *layer)
{
    const struct panel *panel = &chart->plot.panels[0];
    const struct series *own = layer->series;
    return own && (own->is_approximate || (panel->is_banded && panel->estimated != NO_NAME) ||
                   own->samples != panel->series->samples || own->end != panel->series->end);
}

struct label chart_moment(const struct chart *chart, double time)
{
    return label_printf("%s%s", chart->query->run->spec.time_unit == UNIT_ROWS ? "row " : "",
                        caption_moment(chart->query, time).text);
}

static void add_value(struct json_writer *json, const char *key, double value)
{
    if (!isfinite(value))
        json_null(json, key);
    else
        json_number(json, key, label_printf("%.*g", value == round(value) ? 12 : 7, value));
}

static void add_layers(struct json_writer *json, const struct chart *chart)
{
    const size_t usual = chart->plot.panels[0].layer_count;
    json_begin_array(json, "layers");
    for (size_t i = 0; i < chart_layer_count(chart); i++) {
        const struct layer *layer = chart_layer(chart, i);
        json_begin_object(json, NULL);
        json_text(json, "shape",
                  layer->is_line   ? STR("line")
                  : layer->is_haze ? STR("haze")
                                   : STR("area"));
        json_text(json, "part",
                  i >= usual                 ? STR("extra")
                  : layer->is_context        ? STR("context")
                  : layer->name == REST_NAME ? STR("rest")
                                             : STR("band"));
        json_bool(json, "isEstimate", chart_is_estimate(chart, layer));
        add_value(json, "resting", chart_resting_value(chart, layer));
        json_begin_array(json, "values");
        for (size_t k = 0; k < chart->knot_count; k++)
            add_value(json, NULL, layer->values[chart->knots[k]]);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

/* A knot that is only a bend has no moment, and cannot be pointed at. */
static void add_knots(struct json_writer *json, const struct chart *chart)
{
    json_count(json, "width", (uint64_t)chart->plot.width);
    json_begin_array(json, "knots");
    for (size_t k = 0; k < chart->knot_count; k++)
        json_count(json, NULL, (uint64_t)chart->knots[k]);
    json_end_array(json);
    json_begin_array(json, "moments");
    for (size_t k = 0; k < chart->knot_count; k++) {
        const double bucket = chart->plot.panels[0].bucket;
        double time = chart->plot.sample_times[chart->knots[k]];
        time = bucket > 0 ? floor(time / bucket) * bucket : time;
        json_text(json, NULL, isnan(time) ? STR("") : str_of(chart_moment(chart, time).text));
    }
    json_end_array(json);
}

static void add_tick(struct json_writer *json, double position, const struct tick *tick)
{
    json_begin_array(json, NULL);
    json_number(json, NULL, label_printf("%.6g", position));
    json_text(json, NULL, str_of(tick->label.text));
    json_end_array(json);
}

static void add_scale(struct json_writer *json, const struct axis *axis)
{
    json_begin_object(json, NULL);
    add_value(json, "low", axis->low);
    add_value(json, "high", axis->high);
    json_bool(json, "isLog", axis->is_log);
    json_begin_array(json, "ticks");
    for (size_t i = 0; i < axis->tick_count; i++)
        add_tick(json, axis_position(axis, axis->ticks[i].value), &axis->ticks[i]);
    json_end_array(json);
    json_end_object(json);
}

/* The panel's own, and then ever smaller ones, unless the user has chosen how it is scaled. */
static void add_scales(struct json_writer *json, const struct chart *chart)
{
    const struct panel *panel = &chart->plot.panels[0];
    const struct view *view = chart->query->view;
    const bool is_free = panel->axis.low == 0 && !panel->axis.is_log && view->max.value <= 0;
    struct axis_request request = {
        .high = panel->axis.high,
        .unit = view->is_percent && panel->is_banded ? UNIT_PERCENT : panel->spec.unit,
        .rows = chart->rows,
    };
    double previous = panel->axis.high;
    json_begin_array(json, "scales");
    add_scale(json, &panel->axis);
    for (int i = 0; is_free && i < SCALES_PER_ROW * chart->rows; i++) {
        request.high *= scale_ratio;
        const struct axis axis = axis_for_values(request);
        if (axis.high < previous)
            add_scale(json, &axis);
        previous = MIN(previous, axis.high);
    }
    json_end_array(json);
}

/* The ticks of the whole time, then those of its halves, of its quarters, and so on. */
static void add_time_ticks(struct json_writer *json, const struct chart *chart)
{
    const struct plot *plot = &chart->plot;
    const size_t most =
        CLAMP(chart->knot_count / KNOTS_PER_STRETCH, FEWEST_STRETCHES, MOST_STRETCHES);
    json_begin_array(json, "times");
    for (size_t stretches = 1; stretches <= most; stretches *= 2) {
        const double width = plot->width / (double)stretches;
        double previous = -INFINITY;
        json_begin_array(json, NULL);
        for (size_t i = 0; i < stretches; i++) {
            const struct time_range range = {plot_time(plot, width * (double)i),
                                             plot_time(plot, width * (double)(i + 1))};
            const struct axis axis = caption_time_axis(chart->query, range, TICKS_PER_STRETCH);
            for (size_t j = 0; j < axis.tick_count; j++) {
                if (axis.ticks[j].value > previous)
                    add_tick(json, chart_position(chart, axis.ticks[j].value), &axis.ticks[j]);
                previous = MAX(previous, axis.ticks[j].value);
            }
        }
        json_end_array(json);
    }
    json_end_array(json);
}

/* Each is the least value that is written in a multiple, then that multiple and its suffix. */
static void add_multiples(struct json_writer *json, enum unit unit)
{
    double previous = 0;
    json_begin_array(json, "multiples");
    for (int power = -6; power <= 19; power++) {
        const double value = strtod(label_printf("1e%d", power).text, NULL);
        const struct multiple multiple = unit_multiple(unit, value);
        if (multiple.size == previous)
            continue;
        json_begin_array(json, NULL);
        add_value(json, NULL,
                  previous == 0                                              ? 0
                  : unit_multiple(unit, multiple.size).size == multiple.size ? multiple.size
                                                                             : value);
        add_value(json, NULL, multiple.size);
        json_text(json, NULL, str_of(multiple.suffix));
        json_end_array(json);
        previous = multiple.size;
    }
    json_end_array(json);
}

void chart_write_data(struct html *html, const struct chart *chart)
{
    const struct panel *panel = &chart->plot.panels[0];
    html_write(html, "<script type=\"application/json\">");
    struct json_writer json = json_writer_new(html->file);
    json_begin_object(&json, NULL);
    json_bool(&json, "isPercent", chart->query->view->is_percent && panel->is_banded);
    add_multiples(&json, panel->spec.unit);
    add_scales(&json, chart);
    add_time_ticks(&json, chart);
    add_knots(&json, chart);
    add_layers(&json, chart);
    json_end_object(&json);
    json_writer_free(&json);
    html_write(html, "</script>\n");
}

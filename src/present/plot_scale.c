/* Fits a panel's vertical scale to what its layers reach. */
#include <math.h>

#include "present/plot.h"

/* A haze is cut off at this many times the stack, which must stay readable. */
enum { TALLEST_HAZE = 4 };

double plot_height(const struct panel *panel, const struct view *view, size_t layer, int x)
{
    const double value = panel->layers[layer].values[x];
    /* On the scale of a small selection, the rest would be a wall. */
    if (panel->fits_selection && panel->layers[layer].name == REST_NAME)
        return NAN;
    if (!view->is_percent || !panel->is_banded || isnan(value))
        return value;
    double total = 0;
    for (size_t i = 0; i < panel->band_layer_count; i++)
        total += MAX(panel->layers[i].values[x], 0);
    return total > 0 ? 100 * MAX(value, 0) / total : 0;
}

double plot_haze_top(const struct panel *panel, size_t layer, int x)
{
    double top = 0;
    for (size_t i = 0; i <= layer; i++) {
        if (i < panel->band_layer_count ||
            (panel->layers[i].is_haze && panel->layers[i].values[x] > 0))
            top += panel->layers[i].values[x];
    }
    return top;
}

/* Zero unless there are several. Decades far below it would only show how the bands began. */
static double lowest_band_peak(const struct panel *panel)
{
    double lowest = INFINITY;
    for (size_t i = 0; i < panel->band_layer_count; i++)
        lowest = panel->layers[i].peak > 0 ? MIN(lowest, panel->layers[i].peak) : lowest;
    return panel->band_layer_count > 1 && !isinf(lowest) ? lowest : 0;
}

void plot_scale(struct panel *panel, const struct plot *plot, const struct query *query, int rows)
{
    const struct view *view = query->view;
    const bool is_percent = view->is_percent && panel->is_banded;
    struct axis_request request = {
        .low = view->is_log || view->bottom == BOTTOM_OF_DATA ? INFINITY : 0,
        .leaves_zero = view->bottom == BOTTOM_OF_DATA,
        .unit = is_percent ? UNIT_PERCENT : panel->spec.unit,
        .high = view->bottom == BOTTOM_ZERO ? 0 : -INFINITY,
        .rows = rows,
        .is_log = view->is_log,
    };
    double haze = 0;
    for (int x = 0; x < plot->width; x++) {
        double stacked = 0;
        for (size_t i = panel->layer_count; i-- > 0;) {
            const struct layer *layer = &panel->layers[i];
            double height = plot_height(panel, view, i, x);
            if (layer->is_haze && plot_haze_top(panel, i, x) > haze)
                haze = plot_haze_top(panel, i, x);
            if (isnan(height) || layer->is_haze)
                continue;
            if (!layer->is_line)
                height = stacked += MAX(height, 0);
            request.high = MAX(request.high, height);
            if (height > 0 || !view->is_log)
                request.low = MIN(request.low, height);
        }
    }

    if (view->is_log && !is_percent)
        request.low = MAX(request.low, lowest_band_peak(panel) / 10);
    request.high = isinf(request.high) ? 0 : request.high;
    if (haze > request.high)
        request.high = MIN(haze, TALLEST_HAZE * request.high);
    double max = 0;
    if (panel == &plot->panels[0] && view->max.value > 0 &&
        quantity_in_unit(view->max, request.unit, &max)) {
        request.high = max;
        request.is_fixed = true;
    } else if (is_percent && !panel->fits_selection) {
        request.high = 100;
        request.is_fixed = true;
    } else if (query->subject.is_live && view->bottom == BOTTOM_ZERO) {
        const double multiple = unit_multiple(request.unit, request.high).size;
        request.high = axis_round_up(request.high / multiple) * multiple;
    }
    request.low = MIN(request.low, request.high);
    request.is_fixed_low = panel == &plot->panels[0] && view->bottom == BOTTOM_GIVEN &&
                           quantity_in_unit(view->min, request.unit, &request.low);
    panel->axis = axis_for_values(request);
}

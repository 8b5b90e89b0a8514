/*
 * The numbers of a graph over time, for any width in cells or pixels. It is made in three steps,
 * since the legend's size decides the width: plot_choose, plot_sample, plot_scale.
 */
#ifndef HEAPTOP_PRESENT_PLOT_H
#define HEAPTOP_PRESENT_PLOT_H

#include "present/axis.h"
#include "present/theme.h"
#include "query/query.h"

/* The name of the layer that holds every band that is not drawn. */
#define REST_NAME (NO_NAME - 1)
enum { MAX_PANELS = 8 };

struct layer {
    name_id name; /* of a band; REST_NAME; or NO_NAME for a whole column */
    struct buffer label;
    int slot;
    bool is_line;
    bool is_selected;
    bool is_context; /* an overlay or the baseline, which is no part of the total */
    bool is_haze;    /* context that lies on top of the stack: one band of the account */
    name_id part;    /* that band */
    bool is_stepped;
    const struct series *series; /* NULL for a saved baseline's level line */
    const struct suspect *suspect;
    enum role suspect_role;

    double *values; /* by x; NaN where there is no data */
    double value;   /* at the cursor; without one, the last of a level and the sum of a flow */
    double peak;
    bool is_approximate;
    bool is_value_estimated;
};

/* One vertical scale. Stacked layers come first, from the top of the stack down. */
struct panel {
    struct column_spec spec; /* of its first column */
    const struct series *series;
    bool is_banded;
    bool is_narrowed; /* bands that thinning has summed are not in its rest */
    bool fits_selection;
    bool is_beside; /* its column is none of the chosen ones, so the view's marks are not for it */
    name_id estimated; /* the band that is shared out among the others, or NO_NAME */
    struct layer *layers;
    size_t layer_count;
    size_t layer_capacity;
    size_t band_layer_count; /* with the rest */
    uint16_t *layer_of_name;
    size_t name_count;

    double total;  /* of the band layers' values */
    double bucket; /* the time that a flow's value sums, or zero for each sample */
    struct axis axis;
};

enum { NOT_DRAWN = UINT16_MAX };

struct plot {
    struct panel panels[MAX_PANELS];
    size_t panel_count;
    size_t columns_left_out;
    bool lists_hazes; /* in the legend; they are the last layers */

    int width;
    struct time_range range; /* of the axis */
    double *sample_times;    /* by x: of the main column's sample that is shown there, or NaN */
    double slice_span;       /* the longest time for which one visible slice stands, if thinned */
    int cursor_x;            /* or -1 */
    int peak_x;              /* or -1 */
};

/* What there is room for. */
struct plot_limits {
    size_t entries; /* of the legend */
    size_t panels;
    int rows; /* of text that the panels are as tall as */
    struct palette palette;
};

void plot_choose(struct plot *plot, struct query *query, struct plot_limits limits);
/* Instead, for a column beside the chosen ones: those of its bands, at most MAX_TOP, and the rest.
 */
void plot_choose_beside(struct plot *plot, struct query *query, size_t column,
                        const struct str *names, size_t count, struct palette palette);
void plot_sample(struct plot *plot, struct query *query, int width);
void plot_scale(struct panel *panel, const struct plot *plot, const struct query *query, int rows);
void plot_free(struct plot *plot);

/* Of those that the legend lists. */
size_t plot_layer_count(const struct plot *plot);
/* Any number; only 0 to width - 1 is on the plot. */
double plot_x(const struct plot *plot, double time);
double plot_time(const struct plot *plot, double x);
/* What is drawn for a layer at x: in percent, if the view asks for it. */
double plot_height(const struct panel *panel, const struct view *view, size_t layer, int x);
/* How high the stack reaches with the hazes up to that layer; NaN where there is no stack. */
double plot_haze_top(const struct panel *panel, size_t layer, int x);

static inline bool layer_is_stacked(const struct layer *layer)
{
    return !layer->is_line && !layer->is_haze;
}

#endif

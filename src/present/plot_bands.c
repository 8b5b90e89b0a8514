#include "present/plot_bands.h"

#include <math.h>
#include <stdlib.h>

#include "present/colours.h"
#include "present/finding_text.h"

/* How many are looked at. A thick band is seldom further down, whatever the order. */
enum { CANDIDATES = 40 };

/* While a run is live, a band passes another only by this margin, so the order does not flicker. */
static const double overtaking_margin = 0.1;
/* In rows. A cell has two colours but only one texture. */
static const double thinnest_colour = 0.75;
static const double thinnest_texture = 1.25;
/* Of the height. However brief, a spike like this must say whose it is. */
static const double tall_spike = 0.25;
/* Of the thinnest, for a band that a live run is already showing. */
static const double thinnest_kept = 0.7;

static bool overtakes(const struct query *query, const struct series *series, size_t band,
                      size_t other)
{
    const double score = rank_score(series, other, query->view->order);
    return rank_score(series, band, query->view->order) > score + fabs(score) * overtaking_margin;
}

/* Starts from the previous frame's order, and moves a band only for a clear reason. */
static void steady_order(const struct query *query, const struct series *series, size_t *bands,
                         size_t count)
{
    size_t *places = xcalloc(count, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        int slot;
        const size_t band = bands[i];
        size_t place;
        if (!colour_memory_recall(query->colours, series_band_name(series, band), &place, &slot) ||
            place == NO_PLACE)
            place = MAX_TOP + i;
        size_t at = i;
        for (; at > 0 && places[at - 1] > place; at--) {
            places[at] = places[at - 1];
            bands[at] = bands[at - 1];
        }
        places[at] = place;
        bands[at] = band;
    }
    for (size_t i = 1; i < count; i++) {
        const size_t band = bands[i];
        const bool is_new = places[i] >= MAX_TOP;
        const double score = rank_score(series, band, query->view->order);
        size_t at = i;
        for (; at > 0 && (is_new ? score > rank_score(series, bands[at - 1], query->view->order)
                                 : overtakes(query, series, band, bands[at - 1]));
             at--)
            bands[at] = bands[at - 1];
        bands[at] = band;
    }
    free(places);
}

/* What the graph's height stands for. */
struct scale {
    struct window totals[SKETCH_WINDOWS]; /* of what is drawn */
    size_t window_count;
    double span;
    bool has_gaps; /* in which no band is known */
};

static struct scale measure_scale(struct query *query, const size_t *bands, size_t count)
{
    const struct view *view = query->view;
    const struct series *series = query_main_series(query);
    const struct band_roles *roles = query_roles(query);
    struct scale scale = {.has_gaps = series_unattributed_band(series) != NO_BAND};
    scale.window_count = series_total_windows(series, scale.totals);
    const bool is_partial = roles->is_narrowed || roles->hidden_count > 0 || view->as_lines;
    for (size_t i = 0; i < count && is_partial; i++) {
        struct window windows[SKETCH_WINDOWS];
        series_band_windows(series, bands[i], windows);
        for (size_t at = 0; at < scale.window_count; at++) {
            const double below = i == 0 ? 0 : scale.totals[at].high;
            scale.totals[at].high =
                view->as_lines ? MAX(below, windows[at].high) : below + windows[at].high;
        }
    }
    for (size_t at = 0; at < scale.window_count; at++)
        scale.span = MAX(scale.span, scale.totals[at].high);
    if (view->max.value > 0 && !view->is_percent)
        quantity_in_unit(view->max, query_spec(query)->unit, &scale.span);
    return scale;
}

/* As parts of the graph's height. */
struct thickness {
    double usual; /* where it is more than a trace of itself */
    double most;
    double spike; /* its highest sample */
};

static struct thickness measure_band(struct query *query, const struct scale *scale, size_t band)
{
    const struct series *series = query_main_series(query);
    if (series->history.is_flow) {
        const double share = series_band_sum(series, band) / series_value(series, series->sum);
        return (struct thickness){share, share, share};
    }
    struct window windows[SKETCH_WINDOWS];
    double parts[SKETCH_WINDOWS];
    struct thickness thickness = {0};
    series_band_windows(series, band, windows);
    for (size_t at = 0; at < scale->window_count; at++) {
        const double whole = query->view->is_percent ? scale->totals[at].high : scale->span;
        const double low = scale->has_gaps ? windows[at].high : windows[at].low;
        parts[at] = whole > 0 ? (low + windows[at].high) / 2 / whole : 0;
        thickness.most = MAX(thickness.most, parts[at]);
        thickness.spike = MAX(thickness.spike, whole > 0 ? windows[at].high / whole : 0);
    }
    size_t present = 0;
    for (size_t at = 0; at < scale->window_count; at++) {
        thickness.usual += parts[at] > thickness.most / 10 ? parts[at] : 0;
        present += parts[at] > thickness.most / 10;
    }
    /* A thin blip is no layer. */
    thickness.usual /= (double)MAX(present, MAX(scale->window_count / 6, 1));
    return thickness;
}

static bool leads_a_finding(struct query *query, size_t band)
{
    const name_id name = query_main_series(query)->bands[band].name;
    const struct finding *finding = finding_of_band(query, name);
    return finding && finding->bands[0] == name;
}

static bool is_thick(struct query *query, const struct scale *scale, struct plot_limits limits,
                     size_t band)
{
    const struct series *series = query_main_series(query);
    size_t place;
    int slot;
    const bool is_shown =
        query->subject.is_live &&
        colour_memory_recall(query->colours, series_band_name(series, band), &place, &slot);
    const double least = (limits.palette.colours ? thinnest_colour : thinnest_texture) *
                         (is_shown ? thinnest_kept : 1) / limits.rows;
    const struct thickness thickness = measure_band(query, scale, band);
    return thickness.usual >= least ||
           (thickness.spike >= tall_spike && !query->view->is_percent) ||
           (thickness.most >= least && leads_a_finding(query, band));
}

static size_t keep_thick(struct query *query, struct plot_limits limits, size_t *bands,
                         size_t count)
{
    const struct scale scale = measure_scale(query, bands, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (is_thick(query, &scale, limits, bands[i]))
            bands[kept++] = bands[i];
    }
    return kept;
}

/* Cuts from the end, but a leak is worth more than a larger band that lies still. */
static size_t cut_to(struct query *query, size_t *bands, size_t count, size_t most)
{
    for (size_t i = count; i-- > 1 && count > most;) {
        if (!leads_a_finding(query, bands[i]))
            memmove(&bands[i], &bands[i + 1], (--count - i) * sizeof *bands);
    }
    return MIN(count, most);
}

size_t plot_estimated_band(struct query *query)
{
    const size_t band = series_unattributed_band(query_main_series(query));
    const struct band_roles *roles = query_roles(query);
    const bool is_asked_for =
        band != NO_BAND && (roles->of_band[band] == BAND_SELECTED ||
                            (roles->of_band[band] == BAND_PLAIN && roles->is_narrowed));
    return is_asked_for ? NO_BAND : band;
}

size_t *plot_bands(struct query *query, struct plot_limits limits, size_t *count)
{
    const struct view *view = query->view;
    const struct series *series = query_main_series(query);
    const struct band_roles *roles = query_roles(query);
    bool *eligible = xcalloc(series->band_count, sizeof *eligible);
    const size_t estimated = plot_estimated_band(query);
    size_t visible = 0;
    for (size_t band = 0; band < series->band_count; band++) {
        if (band == estimated)
            continue;
        eligible[band] =
            roles->of_band[band] == (roles->has_selection ? BAND_SELECTED : BAND_PLAIN);
        visible += roles->of_band[band] <= BAND_SELECTED;
    }
    const size_t top = MIN(view->top, (size_t)MAX_TOP);
    size_t *bands =
        rank_bands(series, view->order, eligible,
                   top == 0 ? CANDIDATES : top + (view->order == SORT_NAME ? 0 : 4), count);
    free(eligible);
    if (query->subject.is_live && view->order != SORT_NAME)
        steady_order(query, series, bands, *count);
    if (top > 0) {
        *count = MIN(*count, top);
        return bands;
    }

    /* What was asked for by name is drawn however thin, and a logarithm makes thin bands thick. */
    if (!roles->has_selection && !view->is_log && visible > 1)
        *count = keep_thick(query, limits, bands, *count);
    const bool fits_all = *count == visible && visible <= limits.entries;
    const size_t room = fits_all ? visible : MAX(limits.entries, 2) - 1;
    *count =
        cut_to(query, bands, *count,
               MIN(room, roles->has_selection ? limits.palette.size : limits.palette.most_bands));
    return bands;
}

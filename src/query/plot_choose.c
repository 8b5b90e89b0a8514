/* Decides a graph's panels, and which bands get a layer of their own. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "query/colours.h"
#include "query/finding_text.h"
#include "query/plot.h"

enum { SUSPECTS_ALWAYS_DRAWN = 3, LONGEST_LABEL = 4096 };

/* While a run is live, a band passes another only by this margin, so the order does not flicker. */
static const double overtaking_margin = 0.1;

static struct layer *add_layer(struct panel *panel, const struct series *series, struct str label,
                               int slot)
{
    RESERVE(panel->layers, panel->layer_capacity, panel->layer_count + 1);
    struct layer *layer = &panel->layers[panel->layer_count++];
    *layer = (struct layer){.name = NO_NAME,
                            .slot = slot,
                            .series = series,
                            .count = NAN,
                            .is_stepped = panel->spec.stepped};
    buffer_add(&layer->label, str_head(label, LONGEST_LABEL));
    return layer;
}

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

static void mark_suspect(struct query *query, struct layer *layer, name_id name)
{
    layer->suspect = verdict_find(query_verdict(query), name);
    layer->suspect_role = layer->suspect ? suspect_role(query, layer->suspect) : ROLE_PLAIN;
}

/* A leak is seldom among the largest bands, so the first suspects take the last places. */
static void admit_suspects(const struct verdict *verdict, const struct series *series,
                           const bool *eligible, size_t *bands, size_t count)
{
    size_t free_end = count;
    for (size_t i = 0; i < MIN(verdict->count, MIN(count / 2, (size_t)SUSPECTS_ALWAYS_DRAWN));
         i++) {
        const size_t band = series_band_of(series, verdict->suspects[i].name);
        size_t at = 0;
        while (at < count && bands[at] != band)
            at++;
        while (free_end > 0 && verdict_find(verdict, series->bands[bands[free_end - 1]].name))
            free_end--;
        if (at == count && band != NO_BAND && eligible[band] && free_end > 0)
            bands[--free_end] = band;
    }
}

static size_t *choose_bands(struct query *query, const struct series *series,
                            const struct band_roles *roles, size_t room, size_t *count)
{
    const struct view *view = query->view;
    bool *eligible = xcalloc(series->band_count, sizeof *eligible);
    size_t visible = 0;
    for (size_t band = 0; band < series->band_count; band++) {
        eligible[band] =
            roles->of_band[band] == (roles->has_selection ? BAND_SELECTED : BAND_PLAIN);
        visible += roles->of_band[band] <= BAND_SELECTED;
    }
    const size_t fitting = visible > room ? MAX(room, 2) - 1 : visible;
    const size_t top =
        view->top > 0 ? MIN(view->top, (size_t)MAX_TOP) : MIN(fitting, (size_t)DEFAULT_TOP);

    const bool steadies = query->subject.is_live && view->order != SORT_NAME;
    size_t *bands = rank_bands(series, view->order, eligible, steadies ? top + 4 : top, count);
    if (steadies)
        steady_order(query, series, bands, *count);
    *count = MIN(*count, top);
    if (view->top == 0 && view->order != SORT_NAME)
        admit_suspects(query_verdict(query), series, eligible, bands, *count);
    free(eligible);
    return bands;
}

/* An id is shown only where two bands would read alike without it. */
static struct str band_label(const struct series *series, const size_t *bands, size_t count,
                             size_t index)
{
    const struct str name = series_band_name(series, bands[index]);
    for (size_t i = 0; i < count; i++) {
        if (i != index && str_equal(band_name_without_id(series_band_name(series, bands[i])),
                                    band_name_without_id(name)))
            return name;
    }
    return band_name_without_id(name);
}

static void add_rest(struct panel *panel, size_t band_count)
{
    struct layer *rest = add_layer(panel, panel->series, STR("other"), SLOT_REST);
    rest->name = REST_NAME;
    if (band_count > 0)
        buffer_printf(&rest->label, " (%s)", format_grouped(band_count).text);
}

static void add_band_layers(struct panel *panel, struct query *query, struct plot_limits limits)
{
    const struct series *series = panel->series;
    const struct band_roles *roles = query_roles(query);
    size_t count;
    size_t *bands = choose_bands(query, series, roles, limits.entries, &count);
    struct str names[MAX_TOP];
    int slots[MAX_TOP] = {0};
    for (size_t i = 0; i < count; i++)
        names[i] = series_band_name(series, bands[i]);
    if (!limits.is_trial)
        colour_memory_assign(query->colours, names, count, limits.slots, slots);

    size_t undrawn = 0;
    for (size_t band = 0; band < series->band_count; band++)
        undrawn += roles->of_band[band] <= BAND_SELECTED;
    undrawn -= count;
    /* Selected bands stand on the axis, where they can be read; otherwise the thin ones do. */
    const bool has_rest = undrawn > 0 || (series->is_approximate && !roles->is_narrowed);
    if (has_rest && roles->has_selection)
        add_rest(panel, undrawn);
    const size_t first = panel->layer_count;
    for (size_t i = 0; i < count; i++) {
        struct layer *layer =
            add_layer(panel, series, band_label(series, bands, count, i), slots[i]);
        layer->name = series->bands[bands[i]].name;
        layer->is_selected = roles->has_selection;
        if (!layer->is_selected && str_is(names[i], UNATTRIBUTED_BAND))
            layer->slot = SLOT_REST;
        mark_suspect(query, layer, layer->name);
    }
    if (has_rest && !roles->has_selection)
        add_rest(panel, undrawn);

    const size_t rest = !has_rest ? NOT_DRAWN : first > 0 ? 0 : count;
    panel->name_count = series->names->count;
    panel->layer_of_name = xresize(NULL, panel->name_count, sizeof *panel->layer_of_name);
    for (size_t name = 0; name < panel->name_count; name++) {
        const size_t band = series_band_of(series, (name_id)name);
        const bool is_out =
            band == NO_BAND ? roles->is_narrowed : roles->of_band[band] > BAND_SELECTED;
        panel->layer_of_name[name] = (uint16_t)(is_out ? NOT_DRAWN : rest);
    }
    for (size_t i = 0; i < count; i++)
        panel->layer_of_name[panel->layers[first + i].name] = (uint16_t)(first + i);
    for (size_t i = 0; i < panel->layer_count; i++)
        panel->layers[i].is_line = query->view->as_lines;
    panel->band_layer_count = panel->layer_count;
    panel->is_banded = true;
    panel->is_narrowed = roles->is_narrowed;
    panel->fits_selection = query->view->fits_selection && roles->selected_count > 0;
    free(bands);
}

static struct layer *add_column_layer(struct panel *panel, struct query *query, size_t column,
                                      int slot)
{
    const struct column *source = query->run->columns[column];
    struct layer *layer =
        add_layer(panel, query_series(query, column), str_of(source->spec.name), slot);
    layer->is_stepped = source->spec.stepped;
    mark_suspect(query, layer, source->own_band);
    return layer;
}

static bool is_flow(const struct column_spec *spec)
{
    return spec->kind != COLUMN_LEVEL;
}

static bool share_a_scale(const struct column_spec *a, const struct column_spec *b)
{
    return a->unit == b->unit && is_flow(a) == is_flow(b) && a->kind < COLUMN_CLOCK &&
           b->kind < COLUMN_CLOCK;
}

/* Lines that help to read the main column: the heap's size over its census, and the baseline. */
static void add_context(struct panel *panel, struct query *query)
{
    const struct run *run = query->run;
    if (query->view->is_percent || panel->is_narrowed || panel->fits_selection)
        return;

    const struct series *before = query_baseline_series(query);
    const struct comparison *saved =
        before || query_is_tree(query) ? NULL : query_comparison(query, NULL);
    if (before || (saved && !query->subject.baseline->run)) {
        struct layer *line = add_layer(
            panel, before, before ? STR("baseline") : STR("baseline's peak"), SLOT_OUTLINE);
        line->is_line = line->is_context = true;
        line->peak = line->value = before ? 0 : decimal_value(saved->before);
        return;
    }

    /* In neutral inks, which no band has. */
    const bool has_overlays = query->column_count == 1 &&
                              query->columns[0] == run_default_column(run) &&
                              !panel->spec.is_measured;
    int slot = SLOT_OUTLINE;
    for (size_t i = 0; has_overlays && i < run->column_count; i++) {
        if (run->columns[i]->spec.overlay && i != query->columns[0] &&
            run_column_has_data(run, i)) {
            struct layer *line = add_column_layer(panel, query, i, slot);
            line->is_line = line->is_context = true;
            /* Over a census it has the same samples, and slopes with it. */
            line->is_stepped = !panel->is_banded;
            slot = SLOT_REST;
        }
    }
}

static size_t context_count(struct query *query, const struct panel *panel)
{
    struct panel trial = {.spec = panel->spec};
    add_context(&trial, query);
    for (size_t i = 0; i < trial.layer_count; i++)
        buffer_free(&trial.layers[i].label);
    free(trial.layers);
    return trial.layer_count;
}

static void fill_panel(struct plot *plot, struct query *query, size_t first, bool *is_placed,
                       struct plot_limits limits)
{
    struct panel *panel = &plot->panels[plot->panel_count++];
    const struct column *column = query->run->columns[query->columns[first]];
    *panel =
        (struct panel){.spec = column->spec, .series = query_series(query, query->columns[first])};
    size_t members = 0;
    for (size_t i = first + 1; i < query->column_count; i++)
        members += share_a_scale(&column->spec, &query->run->columns[query->columns[i]]->spec);

    if (first == 0 && members == 0 && (spec_has_bands(&column->spec) || column_is_tree(column))) {
        const size_t others = query->column_count - 1 + context_count(query, panel);
        limits.entries = limits.entries > others ? limits.entries - others : 1;
        add_band_layers(panel, query, limits);
    } else {
        for (size_t i = first; i < query->column_count; i++) {
            if (i > first &&
                !share_a_scale(&column->spec, &query->run->columns[query->columns[i]]->spec))
                continue;
            struct layer *layer =
                add_column_layer(panel, query, query->columns[i], (int)i % limits.slots);
            layer->is_line = members > 0 || query->view->as_lines || layer->series->lowest < 0;
            is_placed[i] = true;
        }
    }
    if (first == 0)
        add_context(panel, query);
}

void plot_choose(struct plot *plot, struct query *query, struct plot_limits limits)
{
    bool is_placed[MAX_COLUMNS] = {false};
    *plot = (struct plot){.cursor_x = -1, .peak_x = -1};
    for (size_t i = 0; i < query->column_count; i++) {
        if (is_placed[i])
            continue;
        if (plot->panel_count < MIN(limits.panels, (size_t)MAX_PANELS) &&
            query_series(query, query->columns[i]))
            fill_panel(plot, query, i, is_placed, limits);
        else
            plot->columns_left_out++;
    }
}

size_t plot_layer_count(const struct plot *plot)
{
    size_t count = 0;
    for (size_t i = 0; i < plot->panel_count; i++)
        count += plot->panels[i].layer_count;
    return count;
}

void plot_free(struct plot *plot)
{
    for (size_t i = 0; i < plot->panel_count; i++) {
        struct panel *panel = &plot->panels[i];
        for (size_t j = 0; j < panel->layer_count; j++) {
            buffer_free(&panel->layers[j].label);
            free(panel->layers[j].values);
        }
        free(panel->layers);
        free(panel->layer_of_name);
    }
    free(plot->sample_times);
    *plot = (struct plot){0};
}

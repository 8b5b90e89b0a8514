/* Decides a graph's panels, and their layers. */
#include <math.h>
#include <stdlib.h>

#include "present/band_label.h"
#include "present/colours.h"
#include "present/finding_text.h"
#include "present/plot_bands.h"

enum { LONGEST_LABEL = 4096, THINNEST_HAZE = 40 /* one part in so many of the stack */ };

enum { MOST_HAZES = 2, HAZES_LISTED_FROM = 8 /* entries */ };

/* An overlay that needs a taller scale than this is left to its meter. */
static const double highest_overlay = 1.25;

static struct layer *add_layer(struct panel *panel, const struct series *series, struct str label,
                               int slot)
{
    RESERVE(panel->layers, panel->layer_capacity, panel->layer_count + 1);
    struct layer *layer = &panel->layers[panel->layer_count++];
    *layer = (struct layer){
        .name = NO_NAME, .slot = slot, .series = series, .is_stepped = panel->spec.stepped};
    buffer_add(&layer->label, str_head(label, LONGEST_LABEL));
    return layer;
}

static void mark_suspect(struct query *query, struct layer *layer, name_id name)
{
    layer->suspect = verdict_find(query_verdict(query), name);
    layer->suspect_role = layer->suspect ? suspect_role(query, layer->suspect) : ROLE_PLAIN;
}

/* By size over the whole run, a brief band can rank low and yet tower over those that are drawn. */
static bool are_others_smaller(const struct panel *panel, struct query *query)
{
    const struct series *series = panel->series;
    const struct band_roles *roles = query_roles(query);
    if (query->view->order != SORT_SIZE || roles->has_selection || panel->layer_count == 0)
        return false;
    int64_t lowest = INT64_MAX;
    for (size_t i = 0; i < panel->layer_count; i++)
        lowest =
            MIN(lowest, series_band_peak(series, series_band_of(series, panel->layers[i].name)));
    size_t higher = 0;
    for (size_t band = 0; band < series->band_count; band++)
        higher += roles->of_band[band] == BAND_PLAIN &&
                  series->bands[band].name != panel->estimated &&
                  series_band_peak(series, band) >= lowest;
    return higher <= panel->layer_count;
}

static void add_rest(struct panel *panel, struct query *query, size_t band_count)
{
    const struct label label = band_count == 0 ? label_printf("other")
                               : are_others_smaller(panel, query)
                                   ? label_printf("%s smaller", format_grouped(band_count).text)
                                   : format_plural(band_count, "other");
    add_layer(panel, panel->series, str_of(label.text), SLOT_REST)->name = REST_NAME;
}

static void add_bands(struct panel *panel, struct query *query, const size_t *bands, size_t count,
                      struct colour_request colouring)
{
    const struct series *series = panel->series;
    struct named_band named[MAX_TOP] = {{0}};
    struct str names[MAX_TOP];
    for (size_t i = 0; i < count; i++) {
        named[i] = (struct named_band){query->run, query->columns[0], series->bands[bands[i]].name};
        names[i] = series_band_name(series, bands[i]);
    }
    struct buffer labels[MAX_TOP] = {{0}};
    int slots[MAX_TOP];
    colouring.names = names;
    colouring.count = count;
    band_labels(named, count, query->view->has_whole_names, labels);
    colours_assign(query->colours, colouring, slots);

    for (size_t i = 0; i < count; i++) {
        struct layer *layer = add_layer(panel, series, buffer_str(&labels[i]), slots[i]);
        layer->name = named[i].name;
        layer->is_selected = query_roles(query)->has_selection;
        mark_suspect(query, layer, layer->name);
        buffer_free(&labels[i]);
    }
}

static void add_band_layers(struct panel *panel, struct query *query, struct plot_limits limits)
{
    const struct series *series = panel->series;
    const struct band_roles *roles = query_roles(query);
    size_t count;
    size_t *bands = plot_bands(query, limits, &count);
    const size_t estimated = plot_estimated_band(query);
    panel->estimated = estimated == NO_BAND ? NO_NAME : series->bands[estimated].name;
    size_t undrawn = 0;
    for (size_t band = 0; band < series->band_count; band++)
        undrawn += roles->of_band[band] <= BAND_SELECTED && band != estimated;
    undrawn -= count;
    /* Selected bands stand on the axis, where they can be read; otherwise the thin ones do. */
    const bool has_rest = undrawn > 0 || (series->is_approximate && !roles->is_narrowed);
    if (has_rest && roles->has_selection)
        add_rest(panel, query, undrawn);
    const size_t first = panel->layer_count;
    add_bands(panel, query, bands, count,
              (struct colour_request){.beside_rest = !has_rest              ? NO_PLACE
                                                     : roles->has_selection ? 0
                                                                            : count - 1,
                                      .palette = limits.palette,
                                      .is_excerpt = roles->has_selection || roles->is_narrowed ||
                                                    roles->hidden_count > 0});
    if (has_rest && !roles->has_selection)
        add_rest(panel, query, undrawn);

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

static bool fits_under_top(struct query *query, const struct panel *panel, size_t column)
{
    const struct series *overlay = query_series(query, column);
    return series_value(overlay, overlay->peak) <=
           highest_overlay * series_value(panel->series, panel->series->peak);
}

/* What the heap holds beside the live data, if it is thick enough to see. */
static void add_hazes(struct panel *panel, struct query *query)
{
    static const struct {
        enum account_part part;
        int slot;
    } hazes[MOST_HAZES] = {{ACCOUNT_PINNED_SLACK, SLOT_SLACK}, {ACCOUNT_GARBAGE, SLOT_GARBAGE}};
    const size_t column = run_column_named(query->run, "account");
    if (!panel->spec.is_of_snapshots || !panel->is_banded || column == NO_COLUMN ||
        query->column_count > 1 || query->view->as_lines || query->view->is_percent ||
        panel->is_narrowed || panel->fits_selection || query_roles(query)->hidden_count > 0)
        return;
    const struct series *account = query_series(query, column);
    for (size_t i = 0; i < COUNT_OF(hazes); i++) {
        const struct str word = str_of(account_part_words[hazes[i].part]);
        const name_id name = names_find(&query->run->names, word);
        const size_t band = name == NO_NAME ? NO_BAND : series_band_of(account, name);
        if (band == NO_BAND ||
            series_band_peak(account, band) < panel->series->peak / THINNEST_HAZE)
            continue;
        struct layer *layer = add_layer(panel, account, word, hazes[i].slot);
        layer->is_haze = layer->is_context = true;
        layer->part = name;
    }
}

/* Lines that help to read the main column: the baseline, or the residency over live data. */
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

    /* Over bands they would hide the top one. In neutral inks, which no column has. */
    const bool has_overlays = query->column_count == 1 &&
                              query->columns[0] == run_default_column(run) &&
                              !panel->spec.is_measured && !panel->is_banded;
    int slot = SLOT_OUTLINE;
    for (size_t i = 0; has_overlays && i < run->column_count; i++) {
        if (run->columns[i]->spec.overlay && i != query->columns[0] &&
            run_column_has_data(run, i) && fits_under_top(query, panel, i)) {
            struct layer *line = add_column_layer(panel, query, i, slot);
            line->is_line = line->is_context = true;
            line->is_stepped = true;
            slot = SLOT_REST;
        }
    }
}

static size_t context_count(struct query *query, const struct panel *panel)
{
    struct panel trial = {.spec = panel->spec, .series = panel->series, .is_banded = true};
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
        /* In a short legend, an owner is worth more than a haze, which bears its own name. */
        const size_t hazes = limits.entries >= HAZES_LISTED_FROM ? MOST_HAZES : 0;
        plot->lists_hazes = hazes > 0;
        limits.entries -= column->spec.is_of_snapshots ? hazes : 0;
        limits.entries = limits.entries > others ? limits.entries - others : 1;
        add_band_layers(panel, query, limits);
    } else {
        for (size_t i = first; i < query->column_count; i++) {
            if (i > first &&
                !share_a_scale(&column->spec, &query->run->columns[query->columns[i]]->spec))
                continue;
            struct layer *layer =
                add_column_layer(panel, query, query->columns[i], (int)(i % limits.palette.size));
            layer->is_line = members > 0 || query->view->as_lines || layer->series->lowest < 0;
            is_placed[i] = true;
        }
    }
    if (first == 0) {
        add_context(panel, query);
        add_hazes(panel, query);
    }
}

void plot_choose(struct plot *plot, struct query *query, struct plot_limits limits)
{
    bool is_placed[MAX_COLUMNS] = {false};
    *plot = (struct plot){.cursor_x = -1, .peak_x = -1};
    limits.rows = MAX(limits.rows / (int)CLAMP(query->column_count, 1, limits.panels), 1);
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

void plot_choose_beside(struct plot *plot, struct query *query, size_t column,
                        const struct str *names, size_t count, struct palette palette)
{
    const struct series *series = query_series(query, column);
    *plot = (struct plot){.panel_count = 1, .cursor_x = -1, .peak_x = -1};
    struct panel *panel = &plot->panels[0];
    *panel = (struct panel){query->run->columns[column]->spec, series, .is_banded = true,
                            .is_beside = true, .estimated = NO_NAME};
    int slots[MAX_TOP];
    colours_assign(NULL, (struct colour_request){names, count, count - 1, palette}, slots);
    panel->name_count = series->names->count;
    panel->layer_of_name = xresize(NULL, panel->name_count, sizeof *panel->layer_of_name);
    for (size_t name = 0; name < panel->name_count; name++)
        panel->layer_of_name[name] = (uint16_t)count;
    for (size_t i = 0; i < count; i++) {
        const name_id name = names_find(series->names, names[i]);
        add_layer(panel, series, names[i], slots[i])->name = name;
        panel->layer_of_name[name] = (uint16_t)i;
    }
    add_layer(panel, series, STR("others"), SLOT_REST)->name = REST_NAME;
    panel->band_layer_count = panel->layer_count;
}

size_t plot_layer_count(const struct plot *plot)
{
    size_t count = 0;
    for (size_t i = 0; i < plot->panel_count; i++) {
        for (size_t j = 0; j < plot->panels[i].layer_count; j++)
            count += plot->lists_hazes || !plot->panels[i].layers[j].is_haze;
    }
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

/* Every band in a table. */
#include <math.h>

#include "cells/areas.h"
#include "cells/list.h"
#include "format/band_name.h"
#include "panes/bands.h"
#include "query/band_notes.h"
#include "query/caption.h"
#include "query/colours.h"
#include "query/finding_text.h"

enum { NAME, SPARKLINE, LAST, COUNT, PEAK, SHARE, SLOPE, STDDEV, SUSPECT, BAND_COLUMNS };

/* From zero to the band's own peak. */
static void draw_sparkline(const struct list *list, size_t row, const struct series *series,
                           size_t band, struct pen pen)
{
    static const char plain_levels[] = "_..--=*#";
    struct window windows[SKETCH_WINDOWS];
    const size_t count = series_band_windows(series, band, windows);
    const size_t cells = MIN((size_t)MAX(list->columns[SPARKLINE].width - 2, 0), count);
    const double peak = series_value(series, series_band_peak(series, band));
    for (size_t cell = 0; cell < cells; cell++) {
        double high = 0;
        for (size_t i = cell * count / cells; i < (cell + 1) * count / cells; i++)
            high = MAX(high, windows[i].high);
        /* The top eighth stays free, so that rows do not touch. */
        const uint32_t level =
            high > 0 && peak > 0 ? (uint32_t)CLAMP(ceil(high / peak * 7) - 1, 0, 6) : 0;
        grid_put(list->grid, list->columns[SPARKLINE].x + 2 + (int)cell, list_row(list, row).y,
                 high > 0 ? style_glyph(list->grid->style, U'▁' + level,
                                        plain_levels[level + (level > 2)])
                          : ' ',
                 pen);
    }
}

static struct shown_rate shown_slope(const struct query *query, double slope)
{
    return run_shown_rate(query->run, query->columns[0], slope, query->scope.range.from,
                          query->scope.range.to);
}

static void draw_band(const struct list *list, size_t row, struct query *query,
                      const struct series *series, size_t band)
{
    const struct style *style = list->grid->style;
    const struct str name = series_band_name(series, band);
    const enum band_role band_role =
        query_has_bands(query) ? query_roles(query)->of_band[band] : BAND_PLAIN;
    const enum role role = band_role == BAND_SELECTED ? ROLE_STRONG
                           : band_role == BAND_HIDDEN ? ROLE_FAINT
                                                      : ROLE_PLAIN;
    const int y = list_row(list, row).y;
    struct pen spark = style_pen(style, ROLE_FAINT);
    size_t place;
    int slot;
    if (colour_memory_recall(query->colours, name, &place, &slot)) {
        draw_swatch(list->grid, list->box.x + 1, y, slot, false);
        spark.ink = style_paint(style, slot).colour;
    }
    if (band_role != BAND_PLAIN)
        grid_say(list->grid, list->box.x, y, band_role == BAND_SELECTED ? "*" : "x", ROLE_ACCENT);

    const enum unit unit = query_spec(query)->unit;
    const char *about = series->is_approximate ? "~" : "";
    const struct trend trend = series_band_trend(series, band);
    const bool by_area = series->area != 0 && !series->history.is_flow;
    const double whole = by_area ? (double)series->area / decimal_unit(series->places)
                                 : series_value(series, series->sum);
    const struct suspect *suspect = verdict_find(query_verdict(query), series->bands[band].name);
    const int name_end = list_name(list, row, band_name_without_id(name), role, suspect ? 2 : 0);
    draw_sparkline(list, row, series, band, spark);
    list_cell(list, row, LAST,
              format_amount(series_value(series, series_band_last(series, band)), unit).text, role);
    list_cell(
        list, row, PEAK,
        label_printf("%s%s", about,
                     format_amount(series_value(series, series_band_peak(series, band)), unit).text)
            .text,
        role);
    list_cell(list, row, SHARE, format_share(rank_score(series, band, SORT_SIZE), whole).text,
              role);
    list_cell(list, row, SLOPE,
              label_printf("%s%s", about,
                           format_rate(shown_slope(query, trend.slope).rate, unit,
                                       query->run->spec.time_unit)
                               .text)
                  .text,
              role);
    int64_t count;
    if (band_objects(query, series->bands[band].name, &count))
        list_cell(list, row, COUNT, format_amount((double)count, UNIT_COUNT).text, role);
    list_cell(list, row, STDDEV, format_amount(trend.stddev, unit).text, role);

    if (suspect) {
        grid_say(list->grid, name_end + 1, y, style_text(style, "▲", "!"),
                 suspect_role(query, suspect));
        list_cell(list, row, SUSPECT, caption_suspect(query, suspect).text,
                  suspect_role(query, suspect));
    }
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    const struct box box = grid_box(grid);
    const struct series *series = query_main_series(query);
    const enum band_order order = query->view->order;
    size_t count;
    /* Sorting what no key can reach before the next frame would be wasted. */
    const bool needs_all =
        pane->focus != NO_NAME || order == SORT_NAME || query->view->filter.source;
    const size_t *bands =
        query_ranking(query, needs_all ? SIZE_MAX : pane->scroll + (size_t)box.height * 2, &count);
    size_t focus = 0;
    while (focus < count && series->bands[bands[focus]].name != pane->focus)
        focus++;

    const bool has_suspects = query_verdict(query)->count > 0;
    const struct label title =
        format_plural(query->view->filter.source ? count : series->band_count, "band");
    struct list list = {
        .grid = grid,
        .box = box,
        .column_count = BAND_COLUMNS,
        .columns =
            {
                [NAME] = {title.text, .is_sorted = order == SORT_NAME},
                [SPARKLINE] = {"trend",
                               box.width >= 130   ? 26
                               : box.width >= 100 ? 18
                                                  : 12,
                               2, .is_left_aligned = true},
                [LAST] = {"last", 10, 6, order == SORT_LAST},
                [PEAK] = {"peak", 10, 7, order == SORT_PEAK},
                [SHARE] = {"share", 8, 4, order == SORT_SIZE},
                [COUNT] = {"count", query_spec(query)->counts_in ? 8 : 0, 3},
                [SLOPE] = {shown_slope(query, 0).is_in_mutator_time ? "mutator slope" : "slope", 15,
                           3, order == SORT_GROWTH},
                [STDDEV] = {"stddev", order == SORT_STDDEV ? 10 : 0, 5, order == SORT_STDDEV},
                [SUSPECT] = {"floor rises", has_suspects ? 37 : 0, 1, .is_left_aligned = true},
            },
    };
    list_begin(&list, count, focus, &pane->scroll);
    for (size_t row = 0; row < count; row++)
        targets_add(&pane->targets, list_row(&list, row), series->bands[bands[row]].name);
    for (size_t row = list.first; row < list.end; row++)
        draw_band(&list, row, query, series, bands[row]);
    struct box focused_name = list_row(&list, focus);
    focused_name.width = list.columns[NAME].width;
    grid_add_effects(grid, focused_name, REVERSE);
    pane->page = list.box.height;
}

static bool available(const struct query *query)
{
    return !query_is_tree(query);
}

/* Without a focus the bands were ranked only as far as they were seen, so a far move needs all. */
static void move(struct pane *pane, struct query *query, int by)
{
    if (pane->focus != NO_NAME || by <= 0 || (size_t)by <= pane->targets.count) {
        pane_move_focus(pane, by);
        return;
    }
    size_t count;
    const size_t *bands = query_ranking(query, SIZE_MAX, &count);
    if (count > 0)
        pane->focus = query_main_series(query)->bands[bands[MIN((size_t)by, count) - 1]].name;
}

static bool act(struct pane *pane, struct controls controls, enum action_id action, int by)
{
    switch (action) {
    case ACTION_UP:
    case ACTION_DOWN:
        move(pane, controls.query, by);
        return true;
    case ACTION_NEXT_MATCH:
    case ACTION_PREVIOUS_MATCH:
        pane_cycle_focus(pane, pane->focus == NO_NAME ? 1 : by);
        return true;
    case ACTION_SELECT:
        bands_select(pane, controls);
        return true;
    case ACTION_HIDE:
        bands_hide(pane, controls);
        return true;
    case ACTION_OPEN:
        bands_show_alone(pane, controls);
        return true;
    case ACTION_SORT:
        bands_next_order(controls);
        return true;
    default:
        return false;
    }
}

static bool point(struct pane *pane, struct controls controls, struct pointer_event event)
{
    return pane_focus_at(pane, event) && bands_select(pane, controls);
}

static const enum action_id hints[] = {
    ACTION_SELECT, ACTION_FILTER, ACTION_SORT,  ACTION_NEXT_COLUMN,
    ACTION_WRITE,  ACTION_GROUP,  ACTION_COUNT,
};

const struct pane_ops band_table_pane = {
    .kind = VIEW_TABLE,
    .available = available,
    .draw = draw,
    .act = act,
    .hints = hints,
    .focuses_names = true,
    .point = point,
};

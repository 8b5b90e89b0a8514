/* Every band in a table, under the graph where there is room. */
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "panes/bands.h"
#include "present/band_label.h"
#include "present/band_notes.h"
#include "present/caption.h"
#include "present/cells/dashboard.h"
#include "present/cells/lines.h"
#include "present/cells/list.h"
#include "present/cells/spark.h"
#include "present/colours.h"
#include "present/finding_text.h"

/* The table's fixed columns. One follows for each other chosen column that has the same bands. */
enum { NAME, SPARKLINE, LAST, PEAK, SHARE, COUNT, SLOPE, STDDEV, SUSPECT, FIXED_COLUMNS };
enum { LOWEST_GRAPH = 10, GRAPH_FROM = 25 /* rows */, OTHER_WIDTH = 10 };

struct table {
    struct list list;
    struct query *query;
    size_t whole_rows[MAX_COLUMNS]; /* the chosen columns that are rows, before the bands */
    size_t whole_count;
    size_t beside[MAX_LIST_COLUMNS]; /* by the list's column, from FIXED_COLUMNS: the run's */
};

static struct shown_rate shown_slope(const struct query *query, size_t column, double slope)
{
    return run_shown_rate(query->run, column, slope, query->scope.range.from,
                          query->scope.range.to);
}

/* `band` is NO_BAND for the total of a column that has several. */
static void draw_figures(const struct table *table, size_t row, size_t column, size_t band,
                         enum role role, struct pen spark)
{
    const struct list *list = &table->list;
    const struct run *run = table->query->run;
    const struct series *series = query_series(table->query, column);
    const enum unit unit = run->columns[column]->spec.unit;
    const bool is_total = band == NO_BAND;
    const struct curve curve = curve_of_band(series, band, list->columns[SPARKLINE].width - 2);
    draw_sparkline(list->grid, list->columns[SPARKLINE].x + 2, list_row(list, row).y, &curve,
                   spark);
    const double last =
        series_value(series, is_total ? series->last : series_band_last(series, band));
    const double peak =
        series_value(series, is_total ? series->peak : series_band_peak(series, band));
    list_cell(list, row, LAST, format_amount(last, unit).text, role);
    list_cell(list, row, PEAK, format_estimate(peak, unit, series->is_approximate).text, role);
    if (is_total)
        return;
    const struct trend trend = series_band_trend(series, band);
    const struct label slope =
        format_rate(shown_slope(table->query, column, trend.slope).rate, unit, run->spec.time_unit);
    list_cell(list, row, SLOPE,
              label_printf("%s%s", series->is_approximate ? "~" : "", slope.text).text,
              role == ROLE_PLAIN ? ROLE_FAINT : role);
    list_cell(list, row, STDDEV, format_amount(trend.stddev, unit).text, role);
}

/* Returns its role, or ROLE_PLAIN if it is no suspect. */
static enum role flag_suspect(const struct table *table, size_t row, int x, name_id name)
{
    const struct list *list = &table->list;
    const struct suspect *suspect = verdict_find(query_verdict(table->query), name);
    if (!suspect)
        return ROLE_PLAIN;
    const enum role role = suspect_role(table->query, suspect);
    grid_say(list->grid, x, list_row(list, row).y, style_text(list->grid->style, "▲", "!"), role);
    list_cell(list, row, SUSPECT, caption_suspect(table->query, suspect).text, role);
    return role;
}

static void draw_whole_column(const struct table *table, size_t row, size_t column)
{
    const struct column *source = table->query->run->columns[column];
    const bool has_bands = spec_has_bands(&source->spec);
    const int end = list_name(&table->list, row, str_of(source->spec.name), ROLE_PLAIN, 2);
    if (query_series(table->query, column)->samples == 0)
        return;
    if (!has_bands)
        flag_suspect(table, row, end + 1, source->own_band);
    const struct style *style = table->list.grid->style;
    size_t chosen = 0;
    while (table->query->columns[chosen] != column)
        chosen++;
    /* The slot that the graph gives it. */
    const int slot = (int)(chosen % style_palette(style).size);
    const struct pen spark = {style_paint(style, slot).colour, NO_COLOUR, 0};
    draw_swatch(table->list.grid, table->list.box.x + 1, list_row(&table->list, row).y, slot,
                false);
    draw_figures(table, row, column, has_bands ? NO_BAND : 0, ROLE_PLAIN, spark);
}

/* Short names can be alike, so the rest of the whole name follows in faint ink. */
static int draw_name(const struct table *table, size_t row, name_id name, enum role role)
{
    const struct list *list = &table->list;
    const struct query *query = table->query;
    struct str whole = band_name_without_id(names_text(&query->run->names, name));
    struct buffer label = {0};
    if (query->view->has_whole_names)
        buffer_add(&label, whole);
    else
        band_label((struct named_band){query->run, query->columns[0], name}, &label);
    int x = list_name(list, row, buffer_str(&label), role, 2);
    const bool goes_on = str_equal(str_head(whole, label.length), buffer_str(&label));
    whole = goes_on ? str_from(whole, label.length) : whole;
    const int start = goes_on ? x : x + 2;
    const int room = list->columns[NAME].x + list->columns[NAME].width - 2 - start;
    if (whole.length > 0 && (goes_on ? room >= 4 : utf8_width(whole, room) <= room))
        x = grid_text(list->grid, start, list_row(list, row).y, room, whole,
                      style_pen(list->grid->style, ROLE_FAINT));
    buffer_free(&label);
    return x;
}

static void draw_other_columns(const struct table *table, size_t row, name_id name, enum role role)
{
    for (size_t i = FIXED_COLUMNS; i < table->list.column_count; i++) {
        const struct series *series = query_series(table->query, table->beside[i]);
        const size_t band = series_band_of(series, name);
        if (band == NO_BAND)
            continue;
        const double value = series->history.is_flow
                                 ? series_band_sum(series, band)
                                 : series_value(series, series_band_last(series, band));
        list_cell(
            &table->list, row, i,
            format_amount(value, table->query->run->columns[table->beside[i]]->spec.unit).text,
            role);
    }
}

static void draw_band(const struct table *table, size_t row, size_t band)
{
    const struct list *list = &table->list;
    struct query *query = table->query;
    const struct style *style = list->grid->style;
    const struct series *series = query_main_series(query);
    const name_id name = series->bands[band].name;
    const enum band_role band_role = query_roles(query)->of_band[band];
    const enum role role = band_role == BAND_SELECTED ? ROLE_STRONG
                           : band_role == BAND_HIDDEN ? ROLE_FAINT
                                                      : ROLE_PLAIN;
    const int y = list_row(list, row).y;
    const enum role flag = flag_suspect(table, row, draw_name(table, row, name, role) + 1, name);
    struct pen spark = {style_pen(style, flag == ROLE_PLAIN ? ROLE_FAINT : flag).ink, NO_COLOUR, 0};
    size_t place;
    int slot;
    if (colour_memory_recall(query->colours, series_band_name(series, band), &place, &slot)) {
        draw_swatch(list->grid, list->box.x + 1, y, slot, false);
        spark.ink = style_paint(style, slot).colour;
    }
    if (band_role != BAND_PLAIN)
        grid_say(list->grid, list->box.x, y, band_role == BAND_SELECTED ? "*" : "x", ROLE_ACCENT);

    draw_figures(table, row, query->columns[0], band, role, spark);
    const double whole = series_has_area(series)
                             ? (double)series->area / decimal_unit(series->places)
                             : series_value(series, series->sum);
    list_cell(list, row, SHARE, format_share(rank_score(series, band, SORT_SIZE), whole).text,
              role);
    int64_t count;
    if (band_objects(query, name, &count))
        list_cell(list, row, COUNT, format_amount((double)count, UNIT_COUNT).text, role);
    draw_other_columns(table, row, name, role);
}

static bool shares_bands(const struct series *series, const struct series *main)
{
    return series->band_count > 0 && series_band_of(main, series->bands[0].name) != NO_BAND;
}

static void set_columns(struct table *table, const char *title, int width)
{
    struct query *query = table->query;
    const enum band_order order = query->view->order;
    const bool has_bands = query_has_bands(query);
    const struct shown_rate shown = shown_slope(query, query->columns[0], 0);
    const char *slope = !*shown.label              ? "slope"
                        : shown.is_in_mutator_time ? "mutator slope"
                                                   : "elapsed slope";
    const bool has_suspects = query_verdict(query)->count > 0 && width >= 140;
    table->list = (struct list){
        .column_count = FIXED_COLUMNS,
        .columns =
            {
                [NAME] = {title, .is_sorted = order == SORT_NAME},
                [SPARKLINE] = {"trend", CLAMP(width / 6, 12, 40), 4, .is_left_aligned = true},
                [LAST] = {"last", 11, 7, order == SORT_LAST},
                [PEAK] = {"peak", 11, 8, order == SORT_PEAK},
                [SHARE] = {series_has_area(query_main_series(query)) ? "area" : "share",
                           has_bands ? 7 : 0, 5, order == SORT_SIZE},
                [COUNT] = {"count", query_spec(query)->counts_in ? 8 : 0, 2},
                [SLOPE] = {slope, 15, 3, order == SORT_GROWTH},
                [STDDEV] = {"stddev", order == SORT_STDDEV ? 10 : 0, 6, order == SORT_STDDEV},
                [SUSPECT] = {"floor rises", has_suspects ? 37 : 0, 1, .is_left_aligned = true},
            },
    };
    for (size_t i = has_bands; i < query->column_count; i++) {
        const struct column *column = query->run->columns[query->columns[i]];
        struct list *list = &table->list;
        if (has_bands && spec_has_bands(&column->spec) && list->column_count < MAX_LIST_COLUMNS &&
            shares_bands(query_series(query, query->columns[i]), query_main_series(query))) {
            table->beside[list->column_count] = query->columns[i];
            list->columns[list->column_count++] = (struct list_column){
                column->spec.name, MAX(OTHER_WIDTH, 2 + (int)MIN(strlen(column->spec.name), 16)),
                7};
        } else if (column->series) {
            table->whole_rows[table->whole_count++] = query->columns[i];
        }
    }
}

/* The graph gets the room that the rows leave, and more on a tall screen. Returns its height. */
static int draw_graph_above(struct pane *pane, struct query *query, struct grid *grid, size_t rows)
{
    const int spare = grid->height - 1 - (int)MIN(rows, (size_t)grid->height);
    const int height = MAX(spare, grid->height >= GRAPH_FROM ? grid->height * 2 / 5 : 0);
    if (height < LOWEST_GRAPH)
        return 0;
    struct grid window = grid_window(grid, (struct box){0, 0, grid->width, height});
    struct dashboard dashboard = {pane->focus};
    draw_dashboard(&window, query, &dashboard);
    graph_free(&dashboard.graph);
    pane->shows_detail = dashboard.shows_detail;
    return height;
}

static void draw(struct pane *pane, struct query *query, struct grid *grid)
{
    const struct series *series = query_main_series(query);
    /* Sorting what no key can reach before the next frame would be wasted. */
    const bool needs_all =
        pane->focus != NO_NAME || query->view->order == SORT_NAME || query->view->filter.source;
    size_t count = 0;
    const size_t *bands =
        query_has_bands(query)
            ? query_ranking(query, needs_all ? SIZE_MAX : pane->scroll + (size_t)grid->height * 2,
                            &count)
            : NULL;
    size_t focus = 0;
    while (focus < count && series->bands[bands[focus]].name != pane->focus)
        focus++;

    const struct label title =
        query_has_bands(query)
            ? format_plural(query->view->filter.source ? count : series->band_count, "band")
            : format_plural(query->column_count, "column");
    struct table *table = xcalloc(1, sizeof *table);
    struct list *list = &table->list;
    table->query = query;
    set_columns(table, title.text, grid->width);
    const size_t first = table->whole_count;
    const int top = draw_graph_above(pane, query, grid, first + count);
    list->grid = grid;
    list->box = (struct box){0, top, grid->width, grid->height - top};
    list_begin(list, first + count, first + focus, &pane->scroll);
    for (size_t i = 0; i < count; i++)
        hit_boxes_add(&pane->hit_boxes, list_row(list, first + i), series->bands[bands[i]].name);
    for (size_t row = list->first; row < list->end; row++) {
        if (row < first)
            draw_whole_column(table, row, table->whole_rows[row]);
        else if (row - first < count)
            draw_band(table, row, bands[row - first]);
    }
    struct box focused_name = list_row(list, first + focus);
    focused_name.width = list->columns[NAME].width;
    grid_add_effects(grid, focused_name, REVERSE);
    pane->page = list->box.height;
    free(table);
}

static bool available(const struct query *query)
{
    return !query_is_tree(query);
}

/* Without a focus the bands were ranked only as far as they were seen, so a far move needs all. */
static void move(struct pane *pane, struct query *query, int by)
{
    if (pane->focus != NO_NAME || by <= 0 || (size_t)by <= pane->hit_boxes.count) {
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
    if (action != ACTION_UP && action != ACTION_DOWN)
        return bands_act(pane, controls, action, by);
    if (query_has_bands(controls.query))
        move(pane, controls.query, by);
    else
        pane->scroll = position_moved(pane->scroll, by, MAX_COLUMNS);
    return true;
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
    .title = "Table",
    .available = available,
    .draw = draw,
    .act = act,
    .hints = hints,
    .focuses_names = true,
    .point = point,
};

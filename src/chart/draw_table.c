/* Every band in a table, and the table of changes against the baseline. */
#include <math.h>
#include <stdlib.h>

#include "chart/colours.h"
#include "chart/list.h"
#include "model/band_name.h"

enum { NAME, SPARKLINE, LAST, PEAK, SHARE, SLOPE, STDDEV, SUSPECT, BAND_COLUMNS };
enum { BEFORE = 1, AFTER, DIFFERENCE, NOTE, CHANGE_COLUMNS };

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

static void draw_band(const struct list *list, size_t row, struct scene *scene,
                      const struct series *series, size_t band)
{
    const struct style *style = list->grid->style;
    const struct str name = series_band_name(series, band);
    const enum band_role band_role =
        scene_spec(scene)->banded ? scene_roles(scene, series)->of_band[band] : BAND_PLAIN;
    const enum role role = band_role == BAND_SELECTED ? ROLE_STRONG
                           : band_role == BAND_HIDDEN ? ROLE_FAINT
                                                      : ROLE_PLAIN;
    const int y = list_row(list, row).y;
    struct pen spark = style_pen(style, ROLE_FAINT);
    size_t place;
    int slot;
    if (colour_memory_recall(scene->colours, name, &place, &slot)) {
        draw_swatch(list->grid, list->box.x + 1, y, slot, false);
        spark.ink = style_paint(style, slot).colour;
    }
    if (band_role != BAND_PLAIN)
        grid_say(list->grid, list->box.x, y, band_role == BAND_SELECTED ? "*" : "x", ROLE_ACCENT);

    const enum unit unit = scene_spec(scene)->unit;
    const char *about = series->is_approximate ? "~" : "";
    const struct trend trend = series_band_trend(series, band);
    const bool by_area = series->area != 0 && !series->history.is_flow;
    const double whole = by_area ? (double)series->area / decimal_unit(series->places)
                                 : series_value(series, series->sum);
    const struct suspect *suspect = verdict_find(scene_verdict(scene), series->bands[band].name);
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
    list_cell(
        list, row, SLOPE,
        label_printf("%s%s", about, format_rate(trend.slope, unit, scene->run->spec.time_unit).text)
            .text,
        role);
    list_cell(list, row, STDDEV, format_amount(trend.stddev, unit).text, role);

    if (suspect) {
        grid_say(list->grid, name_end + 1, y, style_text(style, "▲", "!"), ROLE_ALARM);
        list_cell(list, row, SUSPECT, caption_suspect(scene, suspect).text, ROLE_ALARM);
    }
}

void draw_table(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing)
{
    const struct series *series = scene_series(scene, scene->columns[0]);
    const enum band_order order = scene->view->order;
    size_t count;
    /* Sorting what no key can reach before the next frame would be wasted. */
    const bool needs_all =
        scene->focus != NO_NAME || order == SORT_NAME || scene->view->filter.source;
    const size_t *bands = scene_ranking(
        scene, series, needs_all ? SIZE_MAX : scene->scroll[VIEW_TABLE] + (size_t)box.height * 2,
        &count);
    size_t focus = 0;
    while (focus < count && series->bands[bands[focus]].name != scene->focus)
        focus++;

    const bool has_suspects = scene_verdict(scene)->count > 0;
    const struct label title =
        format_plural(scene->view->filter.source ? count : series->band_count, "band");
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
                [SLOPE] = {"slope", 13, 3, order == SORT_GROWTH},
                [STDDEV] = {"stddev", order == SORT_STDDEV ? 10 : 0, 5, order == SORT_STDDEV},
                [SUSPECT] = {"floor rises", has_suspects ? 29 : 0, 1, .is_left_aligned = true},
            },
    };
    list_begin(&list, count, focus, &scene->scroll[VIEW_TABLE]);
    for (size_t row = 0; row < count; row++)
        drawing_add_target(drawing, list_row(&list, row), series->bands[bands[row]].name);
    for (size_t row = list.first; row < list.end; row++)
        draw_band(&list, row, scene, series, bands[row]);
    struct box focused_name = list_row(&list, focus);
    focused_name.width = list.columns[NAME].width;
    grid_add_effects(grid, focused_name, REVERSE);
    drawing->page = list.box.height;
}

static void draw_change(const struct list *list, size_t row, const struct change *change,
                        enum unit unit)
{
    const int64_t difference = change->difference.whole.digits;
    list_name(list, row, change->name, row == 0 ? ROLE_STRONG : ROLE_PLAIN, 0);
    list_cell(list, row, BEFORE,
              change->is_new ? "-" : format_amount(decimal_value(change->before.whole), unit).text,
              ROLE_FAINT);
    list_cell(list, row, AFTER,
              change->is_gone ? "-" : format_amount(decimal_value(change->after.whole), unit).text,
              ROLE_PLAIN);
    const enum role role = difference > 0 ? ROLE_ALARM : difference < 0 ? ROLE_GOOD : ROLE_FAINT;
    list_cell(list, row, DIFFERENCE,
              format_change(decimal_value(change->difference.whole), unit).text, role);
    const double before = fabs(decimal_value(change->before.whole));
    const struct label percent = label_printf(
        "%+.0f%%", before > 0 ? 100 * decimal_value(change->difference.whole) / before : 0);
    list_cell(list, row, NOTE,
              change->is_new                  ? "new"
              : change->is_gone               ? "vanished"
              : difference != 0 && before > 0 ? percent.text
                                              : "",
              role);
}

void draw_changes(struct grid *grid, struct box box, struct scene *scene, struct drawing *drawing)
{
    struct buffer error = {0};
    const struct comparison *comparison = scene_comparison(scene, &error);
    if (!comparison) {
        draw_message(grid, box, buffer_text(&error), ROLE_WARNING);
        buffer_free(&error);
        return;
    }

    const struct change whole = {STR("all"),
                                 {.whole = comparison->before},
                                 {.whole = comparison->after},
                                 .difference.whole = comparison->difference};
    const struct change **rows = xcalloc(comparison->count + 1, sizeof(const struct change *));
    size_t count = 0;
    rows[count++] = &whole;
    for (size_t i = 0; i < comparison->count; i++) {
        if (!scene->view->filter.source ||
            pattern_match(&scene->view->filter, comparison->changes[i].name, NULL, 0))
            rows[count++] = &comparison->changes[i];
    }

    struct list list = {
        .grid = grid,
        .box = box,
        .column_count = CHANGE_COLUMNS,
        .columns =
            {
                [NAME] = {scene_is_tree(scene) ? "totals of frames" : "peaks of bands"},
                [BEFORE] = {"baseline", 11, 1},
                [AFTER] = {"this run", 11, 2},
                [DIFFERENCE] = {"change", 12, 4, true},
                [NOTE] = {"", 10, 3},
            },
    };
    list_begin(&list, count, SIZE_MAX, &scene->scroll[VIEW_CHANGES]);
    for (size_t row = list.first; row < list.end; row++)
        draw_change(&list, row, rows[row], scene_spec(scene)->unit);
    drawing->page = list.box.height;
    free(rows);
}

#include "present/cells/dashboard.h"

#include <stdlib.h>

#include "present/band_notes.h"
#include "present/cells/detail.h"
#include "present/cells/legend.h"
#include "present/cells/spark.h"
#include "present/finding_text.h"
#include "present/meters.h"
#include "present/plot_bands.h"

enum {
    SIDEBAR_FROM = 110, /* columns */
    STRIP_DETAIL_FROM = 76,
    NARROWEST_SIDEBAR = 44,
    WIDEST_SIDEBAR = 66,
    LOWEST_DETAIL = 5, /* rows */
    ROOMY_DETAIL = 24,
    LOWEST_METER_CURVE = 6,
    MOST_HEADLINES = 4,
};

static bool has_bands(const struct query *query)
{
    return query_has_bands(query) || query_is_tree(query);
}

static void draw_detail_in(struct grid *grid, struct box box, struct query *query,
                           struct dashboard *dashboard)
{
    struct grid window = grid_window(grid, box);
    const name_id band =
        dashboard->focus < query->run->names.count ? dashboard->focus : band_worth_noting(query);
    dashboard->shows_detail = band != NO_NAME && window.height > 0;
    if (dashboard->focus == REST_NAME)
        grid_paragraph(&window, grid_box(&window),
                       STR("The sum of the bands that are not drawn by themselves. The table "
                           "lists every one."),
                       style_pen(grid->style, ROLE_FAINT));
    else if (dashboard->shows_detail && dashboard->omits_text)
        draw_band_alone(&window, query, band);
    else if (dashboard->shows_detail)
        draw_detail(&window, query, band);
}

/* `grid` may be NULL to only measure them. Returns the rows that they take. */
static int draw_headlines(struct grid *grid, struct box box, struct query *query)
{
    const struct findings *findings = query_findings(query);
    int rows = findings->count > 0;
    for (size_t i = 0; i < MIN(findings->count, (size_t)MOST_HEADLINES); i++) {
        struct finding_text text = finding_text_new(query, &findings->items[i], true);
        const struct box place = {box.x + 3, box.y + rows, box.width - 3, box.height - rows};
        struct pen pen = {0};
        if (grid) {
            grid_rule(grid, box, format_plural(findings->count, "finding").text);
            grid_say(grid, box.x, place.y, label_printf("%zu.", i + 1).text, ROLE_FAINT);
            pen = style_pen(grid->style, finding_role(&findings->items[i]));
        }
        rows += grid_paragraph(grid, place, buffer_str(&text.parts[PART_HEADLINE]), pen);
        finding_text_free(&text);
    }
    return rows;
}

static void draw_divider(struct grid *grid, int x, struct box beside)
{
    grid_fill(grid, (struct box){x, beside.y, 1, beside.height},
              style_glyph(grid->style, U'│', '|'), style_pen(grid->style, ROLE_GRID));
}

static bool draw_graph_in(struct grid *grid, int width, int height, struct query *query,
                          struct dashboard *dashboard)
{
    struct grid window = grid_window(grid, (struct box){0, 0, width, height});
    if (draw_graph(&window, query, &dashboard->graph))
        return true;
    graph_free(&dashboard->graph);
    grid_message(grid, "Too small for a graph.", ROLE_FAINT);
    return false;
}

static struct box below(struct box box, int rows)
{
    return (struct box){box.x, box.y + rows, box.width, box.height - rows};
}

/* Those that fit, at the bottom of the box. Returns the rows that they take. */
static int draw_meter_curves(struct grid *grid, struct box box, struct query *query)
{
    struct meter meters[MAX_METERS];
    const int count = MIN((int)meters_gather(query, meters), box.height / LOWEST_METER_CURVE);
    const int rows = count > 0 ? box.height / count : 0;
    for (int i = 0; i < count; i++) {
        const struct box place = below(box, box.height - (count - i) * rows);
        const struct curve curve = meter_trend(&meters[i], 2 * box.width);
        grid_rule(grid, place,
                  label_printf("%s %s", meters[i].name.text, meters[i].value.text).text);
        draw_curve(grid, (struct box){box.x, place.y + 1, box.width, rows - 1}, &curve,
                   style_pen(grid->style, ROLE_ACCENT).ink);
    }
    return MAX(count, 0) * rows;
}

static void draw_with_sidebar(struct grid *grid, struct query *query, struct dashboard *dashboard)
{
    const struct plot *plot = &dashboard->graph.plot;
    const int width = CLAMP(grid->width / 3, NARROWEST_SIDEBAR, WIDEST_SIDEBAR);
    struct box side = {grid->width - width - 1, 0, width, grid->height};
    const int entries = MAX(side.height - 2 - LOWEST_DETAIL, MIN(side.height - 1, 6));
    plot_choose(&dashboard->graph.plot, query,
                graph_limits(grid->style, grid->height, (size_t)MAX(entries, 1)));
    if (!draw_graph_in(grid, side.x - 2, grid->height, query, dashboard))
        return;
    draw_divider(grid, side.x - 2, side);

    if (dashboard->hit_boxes) {
        const int rows = MIN((int)plot_layer_count(plot) + 1, side.height);
        draw_legend(
            grid, query, plot,
            (struct legend){
                {side.x, side.y, side.width, rows}, 1, dashboard->focus, dashboard->hit_boxes});
        side = below(side, rows);
        if (!dashboard->omits_text &&
            side.height - draw_headlines(NULL, side, query) >= ROOMY_DETAIL)
            side = below(side, draw_headlines(grid, side, query));
        if (side.height < 3)
            return;
        grid_rule(grid, side, "");
        side = below(side, 1);
    }
    side.height -= draw_meter_curves(grid, below(side, ROOMY_DETAIL), query);
    draw_detail_in(grid, side, query, dashboard);
}

/* A legend of two columns is worth more than the detail, unless that names a line of source. */
static bool has_many_thick_bands(struct query *query, struct plot_limits limits)
{
    const struct findings *findings = query_findings(query);
    if (query->subject.is_live || (findings->count > 0 && findings->items[0].place.line > 0) ||
        !query_main_series(query))
        return false;
    size_t count;
    const size_t one_column = limits.entries;
    limits.entries *= 2;
    free(plot_bands(query, limits, &count));
    return count >= one_column + 3;
}

static void draw_with_strip(struct grid *grid, struct query *query, struct dashboard *dashboard)
{
    const struct plot *plot = &dashboard->graph.plot;
    const int margin = grid->width >= 60;
    const bool is_crowded = query->view->top > 0;
    const int most_rows =
        is_crowded ? MAX(grid->height / 2 - 1, 2) : CLAMP(grid->height * 3 / 10, 2, 10);
    const int heading_rows = most_rows >= 4;
    const int room = most_rows - heading_rows;
    struct box strip = {margin, 0, grid->width - 2 * margin, most_rows};
    const bool may_detail =
        has_bands(query) && !dashboard->omits_text && grid->width >= STRIP_DETAIL_FROM &&
        most_rows >= LOWEST_DETAIL &&
        !has_many_thick_bands(query,
                              graph_limits(grid->style, grid->height - most_rows, (size_t)room));
    const int most_columns = MAX((strip.width + 2) / NARROWEST_LEGEND_COLUMN, 1);
    plot_choose(&dashboard->graph.plot, query,
                graph_limits(grid->style, grid->height - most_rows,
                             (size_t)room * (size_t)(may_detail ? 1 : most_columns)));

    const int count = (int)plot_layer_count(plot);
    const int columns = CLAMP((count + room - 1) / room, 1, most_columns);
    const bool has_detail = may_detail && columns == 1;
    if (!has_detail || is_crowded)
        strip.height = MAX(MIN((count + columns - 1) / columns, room) + heading_rows,
                           has_detail ? LOWEST_DETAIL : 0);
    strip.y = grid->height - strip.height;
    if (!draw_graph_in(grid, grid->width, strip.y, query, dashboard))
        return;

    struct box legend = strip;
    if (has_detail) {
        legend.width = MAX(strip.width / 2 - 1, NARROWEST_SIDEBAR);
        const int x = legend.x + legend.width + 3;
        draw_divider(grid, x - 2, strip);
        draw_detail_in(grid, (struct box){x, strip.y, strip.x + strip.width - x, strip.height},
                       query, dashboard);
    }
    draw_legend(grid, query, plot,
                (struct legend){legend, columns, dashboard->focus, dashboard->hit_boxes});
}

void draw_dashboard(struct grid *grid, struct query *query, struct dashboard *dashboard)
{
    dashboard->shows_detail = false;
    if (has_bands(query) && grid->width >= SIDEBAR_FROM) {
        draw_with_sidebar(grid, query, dashboard);
    } else if (dashboard->hit_boxes) {
        draw_with_strip(grid, query, dashboard);
    } else {
        plot_choose(&dashboard->graph.plot, query,
                    graph_limits(grid->style, grid->height, MAX_TOP));
        draw_graph_in(grid, grid->width, grid->height, query, dashboard);
    }
}

#include "present/cells/graph.h"

#include "present/caption.h"
#include "present/cells/areas.h"
#include "present/cells/axes.h"
#include "present/cells/lines.h"

enum { LABEL_WIDTH = 8 /* "1000 MiB" */ };

static int label_width(const struct query *query, int width)
{
    bool has_rates = false;
    for (size_t i = 0; i < query->column_count; i++)
        has_rates |= query->run->columns[query->columns[i]]->spec.unit == UNIT_BYTES_PER_SECOND;
    /* Away from zero, labels differ only in their later digits. */
    return LABEL_WIDTH - (width < 60) + (has_rates ? 2 : 0) +
           (query->view->bottom != BOTTOM_ZERO ? 3 : 0);
}

struct plot_limits graph_limits(const struct style *style, int height, size_t entries)
{
    const int rows = height - TIME_AXIS_ROWS;
    return (struct plot_limits){entries, (size_t)MAX(rows / SMALLEST_PANEL, 1), MAX(rows - 1, 1),
                                style_palette(style)};
}

static void draw_cursor(struct grid *grid, struct box box, int x)
{
    for (int y = box.y; y <= box.y + box.height && x < grid->width && y < grid->height; y++) {
        const struct cell *cell = grid_cell(grid, x, y);
        /* It passes behind a band's name. Among textures, a letter may be no name. */
        const bool is_name = style_is_solid(grid->style) && cell->pen.paper != NO_COLOUR &&
                             (cell->character < U'─' || cell->character > U'⣿');
        if (!is_name)
            grid_put(grid, x, y, style_glyph(grid->style, U'│', '|'),
                     (struct pen){NO_COLOUR, cell_main_colour(cell), BOLD});
    }
}

/* Returns the box of its areas. */
static struct box draw_panel(struct grid *grid, struct box box, struct query *query,
                             struct graph *graph, size_t index)
{
    struct panel *panel = &graph->plot.panels[index];
    if (box.height > 4 || (graph->plot.panel_count > 1 && box.height > 1)) {
        struct buffer caption = {0};
        caption_panel(query, &graph->plot, index, &caption);
        grid_text(grid, box.x + 1, box.y, box.width - 1,
                  caption_fit(buffer_str(&caption), box.width - 1),
                  style_pen(grid->style, ROLE_FAINT));
        buffer_free(&caption);
        box.y++;
        box.height--;
    }
    plot_scale(panel, &graph->plot, query, box.height);
    struct strata strata =
        strata_new(panel, query->view, box.width, box.height, style_is_solid(grid->style));
    draw_value_axis(grid, box, &panel->axis);
    draw_areas(grid, box, panel, &strata);
    draw_hazes(grid, box, panel);
    draw_lines(grid, box, panel, query->view);
    draw_area_names(grid, box, panel, &strata);
    if (index == 0)
        graph->strata = strata;
    else
        strata_free(&strata);
    return box;
}

bool draw_graph(struct grid *grid, struct query *query, struct graph *graph)
{
    struct plot *plot = &graph->plot;
    const int count = (int)plot->panel_count;
    const int left = label_width(query, grid->width) + 1;
    const struct box all = {left, 0, grid->width - left - (grid->width >= 40),
                            grid->height - TIME_AXIS_ROWS};
    if (all.width < 2 || all.height < count || count == 0)
        return false;
    plot_sample(plot, query, all.width);

    struct box boxes[MAX_PANELS] = {{0}};
    for (int i = 0; i < count; i++) {
        const int top = all.height * i / count;
        const struct box box = {all.x, top, all.width, all.height * (i + 1) / count - top};
        boxes[i] = draw_panel(grid, box, query, graph, (size_t)i);
    }
    graph->first_panel_box = boxes[0];
    graph->plot_box = (struct box){all.x, boxes[0].y, all.width, all.height - boxes[0].y};
    draw_time_axis(grid, graph->plot_box, query, plot);
    draw_markers(grid, graph->plot_box, query, plot);
    for (int i = 0; i < count; i++)
        draw_grid_lines(grid, boxes[i], &plot->panels[i].axis);
    if (plot->cursor_x >= 0)
        draw_cursor(grid, graph->plot_box, all.x + plot->cursor_x);
    return true;
}

name_id graph_band_at(const struct graph *graph, int x, int y)
{
    const struct box box = graph->first_panel_box;
    if (!box_contains(box, x, y))
        return NO_NAME;
    /* In the middle of the cell, or at the bottom of one that the stack only reaches into. */
    const int bottom = (box.y + box.height - 1 - y) * EIGHTHS;
    size_t layer = strata_layer_at(&graph->strata, x - box.x, bottom + EIGHTHS / 2);
    if (layer == NOT_DRAWN)
        layer = strata_layer_at(&graph->strata, x - box.x, bottom);
    const struct panel *panel = &graph->plot.panels[0];
    return layer < panel->layer_count ? panel->layers[layer].name : NO_NAME;
}

void graph_free(struct graph *graph)
{
    plot_free(&graph->plot);
    strata_free(&graph->strata);
    *graph = (struct graph){0};
}

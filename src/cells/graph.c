#include "cells/graph.h"

#include <math.h>

#include "base/utf8.h"
#include "cells/areas.h"
#include "cells/legend.h"
#include "query/caption.h"

enum {
    LABEL_WIDTH = 8, /* "1000 MiB" */
    AXIS_ROWS = 2,
    SIDE_LEGEND_FROM = 116,
    CELLS_PER_TICK = 11,
    SMALLEST_PANEL = 3,
};

struct layout {
    struct box panels;
    struct box legend;
    int legend_columns;
};

static int label_width(const struct query *query, struct box box)
{
    int width = box.width < 60 ? LABEL_WIDTH - 1 : LABEL_WIDTH;
    for (size_t i = 0; i < query->column_count; i++) {
        if (query->run->columns[query->columns[i]]->spec.unit == UNIT_BYTES_PER_SECOND)
            width = LABEL_WIDTH + 2;
    }
    return width;
}

static struct layout lay_out(const struct grid *grid, struct query *query, struct plot *plot)
{
    const struct box box = grid_box(grid);
    const int slots = style_slots(grid->style);
    const int left = box.x + label_width(query, box) + 1;
    const int right = box.x + box.width - (box.width >= 60);
    struct layout layout = {.panels = {left, box.y, right - left, box.height - AXIS_ROWS},
                            .legend_columns = 1};
    if (box.width >= SIDE_LEGEND_FROM) {
        plot_choose(plot, query,
                    (struct plot_limits){(size_t)MAX(box.height - AXIS_ROWS - 1, 1),
                                         (size_t)MAX(layout.panels.height / SMALLEST_PANEL, 1),
                                         slots});
        /* In steps, so that a new name seldom moves the graph. */
        const int width = MIN((legend_width(plot) + 3) / 4 * 4, MAX(box.width * 3 / 10, 46));
        layout.legend = (struct box){right - width, box.y, width, box.height - AXIS_ROWS};
        layout.panels.width -= width + 2;
        return layout;
    }

    const int margin = box.width >= 60;
    const int most_rows =
        query->view->top > 0 ? MAX(box.height / 2 - 1, 2) : CLAMP(box.height / 3, 2, 16);
    const int heading_rows = most_rows >= 4;
    const int rows = most_rows - (most_rows > 4 && box.height < 26 && query->view->top == 0);
    const size_t most_panels = (size_t)MAX((box.height - AXIS_ROWS - rows) / SMALLEST_PANEL, 1);
    layout.legend = (struct box){box.x + margin, 0, box.width - 2 * margin, 0};

    /* How many entries fit depends on their names, so a first choice is only a trial. */
    plot_choose(plot, query,
                (struct plot_limits){DEFAULT_TOP + 1, most_panels, slots, .is_trial = true});
    layout.legend_columns = legend_columns(plot, layout.legend.width, rows);
    plot_free(plot);
    plot_choose(
        plot, query,
        (struct plot_limits){(size_t)rows * (size_t)layout.legend_columns, most_panels, slots});

    const int needed =
        ((int)plot_layer_count(plot) + layout.legend_columns - 1) / layout.legend_columns;
    layout.legend.height = MIN(needed, rows) + heading_rows;
    layout.legend.y = box.y + box.height - layout.legend.height;
    layout.panels.height -= layout.legend.height;
    return layout;
}

/* A label stands in the row whose top edge has its value; the lowest is on the axis below. */
static void draw_value_axis(struct grid *grid, struct box box, const struct axis *axis,
                            bool has_axis_below)
{
    const struct pen faint = style_pen(grid->style, ROLE_FAINT);
    grid_fill(grid, (struct box){box.x - 1, box.y, 1, box.height},
              style_glyph(grid->style, U'│', '|'), faint);
    for (size_t i = 0; i < axis->tick_count; i++) {
        const int rows = (int)lround(axis_position(axis, axis->ticks[i].value) * box.height);
        if (rows > box.height || (rows == 0 && !has_axis_below))
            continue;
        const int y = box.y + box.height - rows;
        const struct str label = str_of(axis->ticks[i].label.text);
        grid_text_right(grid, box.x - 1 - (label.length + 1 < (size_t)box.x), y, label, faint);
        grid_put(grid, box.x - 1, y, style_glyph(grid->style, U'┤', '+'), faint);
    }
}

static bool is_empty(const struct grid *grid, int x, int y, int width)
{
    for (int i = x; i < x + width; i++) {
        if (i < 0 || i >= grid->width || y >= grid->height ||
            grid_cell(grid, i, y)->character != ' ')
            return false;
    }
    return true;
}

static void draw_time_axis(struct grid *grid, struct box box, const struct query *query,
                           const struct plot *plot, int right)
{
    const struct style *style = grid->style;
    const struct pen faint = style_pen(style, ROLE_FAINT);
    const int y = box.y + box.height;
    grid_put(grid, box.x - 1, y, style_glyph(style, U'└', '+'), faint);
    grid_fill(grid, (struct box){box.x, y, box.width, 1}, style_glyph(style, U'─', '-'), faint);

    const struct str name = str_of(run_time_label(query->run, query->columns[0]));
    if (right - box.x - box.width > (int)name.length + 4)
        grid_text(grid, box.x + box.width + 4, y + 1, grid->width, name, faint);
    else
        grid_text_right(grid, box.x + box.width, y + 1, name, faint);

    const struct axis axis =
        axis_for_time(plot->range.from, plot->range.to, query->run->spec.time_unit,
                      MAX(box.width / CELLS_PER_TICK, 2) + 1);
    for (size_t i = 0; i < axis.tick_count; i++) {
        const int x = box.x + (int)CLAMP(plot_x(plot, axis.ticks[i].value), 0, box.width - 1);
        const struct str label = str_of(axis.ticks[i].label.text);
        const int start = MIN(x - (int)label.length / 2, grid->width - 1 - (int)label.length);
        grid_put(grid, x, y, style_glyph(style, U'┬', '+'), faint);
        if (is_empty(grid, start - 1, y + 1, (int)label.length + 2))
            grid_text(grid, start, y + 1, grid->width, label, faint);
    }
}

static void draw_marker_text(struct grid *grid, struct box box, int x, struct str text)
{
    for (int y = box.y; y < box.y + MIN(box.height, 3); y++) {
        const int width = MIN(utf8_width(text, 24), 24);
        const int start = x + 1 + width <= box.x + box.width ? x + 1 : x - width;
        if (start >= box.x && is_empty(grid, start, y, MIN(width + 1, box.x + box.width - start))) {
            grid_text(grid, start, y, width, text, style_pen(grid->style, ROLE_WARNING));
            return;
        }
    }
    /* Where the graph is in the way, the text goes onto the axis. */
    const int y = box.y + box.height;
    int room = 0;
    while (room < 24 && x + 1 + room < box.x + box.width && y < grid->height &&
           grid_cell(grid, x + 1 + room, y)->pen.ink == style_pen(grid->style, ROLE_FAINT).ink &&
           grid_cell(grid, x + 1 + room, y)->character != style_glyph(grid->style, U'▲', '^'))
        room++;
    if (room >= MIN(utf8_width(text, 4), 4))
        grid_text(grid, x + 1, y, room, text, style_pen(grid->style, ROLE_WARNING));
}

/* Pass 0 marks the axis, pass 1 draws lines, pass 2 finds room for the texts. */
static void draw_markers(struct grid *grid, struct box box, const struct query *query,
                         const struct plot *plot, int pass)
{
    const struct style *style = grid->style;
    const struct run *run = query->run;
    int previous = -1;
    for (size_t i = 0; i < run->marker_count; i++) {
        const struct marker *marker = &run->markers[i];
        const double position = plot_x(plot, marker->time);
        if (position < 0 || position >= box.width || marker->time > query->scope.range.to ||
            (int)position == previous)
            continue;
        const int x = box.x + (int)position;
        /* Markers in a crowd get no line, which would only hide the graph. */
        const bool is_crowded = previous >= 0 && (int)position - previous < 3;
        previous = (int)position;
        if (pass == 0)
            grid_put(grid, x, box.y + box.height,
                     marker->is_tick ? style_glyph(style, U'┴', '^')
                                     : style_glyph(style, U'▲', '^'),
                     style_pen(style, ROLE_WARNING));
        for (int y = box.y; pass == 1 && !marker->is_tick && !is_crowded && y < box.y + box.height;
             y++) {
            if (is_empty(grid, x, y, 1))
                grid_put(grid, x, y, style_glyph(style, U'┊', '\''), style_pen(style, ROLE_FAINT));
        }
        if (pass == 2 && !marker->is_tick && !is_crowded)
            draw_marker_text(grid, box, x, names_text(&run->labels, marker->text));
    }
}

static void draw_cursor(struct grid *grid, struct box box, int x)
{
    for (int y = box.y; y <= box.y + box.height && x < grid->width && y < grid->height; y++) {
        const struct cell under = *grid_cell(grid, x, y);
        const bool is_mostly_ink = under.character >= U'▄' && under.character <= U'█';
        struct pen pen = {NO_COLOUR, under.pen.paper, BOLD};
        if (is_mostly_ink)
            pen.paper = under.pen.ink;
        grid_put(grid, x, y, style_glyph(grid->style, U'│', '|'), pen);
    }
}

static void draw_panels(struct grid *grid, struct box all, struct query *query, struct graph *graph)
{
    struct plot *plot = &graph->plot;
    const int count = (int)plot->panel_count;
    for (int i = 0; i < count; i++) {
        const int top = all.y + all.height * i / count;
        struct box box = {all.x, top, all.width, all.y + all.height * (i + 1) / count - top};
        if (box.height > 5 || count > 1) {
            struct buffer caption = {0};
            caption_panel(query, plot, (size_t)i, &caption);
            grid_text(grid, box.x, box.y, box.width, buffer_str(&caption),
                      style_pen(grid->style, ROLE_FAINT));
            buffer_free(&caption);
            box.y++;
            box.height--;
        }
        if (i == 0)
            graph->first_panel_box = box;
        plot_scale(&plot->panels[i], plot, query, box.height);
        draw_value_axis(grid, box, &plot->panels[i].axis, i + 1 == count);
        draw_areas(grid, box, &plot->panels[i], query->view);
        draw_lines(grid, box, &plot->panels[i], query->view);
    }
}

struct graph draw_graph(struct grid *grid, struct query *query, name_id focus,
                        struct targets *targets)
{
    struct graph graph = {0};
    struct plot *plot = &graph.plot;
    const struct layout layout = lay_out(grid, query, plot);
    if (layout.panels.width < 2 || layout.panels.height < (int)plot->panel_count) {
        plot_free(plot);
        grid_message(grid, "Too small for a graph.", ROLE_FAINT);
        return graph;
    }
    plot_sample(plot, query, layout.panels.width);
    draw_panels(grid, layout.panels, query, &graph);

    struct box drawn = layout.panels;
    drawn.height -= graph.first_panel_box.y - drawn.y;
    drawn.y = graph.first_panel_box.y;
    graph.plot_box = drawn;
    draw_time_axis(grid, drawn, query, plot, grid->width);
    for (int pass = 0; pass < 3; pass++)
        draw_markers(grid, drawn, query, plot, pass);
    if (plot->cursor_x >= 0)
        draw_cursor(grid, drawn, drawn.x + plot->cursor_x);
    draw_legend(grid, query, plot,
                (struct legend){layout.legend, layout.legend_columns, focus, targets});
    return graph;
}

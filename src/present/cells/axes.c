#include "present/cells/axes.h"

#include <math.h>

#include "base/utf8.h"
#include "present/caption.h"

enum { CELLS_PER_TICK = 11 };

/* A tick is at the bottom edge of this row, so its label and its dots stand on it. */
static int row_of_tick(struct box box, const struct axis *axis, size_t tick)
{
    return box.y + box.height - 1 -
           (int)lround(axis_position(axis, axis->ticks[tick].value) * box.height);
}

void draw_value_axis(struct grid *grid, struct box box, const struct axis *axis)
{
    const struct pen faint = style_pen(grid->style, ROLE_FAINT);
    grid_fill(grid, (struct box){box.x - 1, box.y, 1, box.height},
              style_glyph(grid->style, U'▕', '|'), faint);
    for (size_t i = 0; i < axis->tick_count; i++)
        grid_text_right(grid, box.x - 1, row_of_tick(box, axis, i),
                        str_of(axis->ticks[i].label.text), faint);
}

void draw_grid_lines(struct grid *grid, struct box box, const struct axis *axis)
{
    for (size_t i = 0; i < axis->tick_count; i++) {
        const int y = row_of_tick(box, axis, i);
        if (y < box.y || y == box.y + box.height - 1)
            continue;
        for (int x = box.x + 1; x + 1 < box.x + box.width; x += 2) {
            if (grid_is_blank(grid, x - 1, y, 3))
                grid_put(grid, x, y, '.', style_pen(grid->style, ROLE_GRID));
        }
    }
}

void draw_time_axis(struct grid *grid, struct box box, const struct query *query,
                    const struct plot *plot)
{
    const struct style *style = grid->style;
    const struct pen faint = style_pen(style, ROLE_FAINT);
    const int y = box.y + box.height;
    /* At the top of its row, so that the areas stand on it. */
    grid_fill(grid, (struct box){box.x, y, box.width, 1}, style_glyph(style, U'▔', '-'), faint);

    /* Of "elapsed time", the first word says enough. */
    const struct label whole_name = caption_time_name(query, plot->range);
    struct str name = str_of(whole_name.text);
    if ((int)name.length >= box.x)
        name = str_word(&name);
    grid_text(grid, MAX(box.x - 1 - (int)name.length, 0), y + 1, grid->width, name, faint);

    /* A label starts at its tick, but for one at the right edge, which ends there. */
    const struct axis axis =
        caption_time_axis(query, plot->range, MAX(box.width / CELLS_PER_TICK, 2));
    for (size_t i = 0; i < axis.tick_count; i++) {
        const int x = box.x + (int)CLAMP(plot_x(plot, axis.ticks[i].value), 0, box.width - 1);
        const struct str label = str_of(axis.ticks[i].label.text);
        const int length = (int)label.length;
        const bool fits = x + length < grid->width;
        const int start = fits ? x : x - length;
        if (!grid_is_blank(grid, start - 1 - !fits, y + 1, length + 2 + !fits))
            continue;
        grid_put(grid, x, y + 1, style_glyph(style, fits ? U'▏' : U'▕', '|'), faint);
        grid_text(grid, start + fits, y + 1, length, label, faint);
    }
}

static void draw_marker_text(struct grid *grid, struct box box, int x, struct str text)
{
    for (int y = box.y; y < box.y + MIN(box.height, 3); y++) {
        const int width = MIN(utf8_width(text, 24), 24);
        const int start = x + 1 + width <= box.x + box.width ? x + 1 : x - width;
        if (start >= box.x &&
            grid_is_blank(grid, start, y, MIN(width + 1, box.x + box.width - start))) {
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
static void draw_marker_pass(struct grid *grid, struct box box, const struct query *query,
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
                     marker->is_tick ? style_glyph(style, U'▘', '^')
                                     : style_glyph(style, U'▲', '^'),
                     style_pen(style, ROLE_WARNING));
        for (int y = box.y; pass == 1 && !marker->is_tick && !is_crowded && y < box.y + box.height;
             y++) {
            if (grid_is_blank(grid, x, y, 1))
                grid_put(grid, x, y, style_glyph(style, U'┊', '\''), style_pen(style, ROLE_FAINT));
        }
        if (pass == 2 && !marker->is_tick && !is_crowded)
            draw_marker_text(grid, box, x, names_text(&run->labels, marker->text));
    }
}

void draw_markers(struct grid *grid, struct box box, const struct query *query,
                  const struct plot *plot)
{
    for (int pass = 0; pass < 3; pass++)
        draw_marker_pass(grid, box, query, plot, pass);
}

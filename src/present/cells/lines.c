#include "present/cells/lines.h"

#include <math.h>

/* Where colour cannot tell lines apart, their characters do. */
static uint32_t line_mark(const struct style *style, int slot)
{
    static const char marks[] = "*o+x#@=%";
    if (!style->is_ascii && (style->colours > 0 || slot == SLOT_OUTLINE || slot == 0))
        return 0;
    return slot == SLOT_OUTLINE ? '-'
           : slot == SLOT_REST  ? ':'
                                : (uint32_t)marks[(size_t)slot % (sizeof marks - 1)];
}

static void put_dot(struct grid *grid, struct box box, int dot_x, int dot_y, int slot)
{
    static const uint32_t bits[DOT_COLUMNS][DOT_ROWS] = {{0x40, 0x04, 0x02, 0x01},
                                                         {0x80, 0x20, 0x10, 0x08}};
    const int x = box.x + dot_x / DOT_COLUMNS;
    const int y = box.y + box.height - 1 - dot_y / DOT_ROWS;
    if (dot_y < 0 || !box_contains(box, x, y) || x >= grid->width || y >= grid->height)
        return;

    const struct cell under = *grid_cell(grid, x, y);
    const bool has_dots = (under.character & ~0xFFU) == BRAILLE;
    struct pen pen = {style_paint(grid->style, slot).colour, cell_main_colour(&under), BOLD};
    if (pen.ink == pen.paper)
        pen.ink = NO_COLOUR;
    const uint32_t mark = line_mark(grid->style, slot);
    const uint32_t dots =
        (has_dots ? under.character : BRAILLE) | bits[dot_x % DOT_COLUMNS][dot_y % DOT_ROWS];
    grid_put(grid, x, y, mark ? mark : dots, pen);
}

static void put_stroke(struct grid *grid, struct box box, int dot_x, int from, int to, int slot)
{
    for (int dot_y = MIN(from, to); dot_y <= MAX(from, to); dot_y++)
        put_dot(grid, box, dot_x, dot_y, slot);
}

void draw_lines(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view)
{
    const int dots = box.height * DOT_ROWS;
    for (size_t n = 0; n < panel->layer_count; n++) {
        /* Bands from the smallest up, so that the largest is on top; then the context over them. */
        const size_t i = n < panel->band_layer_count ? panel->band_layer_count - 1 - n : n;
        int previous = -1;
        for (int x = 0; x < box.width && panel->layers[i].is_line; x++) {
            const double height = plot_height(panel, view, i, x);
            if (isnan(height)) {
                previous = -1;
                continue;
            }
            const double position = axis_position(&panel->axis, height);
            const int here = position > 1.001    ? dots
                             : position < -0.001 ? -1
                                                 : (int)CLAMP(position * dots, 0, dots - 1);
            const int between = previous < 0 ? here : (previous + here) / 2;
            const int from = previous < 0 || previous == between
                                 ? between
                                 : previous + (here > previous ? 1 : -1);
            put_stroke(grid, box, x * DOT_COLUMNS, from, between, panel->layers[i].slot);
            put_stroke(grid, box, x * DOT_COLUMNS + 1,
                       between == here ? here : between + (here > between ? 1 : -1), here,
                       panel->layers[i].slot);
            previous = here;
        }
    }
}

void draw_swatch(struct grid *grid, int x, int y, int slot, bool is_line)
{
    const struct paint paint = style_paint(grid->style, slot);
    uint32_t glyph = paint.texture ? paint.texture : U'■';
    if (is_line)
        glyph = line_mark(grid->style, slot) ? line_mark(grid->style, slot) : U'━';
    grid_put(grid, x, y, glyph, (struct pen){paint.colour, NO_COLOUR, 0});
}

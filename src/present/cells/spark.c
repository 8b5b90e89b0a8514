#include "present/cells/spark.h"

#include <math.h>

#include "present/cells/lines.h"

void draw_sparkline(struct grid *grid, int x, int y, const struct curve *curve, struct pen pen)
{
    /* The top eighth stays free, so that rows do not touch. */
    static const char plain_levels[] = "_.-=+*#";
    for (int at = 0; at < curve->length; at++) {
        const uint32_t level = (uint32_t)lround(curve_rise(curve, at) * 6);
        if (curve->values[at] > 0)
            grid_put(grid, x + at, y, style_glyph(grid->style, U'▁' + level, plain_levels[level]),
                     pen);
    }
}

void draw_bar(struct grid *grid, struct box box, double part, struct pen pen)
{
    const int length = (int)lround(CLAMP(part, 0, 1) * box.width * 8);
    for (int x = 0; x * 8 < length; x++) {
        const int eighths = MIN(length - x * 8, 8);
        grid_put(grid, box.x + x, box.y,
                 style_glyph(grid->style, U'█' + 8 - (uint32_t)eighths, eighths > 4 ? '#' : '|'),
                 pen);
    }
}

void draw_curve(struct grid *grid, struct box box, const struct curve *curve, rgb colour)
{
    /* Of a braille cell, by side and by how many dots are set from the bottom. */
    static const uint32_t dots[DOT_COLUMNS][DOT_ROWS + 1] = {{0, 0x40, 0x44, 0x46, 0x47},
                                                             {0, 0x80, 0xA0, 0xB0, 0xB8}};
    const int width = MIN(box.width, curve->length / DOT_COLUMNS);
    for (int x = 0; x < width && curve->high > 0; x++) {
        int tops[DOT_COLUMNS];
        for (int side = 0; side < DOT_COLUMNS; side++)
            tops[side] = (int)ceil(curve->values[x * DOT_COLUMNS + side] / curve->high *
                                   box.height * DOT_ROWS);
        for (int row = 0; row * DOT_ROWS < MAX(tops[0], tops[1]); row++) {
            const int left = CLAMP(tops[0] - row * DOT_ROWS, 0, DOT_ROWS);
            const int right = CLAMP(tops[1] - row * DOT_ROWS, 0, DOT_ROWS);
            grid_put(grid, box.x + x, box.y + box.height - 1 - row,
                     style_glyph(grid->style, BRAILLE | dots[0][left] | dots[1][right],
                                 left + right > DOT_ROWS ? ':' : '.'),
                     (struct pen){colour, NO_COLOUR, 0});
        }
    }
}

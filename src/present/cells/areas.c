#include "present/cells/areas.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "present/band_label.h"
#include "present/caption.h"
#include "present/cells/lines.h"

enum { LONGEST_NAME = 32, CUT_NAME = 11, ROOMY = 5 /* rows */ };

/* A cell that is filled from the bottom by 1 to 8 eighths. */
static struct cell area_cell(const struct style *style, struct paint paint, int eighths)
{
    struct cell cell = {U'▁' + (uint32_t)eighths - 1, 0, {paint.colour, NO_COLOUR, 0}};
    /* In a cell that is only partly filled, the outline comes before the texture. */
    if (paint.texture && paint.texture != U'█' && eighths >= (style->is_ascii ? 5 : 6))
        cell.character = paint.texture;
    else if (style->is_ascii)
        cell.character = eighths > 2 ? '.' : '_';
    else if (eighths == EIGHTHS && !paint.texture)
        cell.pen.paper = paint.colour; /* leaves no seam, whatever the font */
    return cell;
}

static struct paint paint_of(const struct style *style, const struct panel *panel, size_t layer)
{
    return style_paint(style, layer == THIN_LAYERS ? SLOT_REST : panel->layers[layer].slot);
}

void draw_areas(struct grid *grid, struct box box, const struct panel *panel,
                const struct strata *strata)
{
    for (int x = 0; x < box.width; x++) {
        const struct stratum *stratum = strata_at(strata, x);
        const struct stratum *end = stratum + strata->counts[x];
        for (int row = 0; row < box.height && stratum < end; row++) {
            const int filled = MIN(stratum->top - row * EIGHTHS, EIGHTHS);
            struct cell cell =
                area_cell(grid->style, paint_of(grid->style, panel, stratum->layer), filled);
            if (filled < EIGHTHS && stratum + 1 < end)
                cell.pen.paper = paint_of(grid->style, panel, stratum[1].layer).colour;
            grid_put(grid, box.x + x, box.y + box.height - 1 - row, cell.character, cell.pen);
            while (stratum < end && stratum->top <= (row + 1) * EIGHTHS)
                stratum++;
        }
    }
}

/* In dots above the axis. */
static int haze_height(struct box box, const struct panel *panel, size_t layer, int x)
{
    const double top = plot_haze_top(panel, layer, x);
    return top > 0
               ? (int)lround(CLAMP(axis_position(&panel->axis, top), 0, 1) * box.height * DOT_ROWS)
               : 0;
}

static bool is_all_haze(const struct grid *grid, struct box run, struct paint paint)
{
    for (int x = run.x; x < run.x + run.width; x++) {
        const struct cell *cell = grid_cell(grid, x, run.y);
        if (cell->character != paint.texture || cell->pen.ink != paint.colour)
            return false;
    }
    return true;
}

/* In the middle of the thickest part. */
static void name_haze(struct grid *grid, struct box box, struct str name, struct paint paint)
{
    struct box best = {0};
    for (struct box run = {box.x, 0, (int)name.length + 2, 0};
         run.x + run.width <= box.x + box.width; run.x++) {
        run.height = 0;
        for (run.y = box.y + box.height - 1; run.y >= box.y; run.y--) {
            run.height = is_all_haze(grid, run, paint) ? run.height + 1 : 0;
            best = run.height > 0 && run.height >= best.height ? run : best;
        }
    }
    if (best.height == 0)
        return;
    const struct pen pen = {paint.colour, NO_COLOUR, 0};
    const struct box place = {best.x, best.y + best.height / 2, best.width, 1};
    grid_fill(grid, place, ' ', pen);
    grid_text(grid, place.x + 1, place.y, place.width, name, pen);
}

void draw_hazes(struct grid *grid, struct box box, const struct panel *panel)
{
    /* Of a braille cell, by how many rows of dots are kept from the bottom. */
    static const uint32_t lowest_dots[DOT_ROWS] = {0, 0xC0, 0xE4, 0xF6};
    for (size_t i = 0; i < panel->layer_count; i++) {
        if (!panel->layers[i].is_haze)
            continue;
        const struct paint paint = style_paint(grid->style, panel->layers[i].slot);
        for (int x = 0; x < box.width; x++) {
            const int top = haze_height(box, panel, i, x);
            for (int row = 0; row * DOT_ROWS < top; row++) {
                const int y = box.y + box.height - 1 - row;
                const int dots = top - row * DOT_ROWS;
                const bool is_cut = dots < DOT_ROWS && paint.texture > BRAILLE;
                if (grid_is_blank(grid, box.x + x, y, 1) && (is_cut || dots >= DOT_ROWS / 2))
                    grid_put(grid, box.x + x, y,
                             is_cut ? paint.texture & (BRAILLE | lowest_dots[dots]) : paint.texture,
                             (struct pen){paint.colour, NO_COLOUR, 0});
            }
        }
        name_haze(grid, box, buffer_str(&panel->layers[i].label), paint);
    }
}

/* Rows from the axis up; the end is excluded. */
struct rows {
    int from;
    int to;
};

/* How far a name may reach into a neighbour, which must be thick enough to show beside it. */
static int leeway(const struct stratum *stack, size_t count, size_t neighbour, int most)
{
    const int bottom = neighbour > 0 && neighbour < count ? stack[neighbour - 1].top : 0;
    return neighbour < count && stack[neighbour].top - bottom >= EIGHTHS + most ? most : 0;
}

/* Those that the layer fills, but for that many eighths, at every x of the stretch. */
static struct rows rows_filled(const struct strata *strata, size_t layer, int from, int width,
                               int slack)
{
    struct rows rows = {0, INT_MAX};
    for (int x = from; x < from + width && rows.from < rows.to; x++) {
        const struct stratum *stack = strata_at(strata, x);
        const size_t count = strata->counts[x];
        size_t at = 0;
        while (at < count && stack[at].layer != layer)
            at++;
        if (at == count)
            return (struct rows){0};
        const int bottom = at > 0 ? stack[at - 1].top - leeway(stack, count, at - 1, slack) : 0;
        rows.from = MAX(rows.from, (bottom + EIGHTHS - 1) / EIGHTHS);
        rows.to = MIN(rows.to, (stack[at].top + leeway(stack, count, at + 1, slack)) / EIGHTHS);
    }
    return rows;
}

struct search {
    int step; /* between the places that are tried */
    int margin;
    int slack;
    int name_width;
};

/* Where the layer is thickest; among places with room to spare, the nearest to the middle. */
static bool draw_name(struct grid *grid, struct box box, const struct strata *strata, size_t layer,
                      struct paint paint, struct str name, struct search search)
{
    /* Text on a texture is a hole in it, which needs a blank at each end and must not cut it. */
    const int padding = paint.texture != 0;
    const int margin = search.margin + padding;
    const int width = utf8_width(name, LONGEST_NAME) + 2 * margin;
    int best_x = 0;
    int best_score = 0;
    struct rows best = {0};
    for (int x = 0; x + width <= box.width; x += search.step) {
        const struct rows rows = rows_filled(strata, layer, x, width, padding ? 0 : search.slack);
        const int score =
            MIN(rows.to - rows.from, ROOMY) * 2 * box.width - abs(2 * x + width - box.width);
        if (score > best_score) {
            best = rows;
            best_score = score;
            best_x = x;
        }
    }
    if (best.to - best.from < 1 + padding)
        return false;
    const struct pen pen = paint.texture ? style_pen(grid->style, ROLE_PLAIN)
                                         : style_pen_on(grid->style, paint.colour);
    const struct box place = {box.x + best_x + search.margin,
                              box.y + box.height - 1 - (best.from + best.to - 1) / 2,
                              width - 2 * search.margin, 1};
    grid_fill(grid, place, ' ', pen);
    grid_text(grid, place.x + padding, place.y, LONGEST_NAME, name, pen);
    return true;
}

void draw_area_names(struct grid *grid, struct box box, const struct panel *panel,
                     const struct strata *strata)
{
    /* The first has few places, so that a name seldom moves while the graph grows. */
    static const struct search searches[] = {
        {6, 2, 0, LONGEST_NAME}, {2, 0, 2, LONGEST_NAME}, {1, 0, 2, CUT_NAME}};
    struct buffer name = {0};
    for (size_t i = 0; i < panel->band_layer_count; i++) {
        const struct str label = buffer_str(&panel->layers[i].label);
        const struct str function = band_label_function(label);
        /* The grey rest needs its name least, so that never cuts into a neighbour. */
        const size_t tries = panel->layers[i].name == REST_NAME ? 1 : COUNT_OF(searches);
        for (const struct search *search = searches; search < searches + tries; search++) {
            buffer_truncate(&name, 0);
            caption_shorten(search->name_width == CUT_NAME && function.length > 0 ? function
                                                                                  : label,
                            search->name_width, style_text(grid->style, "…", "~"), &name);
            if (name.length > 0 && draw_name(grid, box, strata, i, paint_of(grid->style, panel, i),
                                             buffer_str(&name), *search))
                break;
        }
    }
    buffer_free(&name);
}

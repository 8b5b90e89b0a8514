#include "cells/areas.h"

#include <math.h>

enum { EIGHTHS = 8, DOT_ROWS = 4, DOT_COLUMNS = 2, BRAILLE = 0x2800, LOWEST_EIGHTH = 0x2581 };

/* One x of a stack: its layers from the bottom up, and where each ends, in eighths of a cell. */
struct stack {
    size_t layers[MAX_TOP + 1];
    int tops[MAX_TOP + 1];
    size_t count;
};

/* Boundaries are rounded, never heights, so that errors do not add up. */
static void build_stack(struct stack *stack, const struct panel *panel, const struct view *view,
                        int x, int rows)
{
    double sum = 0;
    stack->count = 0;
    for (size_t i = panel->layer_count; i-- > 0;) {
        const double height = panel->layers[i].is_line ? 0 : plot_height(panel, view, i, x);
        if (!(height > 0))
            continue;
        sum += height;
        const double position = MIN(axis_position(&panel->axis, sum), 2);
        const bool must_show = panel->layers[i].is_selected && stack->count == 0;
        stack->layers[stack->count] = i;
        stack->tops[stack->count] =
            MAX((int)lround(position * rows * EIGHTHS),
                stack->count > 0 ? stack->tops[stack->count - 1] : must_show);
        stack->count++;
    }
    /* Something is never drawn as nothing. */
    if (stack->count > 0 && stack->tops[stack->count - 1] == 0)
        stack->tops[stack->count - 1] = 1;
}

/* The stack entry that fills most of the eighths from `low` up to `high`, and how many it fills. */
static size_t majority(const struct stack *stack, int low, int high, int *filled)
{
    size_t best = 0;
    *filled = 0;
    for (size_t i = 0; i < stack->count; i++) {
        const int part = MIN(stack->tops[i], high) - MAX(i > 0 ? stack->tops[i - 1] : 0, low);
        if (part > *filled) {
            *filled = part;
            best = i;
        }
    }
    return best;
}

static struct paint paint_of(const struct grid *grid, const struct panel *panel,
                             const struct stack *stack, size_t entry)
{
    return style_paint(grid->style, panel->layers[stack->layers[entry]].slot);
}

static struct cell whole_cell(struct paint paint)
{
    if (paint.texture)
        return (struct cell){paint.texture, 0, {paint.colour, NO_COLOUR, 0}};
    /* The same colour behind it leaves no seam, whatever the font. */
    return (struct cell){U'█', 0, {paint.colour, paint.colour, 0}};
}

/* In the top cell the outline comes first. */
static struct cell top_cell(const struct style *style, struct paint paint, int eighths)
{
    struct cell cell = {LOWEST_EIGHTH + (uint32_t)eighths - 1, 0, {paint.colour, NO_COLOUR, 0}};
    if (paint.texture && paint.texture != U'█' && eighths >= (style->is_ascii ? 5 : 6))
        cell.character = paint.texture;
    else if (style->is_ascii)
        cell.character = eighths > 2 ? '.' : '_';
    return cell;
}

/* A cell has two colours: take the split that puts the fewest eighths into the wrong band. */
static struct cell inner_cell(const struct grid *grid, const struct panel *panel,
                              const struct stack *stack, int low)
{
    int best_filled;
    struct cell cell =
        whole_cell(paint_of(grid, panel, stack, majority(stack, low, low + EIGHTHS, &best_filled)));
    for (int split = 1; split < EIGHTHS && best_filled < EIGHTHS; split++) {
        int below_filled;
        int above_filled;
        const size_t below = majority(stack, low, low + split, &below_filled);
        const size_t above = majority(stack, low + split, low + EIGHTHS, &above_filled);
        if (below == above || below_filled + above_filled <= best_filled)
            continue;
        const struct paint lower = paint_of(grid, panel, stack, below);
        const struct paint upper = paint_of(grid, panel, stack, above);
        if (!lower.texture && !upper.texture) {
            best_filled = below_filled + above_filled;
            cell = (struct cell){
                LOWEST_EIGHTH + (uint32_t)split - 1, 0, {lower.colour, upper.colour, 0}};
        }
    }
    return cell;
}

void draw_areas(struct grid *grid, struct box box, const struct panel *panel,
                const struct view *view)
{
    for (int x = 0; x < box.width; x++) {
        struct stack stack;
        build_stack(&stack, panel, view, x, box.height);
        const int top = stack.count > 0 ? stack.tops[stack.count - 1] : 0;
        for (int row = 0, low = 0; row < box.height && low < top; row++, low += EIGHTHS) {
            int filled;
            const struct cell cell =
                top >= low + EIGHTHS
                    ? inner_cell(grid, panel, &stack, low)
                    : top_cell(grid->style,
                               paint_of(grid, panel, &stack, majority(&stack, low, top, &filled)),
                               top - low);
            grid_put(grid, box.x + x, box.y + box.height - 1 - row, cell.character, cell.pen);
        }
    }
}

size_t areas_layer_at(const struct panel *panel, const struct view *view, struct box box, int x,
                      int row)
{
    struct stack stack;
    int filled;
    const int low = (box.height - 1 - row) * EIGHTHS;
    build_stack(&stack, panel, view, x, box.height);
    const size_t entry = majority(&stack, low, low + EIGHTHS, &filled);
    return filled > 0 ? stack.layers[entry] : panel->layer_count;
}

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
    /* On an area, the line stands on whichever colour filled most of the cell. */
    const bool is_mostly_ink = !has_dots && under.character >= U'▄' && under.character <= U'█';
    struct pen pen = {style_paint(grid->style, slot).colour, under.pen.paper, BOLD};
    if (is_mostly_ink)
        pen.paper = under.pen.ink;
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
            const int here = position > 1.001 ? dots : (int)CLAMP(position * dots, 0, dots - 1);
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

#include "cells/flame.h"

#include <math.h>

#include "base/utf8.h"
#include "query/caption.h"

enum { CRUMB_WIDTH = 24, MOST_DETAILS = 6 };

/* The caption, then as much of the way to the zoomed frame as fits, from its end. */
static void draw_breadcrumb(struct grid *grid, struct box box, const struct flame *flame)
{
    struct buffer text = {0};
    caption_flame(flame->query, &text);
    const int left = grid_text(grid, box.x + 1, box.y, box.width - 2, buffer_str(&text),
                               style_pen(grid->style, ROLE_FAINT)) +
                     2;
    const char *arrow = style_text(grid->style, " › ", " > ");
    buffer_truncate(&text, 0);
    for (uint32_t node = flame->top; flame->top != TREE_ROOT;
         node = flame->tree->nodes[node].parent) {
        struct buffer longer = {0};
        caption_shorten(tree_name(flame->tree, node), CRUMB_WIDTH,
                        style_text(grid->style, "…", "~"), &longer);
        buffer_printf(&longer, "%s%s", text.length > 0 ? arrow : "", buffer_text(&text));
        const bool fits =
            left + utf8_width(buffer_str(&longer), box.width) + 4 <= box.x + box.width;
        if (fits || text.length == 0)
            buffer_set(&text, buffer_str(&longer));
        else
            fail(&text, "%s%s%s", style_text(grid->style, "…", "~"), arrow, buffer_text(&text));
        buffer_free(&longer);
        if (!fits || node == TREE_ROOT)
            break;
    }
    grid_say(grid, left, box.y, buffer_text(&text), ROLE_ACCENT);
    buffer_free(&text);
}

static void draw_frame(struct grid *grid, struct box box, const struct flame *flame, uint32_t node,
                       bool has_focus)
{
    const struct style *style = grid->style;
    const rgb colour = flame_colour(flame, &style->theme, node);
    struct pen pen = style_pen(style, ROLE_PLAIN);
    if (style->colours > 0) {
        pen.paper = colour;
        pen.ink = style->colours == 8 ? 0x000000 : rgb_is_light(colour) ? 0x121212 : 0xFFFFFF;
    } else if (flame_is_match(flame, node)) {
        pen.effects = BOLD | UNDERLINE;
    }
    if (has_focus)
        pen = (struct pen){NO_COLOUR, NO_COLOUR, REVERSE | BOLD};

    /* Without colours the frame's extent has to be drawn. */
    grid_fill(grid, box, style->colours > 0 ? ' ' : style_glyph(style, U'─', '-'), pen);
    const uint32_t edge =
        style->colours > 0 ? style_glyph(style, U'▏', '|') : style_glyph(style, U'├', '|');
    grid_put(grid, box.x, box.y, edge, pen);
    if (box.width >= 4) {
        const int end =
            grid_text(grid, box.x + 1, box.y, box.width - 1, tree_name(flame->tree, node), pen);
        const struct label amount = tree_amount(flame->tree, flame->tree->nodes[node].total);
        if (end + (int)strlen(amount.text) + 4 <= box.x + box.width) {
            grid_put(grid, end, box.y, ' ', pen);
            grid_text_right(grid, box.x + box.width - 1, box.y,
                            str_of(label_printf(" %s", amount.text).text), pen);
        }
    }
}

static void draw_details(struct grid *grid, struct box box, const struct flame *flame,
                         uint32_t node)
{
    struct buffer text = {0};
    grid_text(grid, box.x, box.y, box.width, tree_name(flame->tree, node),
              style_pen(grid->style, ROLE_STRONG));
    flame_describe(flame, node, &text);
    grid_text(grid, box.x, box.y + 1, box.width, buffer_str(&text),
              style_pen(grid->style, ROLE_PLAIN));

    struct frames details = frames_in_details(flame->tree, node);
    frames_put_first(&details, FRAMES_BY_TOTAL, MOST_DETAILS);
    buffer_truncate(&text, 0);
    for (size_t i = 0; i < MIN(details.count, (size_t)MOST_DETAILS); i++) {
        buffer_add(&text, i == 0 ? STR("within it: ") : STR("; "));
        buffer_add(&text, utf8_tail(details.items[i].text, 40));
        buffer_printf(&text, " %s, %s",
                      format_amount((double)details.items[i].total / 1e3, UNIT_MICROSECONDS).text,
                      format_plural(details.items[i].calls, "call").text);
    }
    if (box.height > 2)
        grid_text(grid, box.x, box.y + 2, box.width, buffer_str(&text),
                  style_pen(grid->style, ROLE_FAINT));
    frames_free(&details);
    buffer_free(&text);
}

int draw_flame(struct grid *grid, const struct flame *flame, uint32_t focus, size_t *scroll,
               struct targets *targets)
{
    const struct box box = grid_box(grid);
    const bool has_keys = focus != NO_PATH;
    const bool has_details = flame->tree->detail_count > 0;
    const int detail_rows = !has_keys ? 0 : has_details && box.height > 10 ? 3 : 2;
    const size_t rows = (size_t)MAX(box.height - 1 - detail_rows, 1);

    const size_t focus_row =
        has_keys ? tree_depth(flame->tree, focus) - tree_depth(flame->tree, flame->top) : 0;
    *scroll =
        CLAMP(*scroll, focus_row + 2 > rows ? MIN(focus_row + 2 - rows, focus_row) : 0, focus_row);

    draw_breadcrumb(grid, box, flame);
    for (size_t i = 0; i < flame->count; i++) {
        const struct flame_box *frame = &flame->boxes[i];
        const int left = (int)lround(frame->left * box.width);
        const struct box cells = {box.x + left, box.y + 1 + (int)(frame->row - *scroll),
                                  (int)lround(frame->right * box.width) - left, 1};
        if (frame->row < *scroll || frame->row >= *scroll + rows || cells.width == 0)
            continue;
        draw_frame(grid, cells, flame, frame->node, frame->node == focus);
        targets_add(targets, cells, frame->node);
    }
    if (flame->rows > *scroll + rows) {
        const struct label more = label_printf(" %s %zu deeper ", style_text(grid->style, "↓", "v"),
                                               flame->rows - *scroll - rows);
        grid_text_right(grid, box.x + box.width, box.y + (int)rows, str_of(more.text),
                        style_pen(grid->style, ROLE_ACCENT));
    }
    if (detail_rows > 0)
        draw_details(
            grid,
            (struct box){box.x + 1, box.y + box.height - detail_rows, box.width - 2, detail_rows},
            flame, focus);
    return (int)rows;
}

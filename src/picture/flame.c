/* The flame graph as a picture. */
#include "base/utf8.h"
#include "picture/page.h"
#include "query/caption.h"

static const double flame_row = 1.55; /* font sizes */

static void draw_frame(const struct page *page, const struct flame *flame, uint32_t node,
                       struct area box)
{
    const struct str name = tree_name(flame->tree, node);
    const rgb colour = flame_colour(flame, page->theme, node);
    struct buffer tip = {0};
    buffer_add(&tip, utf8_head(name, LONGEST_TIP));
    buffer_add(&tip, STR(": "));
    flame_describe(flame, node, &tip);
    page_begin_tip(page, buffer_str(&tip));
    page_rectangle(page, box, colour);
    const double padding = page->font_size * 0.3;
    page_text(
        page,
        (struct point){box.left + padding, (box.top + box.bottom) / 2 + page->font_size * 0.35},
        name, page_font(page, rgb_is_light(colour) ? 0x1C1C1C : 0xFFFFFF, ANCHOR_START),
        box.right - box.left - 2 * padding);
    page_end_tip(page);
    buffer_free(&tip);
}

static void draw(const struct page *page, struct area area)
{
    const double width = MAX(area.right - area.left, 1);
    const double row = page->font_size * flame_row;
    struct flame flame =
        flame_lay_out(page->query, query_flame(page->query), page->zoom, 1 / width);
    const size_t rows = (size_t)MAX((area.bottom - area.top) / row - 1, 1);

    struct buffer caption = {0};
    caption_flame(page->query, &caption);
    if (flame.rows > rows)
        buffer_printf(&caption, ", %s not shown",
                      format_plural(flame.rows - rows, "deeper level").text);
    if (flame.has_baseline)
        buffer_printf(&caption, ", red is more than in the baseline and blue less");
    page_text(page, (struct point){area.left, area.top + page->font_size * 0.7},
              buffer_str(&caption), page_font(page, page->colours.faint, ANCHOR_START), width);
    buffer_free(&caption);

    for (size_t i = 0; i < flame.count && flame.boxes[i].row < rows; i++) {
        const struct flame_box *box = &flame.boxes[i];
        const double top = area.top + row * (double)(box->row + 1);
        const double gap = MIN(1, (box->right - box->left) * width / 4);
        draw_frame(page, &flame, box->node,
                   (struct area){area.left + box->left * width, top,
                                 area.left + box->right * width - gap, top + row - 1});
    }
    flame_free(&flame);
}

static double natural_height(struct query *query, const struct frame_path *zoom)
{
    struct flame flame = flame_lay_out(query, query_flame(query), zoom, 1.0 / NATURAL_WIDTH);
    const double height = flame_row * (double)flame.rows;
    flame_free(&flame);
    return height;
}

const struct picture_body flame_picture = {draw, natural_height};

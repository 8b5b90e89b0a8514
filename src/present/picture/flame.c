/* The flame graph as a picture. */
#include "base/utf8.h"
#include "present/caption.h"
#include "present/costliest.h"
#include "present/flame_key.h"
#include "present/picture/page.h"

enum { NARROWEST_FRAME = 4 /* pixels */, LISTED_FRAMES = 8 };
static const double flame_row = 1.55; /* font sizes */

static void draw_frame(const struct page *page, const struct flame *flame,
                       const struct flame_box *box, rgb colour, struct area area)
{
    struct buffer tip = {0};
    if (box->small_count > 0) {
        buffer_printf(&tip, "%s smaller frames: total %s", format_grouped(box->small_count).text,
                      tree_amount(flame->tree, box->total).text);
    } else {
        buffer_add(&tip, utf8_head(tree_name(flame->tree, box->node), LONGEST_TIP));
        buffer_add(&tip, STR(": "));
        flame_describe(flame, box->node, &tip);
    }
    page_begin_tip(page, buffer_str(&tip));
    page_rectangle(page, area, colour);

    const double padding = page->font_size * 0.3;
    const double room = area.right - area.left - 2 * padding;
    const double y = (area.top + area.bottom) / 2 + page->font_size * 0.35;
    const rgb ink = rgb_is_light(colour) ? 0x1C1C1C : 0xFFFFFF;
    struct flame_label label = {0};
    flame_label(flame, box, (int)(room / (page->font_size * glyph_advance)), "…", &label);
    page_text(page, (struct point){area.left + padding, y}, buffer_str(&label.name),
              page_font(page, ink, ANCHOR_START), room);
    page_text(page, (struct point){area.right - padding, y}, str_of(label.amount.text),
              page_font(page, ink, ANCHOR_END), room);
    page_end_tip(page);
    buffer_free(&label.name);
    buffer_free(&tip);
}

/* `row.top` is the text's baseline. */
static void draw_key(const struct page *page, const struct flame_key *key, struct area row)
{
    const double size = page->font_size;
    double x = row.left + page_text_width(page, str_of(key->title)) + size;
    if (key->count > 0)
        page_text(page, (struct point){row.left, row.top}, str_of(key->title),
                  page_font(page, page->colours.faint, ANCHOR_START), row.right - row.left);
    for (size_t i = 0; i < key->count; i++) {
        const double width =
            MIN(page_text_width(page, key->entries[i].name), size * glyph_advance * KEY_NAME_CELLS);
        if (x + size * 1.3 + width > row.right)
            break;
        page_rectangle(page,
                       (struct area){x, row.top - size * 0.8, x + size * 0.9, row.top + size * 0.1},
                       key->entries[i].colour);
        page_text(page, (struct point){x + size * 1.3, row.top}, key->entries[i].name,
                  page_font(page, page->colours.ink, ANCHOR_START), width);
        x += width + size * glyph_advance * KEY_ENTRY_CELLS;
    }
}

static void draw_costliest(const struct page *page, const struct flame *flame, struct area area)
{
    const double row = page->font_size * flame_row;
    const double cell = page->font_size * glyph_advance;
    const struct costliest costliest =
        costliest_frames(flame, (size_t)CLAMP((area.bottom - area.top) / row, 0, LISTED_FRAMES));
    const struct cost_list *list = &costliest.lists[0];
    struct buffer name = {0};
    for (size_t i = 0; i < list->count; i++) {
        const int64_t cost = cost_list_cost(list, i);
        const double y = area.top + row * (double)(i + 1);
        const struct label figures = label_printf(
            "%s %5s", tree_amount(costliest.tree, cost).text,
            format_share((double)cost, (double)costliest.tree->nodes[TREE_ROOT].total).text);
        if (i == 0)
            page_text(page, (struct point){area.left, area.top}, str_of(list->title.text),
                      page_font(page, page->colours.faint, ANCHOR_START), area.right - area.left);
        page_text(page, (struct point){area.left + 16 * cell, y}, str_of(figures.text),
                  page_font(page, page->colours.ink, ANCHOR_END), 16 * cell);
        buffer_set(&name, list->frames[i].text);
        cost_list_remark(list, i, &name);
        page_text(page, (struct point){area.left + 18 * cell, y}, buffer_str(&name),
                  page_font(page, page->colours.ink, ANCHOR_START),
                  area.right - area.left - 18 * cell);
    }
    buffer_free(&name);
}

static void draw(const struct page *page, struct area area)
{
    const double width = MAX(area.right - area.left, 1);
    const double row = page->font_size * flame_row;
    struct flame flame =
        flame_lay_out(page->query, query_flame(page->query), page->zoom, NARROWEST_FRAME / width);
    const struct flame_key key = flame_key_of(&flame, page->theme, SIZE_MAX,
                                              (int)(width / (page->font_size * glyph_advance)));
    const size_t rows = (size_t)MAX((area.bottom - area.top) / row - 2, 1);

    struct buffer caption = {0};
    caption_flame(page->query, &caption);
    if (flame.rows > rows)
        buffer_printf(&caption, ", %s not shown",
                      format_plural(flame.rows - rows, "deeper level").text);
    page_text(page, (struct point){area.left, area.top + page->font_size * 0.7},
              buffer_str(&caption), page_font(page, page->colours.faint, ANCHOR_START), width);
    buffer_free(&caption);

    for (size_t i = 0; i < flame.count && flame.boxes[i].row < rows; i++) {
        const struct flame_box *box = &flame.boxes[i];
        const double top = area.top + row * (double)(box->row + 1);
        const double gap = MIN(1, (box->right - box->left) * width / 4);
        draw_frame(page, &flame, box, flame_colour(&flame, &key, box),
                   (struct area){area.left + box->left * width, top,
                                 area.left + box->right * width - gap, top + row - 1});
    }
    area.top += row * (double)(MIN(flame.rows, rows) + 2);
    draw_key(page, &key, area);
    area.top += row * 1.5;
    draw_costliest(page, &flame, area);
    flame_free(&flame);
}

static double natural_height(struct query *query, const struct frame_path *zoom)
{
    struct flame flame =
        flame_lay_out(query, query_flame(query), zoom, (double)NARROWEST_FRAME / NATURAL_WIDTH);
    const double height =
        flame_row *
        (double)(flame.rows + 2 + costliest_frames(&flame, LISTED_FRAMES).lists[0].count);
    flame_free(&flame);
    return height;
}

const struct picture_body flame_picture = {draw, natural_height};

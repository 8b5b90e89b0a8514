#include "present/picture/page.h"

#include "base/utf8.h"

void page_rectangle(const struct page *page, struct area area, rgb colour)
{
    const struct point corners[] = {{area.left, area.top},
                                    {area.right, area.top},
                                    {area.right, area.bottom},
                                    {area.left, area.bottom}};
    page->canvas->ops->fill(page->canvas, corners, COUNT_OF(corners), colour);
}

void page_line(const struct page *page, struct point from, struct point to, struct stroke stroke)
{
    const struct point points[] = {from, to};
    page->canvas->ops->line(page->canvas, points, COUNT_OF(points), stroke);
}

void page_begin_tip(const struct page *page, struct str tip)
{
    if (page->canvas->ops->begin_tip)
        page->canvas->ops->begin_tip(page->canvas, tip);
}

void page_end_tip(const struct page *page)
{
    if (page->canvas->ops->end_tip)
        page->canvas->ops->end_tip(page->canvas);
}

struct font page_font(const struct page *page, rgb colour, enum anchor anchor)
{
    return (struct font){page->font_size, colour, anchor, false};
}

double page_text_width(const struct page *page, struct str text)
{
    return utf8_width(text, 1000) * page->font_size * glyph_advance;
}

void page_text(const struct page *page, struct point at, struct str text, struct font font,
               double room)
{
    const int cells = (int)CLAMP(room / (font.size * glyph_advance) + 1e-6, 0, 4000);
    struct buffer shown = {0};
    if (utf8_width(text, cells) <= cells) {
        buffer_add(&shown, text);
    } else if (cells >= 3) {
        buffer_add(&shown, utf8_head(text, cells - 1));
        buffer_add(&shown, STR("…"));
    }
    if (shown.length > 0)
        page->canvas->ops->text(page->canvas, at, buffer_str(&shown), font);
    buffer_free(&shown);
}

/* The changes against the baseline, as bars. */
#include <math.h>

#include "base/utf8.h"
#include "present/caption.h"
#include "present/change_list.h"
#include "present/picture/page.h"

enum { LISTED = 4 };

static void draw_change(const struct page *page, const struct change *change, struct area row,
                        double largest)
{
    const enum unit unit = query_spec(page->query)->unit;
    const double width = row.right - row.left;
    const double baseline = row.bottom - page->font_size * 0.55;
    const double zero = row.left + width * 0.57;
    const double length =
        largest > 0 ? decimal_value(change->difference.whole) / largest * width * 0.2 : 0;
    struct buffer text = {0};
    buffer_add(&text, utf8_head(change->name, LONGEST_TIP));
    buffer_printf(&text, ": %s to %s",
                  format_amount(decimal_value(change->before.whole), unit).text,
                  format_amount(decimal_value(change->after.whole), unit).text);

    page_begin_tip(page, buffer_str(&text));
    page_text(page, (struct point){row.left, baseline}, change->name,
              page_font(page, page->colours.ink, ANCHOR_START), width * 0.35);
    page_rectangle(page,
                   (struct area){MIN(zero, zero + length), row.top + 3,
                                 MAX(zero, zero + length) + 0.5, row.bottom - 3},
                   theme_colour(page->theme, length > 0 ? 3 : 0));
    buffer_truncate(&text, 0);
    buffer_printf(&text, "%s%s",
                  caption_change(change->before.whole, change->difference.whole, unit).text,
                  change->is_new    ? " (new)"
                  : change->is_gone ? " vanished"
                                    : "");
    page_text(page, (struct point){row.right, baseline}, buffer_str(&text),
              page_font(page, page->colours.ink, ANCHOR_END), width * 0.22);
    page_end_tip(page);
    buffer_free(&text);
}

static void draw_heading(const struct page *page, const char *text, struct area row)
{
    struct font font = page_font(page, page->colours.ink, ANCHOR_START);
    font.is_bold = true;
    page_text(page, (struct point){row.left, row.bottom - page->font_size * 0.4}, str_of(text),
              font, row.right - row.left);
}

static void draw(const struct page *page, struct area area)
{
    const struct comparison *comparison = query_comparison(page->query, NULL);
    if (!comparison)
        return;
    const size_t top = page->query->view->top;
    struct change_list list =
        change_list_of(comparison, (struct change_wishes){query_spec(page->query)->unit,
                                                          top > 0 ? top : LISTED, NULL, true});
    size_t count = 0;
    double largest = 0;
    for (size_t i = 0; i < list.count; i++) {
        const struct change *change = list.rows[i].change;
        if (change && change_is_real(change)) {
            count = i + 1;
            largest = MAX(largest, fabs(decimal_value(change->difference.whole)));
        }
    }

    const double height = page->font_size * 1.8;
    struct area row = {area.left, area.top, area.right, area.top + height};
    if (count == 0)
        draw_heading(page,
                     comparison->has_noise ? "No frame has changed by more than the noise."
                                           : "Nothing has changed.",
                     row);
    for (size_t i = 0; i < count && row.bottom <= area.bottom; i++) {
        if (list.rows[i].change)
            draw_change(page, list.rows[i].change, row, largest);
        else if (row.bottom + height <= area.bottom)
            draw_heading(page, list.rows[i].heading.text, row);
        row.top += height;
        row.bottom += height;
    }
    change_list_free(&list);
}

const struct picture_body changes_picture = {draw, NULL};

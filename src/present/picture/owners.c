/* The tree of owners as a picture, open to the largest ones. */
#include "base/utf8.h"
#include "present/owner_notes.h"
#include "present/owner_outline.h"
#include "present/picture/page.h"
#include "present/snapshot_text.h"

/* The right ends of the figures and the start of the rest, in characters. */
enum { RETAINED_END = 9, BAR_START = 11, BAR_LENGTH = 18, CHANGE_END = 41, OBJECTS_END = 54 };
enum { NAME_START = 57, PLACE_LENGTH = 26, LINE_LENGTH = 150, ROOM = 40 /* rows */ };

static const double row_height = 1.7; /* font sizes */

static void put_figure(const struct page *page, struct area row, int end, const char *text,
                       rgb colour)
{
    const double cell = page->font_size * glyph_advance;
    page_text(page, (struct point){row.left + end * cell, row.bottom - page->font_size * 0.5},
              str_of(text), page_font(page, colour, ANCHOR_END), end * cell);
}

static void draw_name(const struct page *page, const struct owner_row *owner, int depth,
                      struct area row)
{
    const double cell = page->font_size * glyph_advance;
    const int end = MIN((int)((row.right - row.left) / cell), LINE_LENGTH);
    const int start = NAME_START + MIN(2 * depth, (end - NAME_START) / 3);
    struct buffer text = {0};
    place_write(source_place_of(query_paths(page->query), owner->place),
                MIN((int)PLACE_LENGTH, (end - start) / 3), &text);
    put_figure(page, row, end, buffer_text(&text), page->colours.faint);
    const int room = end - start - (text.length > 0 ? (int)text.length + 2 : 0);
    buffer_set(&text, buffer_str(&owner->lead));
    buffer_separate(&text, ": ");
    owner_row_write_steps(owner, room - utf8_width(buffer_str(&text), room), false, &text);
    struct font font = page_font(page, page->colours.ink, ANCHOR_START);
    font.is_bold = owner->begins_owner && owner->owner != NO_TEXT;
    page_text(page, (struct point){row.left + start * cell, row.bottom - page->font_size * 0.5},
              buffer_str(&text), font, room * cell);
    buffer_free(&text);
}

static void draw_row(const struct page *page, const struct owner_tree *tree,
                     struct outline_line line, struct area row)
{
    const struct owner_row *owner = &tree->rows[line.row];
    const double cell = page->font_size * glyph_advance;
    const double bytes = (double)owner->retained.bytes;
    const double share = bytes / (double)MAX(tree->rows[TOP_ROW].retained.bytes, 1);
    struct buffer path = {0};
    path_describe(query_paths(page->query), owner->last_step, false, &path);
    page_begin_tip(page, utf8_head(buffer_str(&path), LONGEST_TIP));
    put_figure(page, row, RETAINED_END, format_amount(bytes, UNIT_BYTES).text, page->colours.ink);
    page_rectangle(page,
                   (struct area){row.left + BAR_START * cell, row.top + page->font_size * 0.35,
                                 row.left + (BAR_START + share * BAR_LENGTH) * cell + 0.5,
                                 row.bottom - page->font_size * 0.35},
                   theme_colour(page->theme, slot_of_owner(page->query, owner->owner)));
    if (tree->has_change && owner_row_change(owner) != 0)
        put_figure(page, row, CHANGE_END,
                   format_change((double)owner_row_change(owner), UNIT_BYTES).text,
                   page->colours.ink);
    if (!tree->is_of_callers)
        put_figure(page, row, OBJECTS_END, format_grouped((uint64_t)owner->retained.objects).text,
                   page->colours.faint);
    draw_name(page, owner, line.depth, row);
    page_end_tip(page);
    buffer_free(&path);
}

static void draw(const struct page *page, struct area area)
{
    struct query *query = page->query;
    const double height = page->font_size * row_height;
    struct area row = {area.left, area.top, area.right, area.top + height};
    struct buffer title = {0};
    if (query_owners(query))
        describe_snapshot_times(query, &title);
    else
        buffer_add(&title, STR(NO_SNAPSHOT_HERE));
    page_text(page,
              (struct point){row.left + NAME_START * page->font_size * glyph_advance,
                             row.bottom - page->font_size * 0.5},
              buffer_str(&title), page_font(page, page->colours.faint, ANCHOR_START),
              row.right - row.left);
    buffer_free(&title);
    if (!query_owners(query))
        return;

    choose_owner_colours(query, theme_palette(page->theme));
    struct owner_outline outline = {ROOM};
    outline_update(&outline, query);
    put_figure(page, row, RETAINED_END, "retained", page->colours.faint);
    put_figure(page, row, CHANGE_END, outline.tree.has_change ? "change" : "", page->colours.faint);
    put_figure(page, row, OBJECTS_END, outline.tree.is_of_callers ? "" : "objects",
               page->colours.faint);
    for (size_t i = 0; i < outline.line_count && row.bottom + height <= area.bottom; i++) {
        row.top += height;
        row.bottom += height;
        draw_row(page, &outline.tree, outline.lines[i], row);
    }
    outline_free(&outline);
}

static double natural_height(struct query *query, const struct frame_path *zoom)
{
    struct owner_outline outline = {ROOM};
    (void)zoom;
    if (query_owners(query))
        outline_update(&outline, query);
    const size_t rows = outline.line_count + 1;
    outline_free(&outline);
    return row_height * (double)rows;
}

const struct picture_body owners_picture = {draw, natural_height};

/* A picture's page: background, title and footnotes. Also the flame graph and the changes. */
#include "chart/picture.h"

#include <math.h>

#include "base/utf8.h"
#include "chart/caption.h"
#include "chart/flame.h"

enum {
    NATURAL_WIDTH = 1280,
    NATURAL_HEIGHT = 720,
    TALLEST_FLAME = 2400,
    MOST_FOOTNOTES = 3,
    LONGEST_TIP = 2048
};

static const double natural_font_size = 12;
static const double flame_row = 1.55; /* font sizes */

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

static void draw_heading(const struct page *page, struct area *area)
{
    const double room = area->right - area->left;
    const struct font title = {page->font_size * 1.4, page->ink, ANCHOR_START, true};
    area->top += title.size;
    page_text(page, (struct point){area->left, area->top}, caption_title(page->scene), title, room);

    struct figure figures[MAX_FIGURES];
    struct buffer text = {0};
    for (size_t i = 0, count = caption_figures(page->scene, figures); i < count; i++) {
        buffer_separate(&text, " · ");
        buffer_printf(&text, "%s%s%s", figures[i].before, figures[i].value.text, figures[i].after);
    }
    area->top += page->font_size * 1.7;
    page_text(page, (struct point){area->left, area->top}, buffer_str(&text),
              page_font(page, page->faint, ANCHOR_START), room);
    area->top += page->font_size * 1.2;
    buffer_free(&text);
}

static void draw_footnotes(const struct page *page, struct area *area)
{
    struct remarks remarks;
    remarks_gather(&remarks, page->scene);
    size_t count = 0;
    while (count < MIN(remarks.count, (size_t)MOST_FOOTNOTES) && !remarks.items[count].is_hint)
        count++;
    while (count-- > 0 && area->bottom - area->top > 16 * page->font_size) {
        const rgb colour = remarks.items[count].role == ROLE_ALARM ? page->alarm : page->faint;
        page_text(page, (struct point){area->left, area->bottom}, str_of(remarks.items[count].text),
                  page_font(page, colour, ANCHOR_START), area->right - area->left);
        area->bottom -= page->font_size * 1.5;
    }
    remarks_free(&remarks);
}

static bool shows_flame(const struct scene *scene)
{
    return scene_has_data(scene) &&
           (scene_kind(scene) == VIEW_FLAME ||
            (scene_is_tree(scene) && scene_kind(scene) == VIEW_TABLE) ||
            (scene_kind(scene) != VIEW_CHANGES && !scene_can_show(scene, VIEW_GRAPH)));
}

struct size picture_natural_size(struct scene *scene)
{
    if (!shows_flame(scene))
        return (struct size){NATURAL_WIDTH, NATURAL_HEIGHT};
    struct flame flame = flame_lay_out(scene, 1.0 / NATURAL_WIDTH);
    const double height = natural_font_size * (14 + flame_row * (double)flame.rows);
    flame_free(&flame);
    return (struct size){NATURAL_WIDTH, (int)CLAMP(height, 240, TALLEST_FLAME)};
}

void picture_draw(struct canvas *canvas, struct scene *scene)
{
    const bool is_dark = scene->style->theme.is_dark;
    const double scale = shows_flame(scene)
                             ? canvas->width / NATURAL_WIDTH
                             : MIN(canvas->width / NATURAL_WIDTH, canvas->height / NATURAL_HEIGHT);
    const struct page page = {
        .canvas = canvas,
        .scene = scene,
        .font_size = natural_font_size * (scale > 1 ? scale : MAX(sqrt(scale), 0.7)),
        .paper = is_dark ? 0x16181D : 0xFFFFFF,
        .ink = is_dark ? 0xE4E4E4 : 0x1C1C1C,
        .faint = is_dark ? 0x9E9E9E : 0x6C6C6C,
        .rule = is_dark ? 0x33363D : 0xE4E4E4,
        .alarm = is_dark ? 0xFF8787 : 0xC0252B,
    };
    page_rectangle(&page, (struct area){0, 0, canvas->width, canvas->height}, page.paper);
    const double margin = page.font_size * 1.6;
    struct area area = {margin, margin, canvas->width - margin, canvas->height - margin};
    draw_heading(&page, &area);
    draw_footnotes(&page, &area);

    if (!scene_has_data(scene))
        page_text(&page, (struct point){area.left, area.top + 2 * page.font_size},
                  str_of(caption_empty(scene)), page_font(&page, page.ink, ANCHOR_START),
                  area.right - area.left);
    else if (scene_kind(scene) == VIEW_CHANGES)
        picture_changes(&page, area);
    else if (shows_flame(scene))
        picture_flame(&page, area);
    else
        picture_graph(&page, area);
}

static void draw_frame(const struct page *page, const struct flame *flame, uint32_t node,
                       struct area box)
{
    const struct str name = tree_name(flame->tree, node);
    const rgb colour = flame_colour(flame, node);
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

void picture_flame(const struct page *page, struct area area)
{
    const double width = MAX(area.right - area.left, 1);
    const double row = page->font_size * flame_row;
    struct flame flame = flame_lay_out(page->scene, 1 / width);
    const size_t rows = (size_t)MAX((area.bottom - area.top) / row - 1, 1);

    struct buffer caption = {0};
    caption_flame(page->scene, &caption);
    if (flame.rows > rows)
        buffer_printf(&caption, ", %s not shown",
                      format_plural(flame.rows - rows, "deeper level").text);
    if (flame.changes)
        buffer_printf(&caption, ", red is more than in the baseline and blue less");
    page_text(page, (struct point){area.left, area.top + page->font_size * 0.7},
              buffer_str(&caption), page_font(page, page->faint, ANCHOR_START), width);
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

static void draw_change(const struct page *page, const struct change *change, struct area row,
                        double largest)
{
    const enum unit unit = scene_spec(page->scene)->unit;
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
              page_font(page, page->ink, ANCHOR_START), width * 0.35);
    page_rectangle(page,
                   (struct area){MIN(zero, zero + length), row.top + 3,
                                 MAX(zero, zero + length) + 0.5, row.bottom - 3},
                   theme_colour(&page->scene->style->theme, length > 0 ? 3 : 0));
    buffer_truncate(&text, 0);
    buffer_printf(&text, "%s%s",
                  caption_change(change->before.whole, change->difference.whole, unit).text,
                  change->is_new    ? " (new)"
                  : change->is_gone ? " vanished"
                                    : "");
    page_text(page, (struct point){row.right, baseline}, buffer_str(&text),
              page_font(page, page->ink, ANCHOR_END), width * 0.22);
    page_end_tip(page);
    buffer_free(&text);
}

void picture_changes(const struct page *page, struct area area)
{
    struct buffer error = {0};
    const struct comparison *comparison = scene_comparison(page->scene, &error);
    const double row = page->font_size * 1.8;
    buffer_free(&error);
    for (size_t i = 0; comparison && i < comparison->count && area.top + row <= area.bottom; i++) {
        draw_change(page, &comparison->changes[i],
                    (struct area){area.left, area.top, area.right, area.top + row},
                    fabs(decimal_value(comparison->changes[0].difference.whole)));
        area.top += row;
    }
}

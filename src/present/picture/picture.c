#include "present/picture/picture.h"

#include <math.h>

#include "present/caption.h"
#include "present/meters.h"
#include "present/remarks.h"

enum { NATURAL_HEIGHT = 720, SHORTEST = 240, TALLEST = 2400, MOST_FOOTNOTES = 3 };
/* Of the heading, the footnotes and the margins, in font sizes. */
enum { FRAME_HEIGHT = 14 };

static void draw_heading(const struct page *page, struct area *area)
{
    const double room = area->right - area->left;
    const struct font title = {page->font_size * 1.4, page->colours.ink, ANCHOR_START, true};
    area->top += title.size;
    page_text(page, (struct point){area->left, area->top}, caption_title(page->query), title, room);

    struct figure figures[MAX_FIGURES];
    struct buffer text = {0};
    for (size_t i = 0, count = caption_figures(page->query, figures); i < count; i++) {
        buffer_separate(&text, " · ");
        buffer_printf(&text, "%s%s%s", figures[i].before, figures[i].value.text, figures[i].after);
    }
    struct meter meters[MAX_METERS];
    for (size_t i = 0, count = meters_gather(page->query, meters); i < count; i++) {
        buffer_separate(&text, " · ");
        buffer_printf(&text, "%s %s", meters[i].name.text, meters[i].value.text);
    }
    area->top += page->font_size * 1.7;
    page_text(page, (struct point){area->left, area->top}, buffer_str(&text),
              page_font(page, page->colours.faint, ANCHOR_START), room);
    area->top += page->font_size * 1.2;
    buffer_free(&text);
}

static void draw_footnotes(const struct page *page, struct area *area)
{
    struct remarks remarks;
    remarks_gather(&remarks, page->query);
    size_t count = 0;
    while (count < MIN(remarks.count, (size_t)MOST_FOOTNOTES) && !remarks.items[count].is_hint)
        count++;
    while (count-- > 0 && area->bottom - area->top > 16 * page->font_size) {
        const rgb colour =
            remarks.items[count].role == ROLE_ALARM ? page->colours.alarm : page->colours.faint;
        page_text(page, (struct point){area->left, area->bottom}, str_of(remarks.items[count].text),
                  page_font(page, colour, ANCHOR_START), area->right - area->left);
        area->bottom -= page->font_size * 1.5;
    }
    remarks_free(&remarks);
}

static bool fits_content(struct picture picture)
{
    return picture.body->natural_height && query_has_data(picture.query);
}

struct size picture_natural_size(struct picture picture)
{
    if (!fits_content(picture))
        return (struct size){NATURAL_WIDTH, NATURAL_HEIGHT};
    const double height =
        NATURAL_FONT_SIZE *
        (FRAME_HEIGHT + picture.body->natural_height(picture.query, picture.zoom));
    return (struct size){NATURAL_WIDTH, (int)CLAMP(height, SHORTEST, TALLEST)};
}

void picture_draw(struct canvas *canvas, struct picture picture)
{
    const double scale = fits_content(picture)
                             ? canvas->width / NATURAL_WIDTH
                             : MIN(canvas->width / NATURAL_WIDTH, canvas->height / NATURAL_HEIGHT);
    const struct page page = {
        .canvas = canvas,
        .query = picture.query,
        .theme = picture.theme,
        .zoom = picture.zoom,
        .font_size = NATURAL_FONT_SIZE * (scale > 1 ? scale : MAX(sqrt(scale), 0.7)),
        .colours = theme_page_colours(picture.theme),
    };
    page_rectangle(&page, (struct area){0, 0, canvas->width, canvas->height}, page.colours.paper);
    const double margin = page.font_size * 1.6;
    struct area area = {margin, margin, canvas->width - margin, canvas->height - margin};
    draw_heading(&page, &area);
    draw_footnotes(&page, &area);

    if (query_has_data(page.query))
        picture.body->draw(&page, area);
    else
        page_text(&page, (struct point){area.left, area.top + 2 * page.font_size},
                  str_of(caption_empty(page.query)),
                  page_font(&page, page.colours.ink, ANCHOR_START), area.right - area.left);
}

/* What every kind of picture draws with. */
#ifndef HEAPTOP_PRESENT_PICTURE_PAGE_H
#define HEAPTOP_PRESENT_PICTURE_PAGE_H

#include "present/flame.h"
#include "present/picture/canvas.h"

enum { NATURAL_WIDTH = 1280, NATURAL_FONT_SIZE = 12, LONGEST_TIP = 2048 };

struct area {
    double left;
    double top;
    double right;
    double bottom;
};

struct page {
    struct canvas *canvas;
    struct query *query;
    const struct theme *theme;
    const struct frame_path *zoom;
    double font_size;
    struct page_colours colours;
};

/* What a picture shows between its heading and its footnotes. */
struct picture_body {
    void (*draw)(const struct page *page, struct area area);
    /* For one that is as tall as its content: in font sizes. Otherwise NULL. */
    double (*natural_height)(struct query *query, const struct frame_path *zoom);
};

extern const struct picture_body graph_picture, flame_picture, changes_picture, owners_picture;

void page_rectangle(const struct page *page, struct area area, rgb colour);
void page_line(const struct page *page, struct point from, struct point to, struct stroke stroke);
/* Text that is wider than `room` pixels ends in an ellipsis. */
void page_text(const struct page *page, struct point at, struct str text, struct font font,
               double room);
void page_begin_tip(const struct page *page, struct str tip);
void page_end_tip(const struct page *page);
struct font page_font(const struct page *page, rgb colour, enum anchor anchor);
double page_text_width(const struct page *page, struct str text);

#endif
